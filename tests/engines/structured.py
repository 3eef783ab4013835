"""Made-up engines whose arguments hold keys, written in the styles that the real ones use."""


def vllm(*, strict, compiling, connector, short, more_calls="", envs="", server=""):
    return {
        "vllm/engine/arg_utils.py": f"""
            from vllm.config import Config

            def add_cli_args(parser):
                kwargs = get_kwargs(Config)
                parser.add_argument("--compilation-config", "{short}", **kwargs["compilation"])
                parser.add_argument("--kv-transfer-config", **kwargs["transfer"])
                parser.add_argument("--hf-overrides", **kwargs["overrides"])
                parser.add_argument("--config", type=str)
                parser.add_argument("--eager", action="store_true")
                {more_calls}
        """,
        "vllm/config/__init__.py": f"""
            def config(cls):
                return dataclass(cls, config=ConfigDict({'extra="forbid"' if strict else ""}))

            class Graphs(enum.Enum):
                NONE = 0
                FULL = 1

            class Level(IntEnum):
                O0 = 0
                O3 = 3

            @config
            class Passes:
                fuse: bool = False
                {"" if strict else "old_pass: bool = False"}

            @config
            class Compilation:
                mode: int = 0
                graphs: Graphs = None
                passes: Passes = None
                {compiling}

                @field_validator("graphs", mode="before")
                def parse_graphs(cls, value):
                    if value == "auto":
                        return None
                    return Graphs[value.upper()]

            @dataclass
            class Transfer:
                kv_connector: str | None = None
                kv_connector_module_path: str | None = None
                extra: dict[str, Any] = None
                {"" if strict else "kv_ip: str = None"}

            class Config:
                compilation: Compilation = None
                transfer: Transfer | None = None
                overrides: dict = None
                level: Level = 0
                backend: Literal["fast", "slow"] = "fast"
        """,
        "vllm/distributed/kv_transfer/kv_connector/factory.py": f"""
            Factory.register_connector("Nixl", "a.b", "Nixl")
            Factory.register_connector("{connector}", "a.c", "{connector}")
        """,
        "vllm/entrypoints/openai/cli_args.py": "",
        "vllm/entrypoints/openai/api_server.py": server,
        "vllm/envs.py": envs,
    }


VLLM_OLD = vllm(
    strict=False,
    compiling='level: int = 0; "Level is deprecated. Please use mode."',
    connector="Shared",
    short="-O",
    more_calls='parser.add_argument("--graph-sizes", help="Deprecated. Use --sizes instead.")',
    envs="""
        def deprecated_env(env_name, removal_version, replacement, getter): ...

        environment_variables = {
            "VLLM_GEMM_BACKEND": None,
            "VLLM_SLOW": deprecated_env("VLLM_SLOW", "v1", "Use --gemm-backend slow.", None),
            "VLLM_V2": deprecated_env("VLLM_V2", "v1", "Use --eager to keep the old way.", None),
        }
    """,
) | {"vllm/entrypoints/api_server.py": ""}
VLLM_NEW = vllm(
    strict=True,
    compiling="",
    connector="Example",
    short="-cc",
    more_calls='parser.add_argument("--optimization-level", **kwargs["level"]); '
    'parser.add_argument("--gemm-backend", **kwargs["backend"]); parser.add_argument("--sizes")',
    server="""
        if __name__ == "__main__":
            warnings.warn("This command is deprecated. Please use `vllm serve`.")
    """,
)


def trt(option, more_options, backends, draft):
    return {
        "tensorrt_llm/commands/serve.py": f"""
            @click.command("serve")
            @click.argument("model")
            @{option}("--tensor_parallel_size", "--tp_size", type=int)
            @{option}("--backend", type=ChoiceWithAlias(["pytorch"], {{"pt": "pytorch"}}))
            @{option}("--telemetry/--no-telemetry")
            @{option}("--config", "--extra_llm_api_options", "extra_llm_api_options")
            {more_options}
            def serve(**given):
                cluster = options.pop("disagg_cluster", None)

            @click.command("other")
            @click.option("--of_another_command")
            def other(): ...
        """,
        "tensorrt_llm/llmapi/utils.py": """
            class Strict(BaseModel):
                class Config:
                    extra = "forbid"
        """,
        "tensorrt_llm/llmapi/llm_args.py": f"""
            from ..bindings import Compiled
            from .utils import Strict

            class Moe(Strict):
                backend: Literal[{backends}] = Field(default="CUTLASS")
                fused_loops: int = 1
                {draft}

            class Mtp(Strict):
                decoding_type: Literal["MTP"] = "MTP"
                fused_loops: int = 1
                {draft}

            class Eagle(Strict):
                decoding_type: Literal["Eagle"] = "Eagle"
                speculative_model: str = Field(validation_alias=AliasChoices("model_dir"))

            Speculative: TypeAlias = Optional[Union[Mtp, Eagle]]

            class TorchLlmArgs(Strict):
                print_iter_log: bool = False
                moe_config: Moe = None
                speculative_config: Speculative = None
                decoding_config: Optional[Compiled] = None
        """,
        "requirements.txt": "torch==2.9.1",
    }


TRT_OLD = trt(
    "click.option",
    '@click.option("--fail_fast", is_flag=True)',
    '"CUTLASS", "WIDEEP"',
    'loops: int = Field(status="deprecated", description="Use fused_loops instead.")',
)
TRT_NEW = trt("stability_option", "", '"CUTLASS"', "")


def atom(parser, more):
    return {
        "atom/model_engine/arg_utils.py": f"""
            class EngineArgs:
                def add_cli_args(parser):
                    parser.add_argument("--tensor-parallel-size", "-tp", type=int)
                    parser.add_argument("--kv_cache_dtype", choices=["bf16", "fp8"])
                    {more}
        """,
        "atom/entrypoints/openai_server.py": f"""
            from somewhere import {parser}

            def main():
                parser.add_argument("--server-port", type=int)
        """,
        "atom/utils/envs.py": f'environment_variables = {{"ATOM_{len(parser)}_X": None}}',
    }


ATOM_OLD = atom("ArgumentParser", 'parser.add_argument("--level", type=int)')
ATOM_NEW = atom("FlexibleArgumentParser", "")

DYNAMO_OLD = {
    "dynamo/vllm/main.py": "",
    "dynamo/vllm/args.py": """
        TABLE = {"limit": {"flags": ["--migration-limit"]}}

        def parse_args():
            parser.add_argument("--connector", nargs="*")
            parser.add_argument("--is-prefill", action="store_true",
                                help="DEPRECATED: use --role=prefill.")
    """,
}
DYNAMO_NEW = {
    "dynamo/vllm/main.py": "",
    "dynamo/vllm/args.py": """
        from dynamo.common.configuration.groups.runtime_args import Runtime

        def check(config):
            raise ValueError("--connector is no longer supported. Use --kv-transfer-config.")
    """,
    "dynamo/common/configuration/groups/runtime_args.py": """
        class Runtime:
            def add_arguments(self, g):
                add_argument(g, flag_name="--connector", nargs="*")
                add_argument(g, flag_name="--role", choices=["prefill", "decode"])
                add_negatable_bool_argument(g, flag_name="--events", obsolete_flag="--old-events")
    """,
}
