"""Made-up engines, written in each style that the real ones have used."""

import io
from textwrap import dedent

from klaud.engines.readers import READERS
from klaud.sandbox.wheels import zipped

SGLANG_CALLS = {
    "sglang/srt/server_args.py": """
        from sglang.srt.parsers import Parsers

        BACKENDS = ["fast", "slow", "nsa", "flat"]
        BACKENDS.append("legacy")

        class DeprecatedAction:
            def __call__(self, parser, namespace, values, option_string=None):
                print(self.help)

        class ServerArgs:
            def add_cli_args(parser):
                parser.add_argument("--tp-size", "--tensor-parallel-size", type=int)
                parser.add_argument("--page-size", "--block-size", type=int)
                parser.add_argument("--backend", type=str, choices=BACKENDS)
                parser.add_argument("--parser", choices=list(Parsers.Registry.keys()))
                parser.add_argument("--max-running-requests", type=int)
                parser.add_argument("--graph-max-bs", type=int)
                parser.add_argument("--no-graph", action="store_true")
                parser.add_argument("--disable-fusion", action="store_true")
                parser.add_argument("--disable-overlap", action="store_true")
                parser.add_argument("--wait-ms", type=int)
                parser.add_argument("--split-mode", choices=["even", "odd"])
                parser.add_argument("--oldest", type=int)
                parser.add_argument("--cache", action="store_true")
                parser.add_argument("--torchao", type=str)
                parser.add_argument("--swap-space", type=int)
                parser.add_argument("--enable-ep", action="store_true")
                parser.add_argument("--balance", action=DeprecatedAction, help="Deprecated.")
    """,
    "sglang/srt/parsers.py": """
        class Parsers:
            Registry = {"heron": object, "wren": object}
    """,
    "sglang/srt/environ.py": """
        class Envs:
            SGLANG_JIT = EnvBool(True)
            SGLANG_THINK = EnvBool(False)
            SGLANG_LEAF = EnvBool(False)
            SGLANG_QUEUE_MS = EnvInt(0)
            SGLANG_V2 = EnvBool(False)
            SGLANG_GONE = EnvBool(False)

        def set_others(**given):
            for key in given:
                if key.startswith("SGL_"):
                    raise ValueError("not for the engine's own variables")

        for key in os.environ:
            if key.startswith("SGL_"):
                os.environ[key.replace("SGL_", "SGLANG_")] = os.environ[key]
    """,
    "sglang/srt/layer.py": 'DIRECT = os.getenv("SGLANG_DIRECT") or envs.SGLANG_COMPUTED',
}

SGLANG_FIELDS = SGLANG_CALLS | {
    "sglang/srt/server_args.py": """
        class ServerArgs:
            tp_size: A[int, Arg(aliases=["--tensor-parallel-size"])] = 1
            page_size: A[int, "The page size."] = 1
            backend: A[Literal["fast", "slow", "nsa"], "The backend."] = "fast"
            decode_bs: A[int, Arg(cli_name="--graph-max-bs-decode")] = 1
            older: A[int, "Renamed once."] = 1
            secret: A[int, Arg(no_cli=True)] = 1

            def add_cli_args(parser):
                parser.add_argument("--graph-max-bs", type=int, action=DeprecatedAliasAction,
                                    new_flag="--graph-max-bs-decode")
                parser.add_argument("--oldest", type=int, help="[Deprecated] Use --older instead.")
    """,
}

SGLANG_GROUPS = SGLANG_CALLS | {
    "sglang/srt/server_args.py": """
        from sglang.srt.arg_groups.fields import Model
        from sglang.srt.arg_groups.removed import REMOVED_FLAGS

        _INPUT_NAMESPACES = (Model,)

        class DeprecatedAction:
            def __call__(self, parser, namespace, values, option_string=None):
                raise ValueError(self.help)

        class ServerArgs:
            def add_cli_args(parser):
                parser.add_argument("--enable-ep", action=DeprecatedAction,
                                    help="Deprecated. Please set `--backend` to 'slow' instead.")
                for flag, advice in REMOVED_FLAGS.items():
                    parser.add_argument(flag, action=Refuse, error_message=advice)
    """,
    "sglang/srt/arg_groups/choices.py": 'BACKENDS = ["fast", "slow", "dsa", "flat_v2"]',
    "sglang/srt/arg_groups/removed.py": """
        REMOVED_FLAGS = {
            "--no-graph": "use --no-decode-graph --no-prefill-graph",
            "--disable-fusion": "use --fusion never",
            "--disable-overlap": "use --enable-overlap",
            "--wait-ms": "use --wait-secs",
            "--split-mode": "use --split",
            "--older": "use --newest",
        }
        REMOVED_CHOICES = {"backend": {"nsa": "dsa"}}
    """,
    "sglang/srt/arg_groups/fields.py": """
        from .choices import BACKENDS
        from ..parsers import Parsers

        class Model:
            tp_size: A[int, Arg(aliases=["--tensor-parallel-size"])] = 1
            page_size: A[int, ""] = 1
            backend: A[str, Arg(choices=BACKENDS)] = "fast"
            parser: A[str, Arg(choices=list(Parsers.Registry))] = None
            max_running_requests: A[int, ""] = 1
            max_running_requests_cap: A[int, ""] = 1
            graph_max_bs_decode: A[int, ""] = 1
            graph_max_bs_prefill: A[int, ""] = 1
            no_decode_graph: A[bool, ""] = False
            no_prefill_graph: A[bool, ""] = False
            fusion: A[Literal["auto", "never"], ""] = "auto"
            enable_overlap: A[bool, ""] = True
            wait_secs: A[int, ""] = 1
            split: A[Literal["zigzag"], ""] = None
            newest: A[int, ""] = 1
            cache_dir: A[str, ""] = None
    """,
    "sglang/srt/environ.py": """
        class Envs:
            SGLANG_JIT = EnvBool(True)
            SGLANG_DEFAULT_THINK = EnvBool(False, deprecated_name="SGLANG_THINK")
            SGLANG_RELEASE = EnvBool(False)
            SGLANG_QUEUE = EnvInt(0)

        REMOVED_ENVS = {"SGLANG_LEAF": "use SGLANG_RELEASE", "SGLANG_QUEUE_MS": "use SGLANG_QUEUE"}

        for key in os.environ:
            if key.startswith("SGL_"):
                raise ValueError(key)
    """,
    "sglang/srt/hooks.py": """
        if os.getenv("SGLANG_V2") is not None:
            logger.warning("SGLANG_V2 has been removed.")
    """,
}


def vllm(more_fields="", more_calls="", envs="", frontend="openai"):
    return {
        "vllm/engine/arg_utils.py": dedent("""
            from vllm.config import Config

            def add_cli_args(parser):
                kwargs = get_kwargs(Config)
                parser.add_argument("--tensor-parallel-size", "-tp", **kwargs["tp"])
                parser.add_argument("--max-model-len", **kwargs["max_model_len"])
                parser.add_argument("--enable-caching", **kwargs["enable_caching"])
                parser.add_argument("--attention-config", **kwargs["attention_config"])
                parser.add_argument("--all2all", **kwargs["all2all"])
                parser.add_argument("--loader", **kwargs["loader"])
        """)
        + f"    {more_calls}\n",
        "vllm/config/__init__.py": dedent("""
            class Config:
                tp: int = 1
                max_model_len: int | None = None
                enable_caching: bool = True
                attention_config: dict = None
                loader: Literal["auto"] | str = "auto"
                scales: bool = False
        """)
        + f"    {more_fields}\n",
        f"vllm/entrypoints/{frontend}/cli_args.py": """
            class Base:
                port: int = 8000

            class FrontendArgs(Base):
                enable_tools: bool = False
        """,
        "vllm/envs.py": envs,
    }


VLLM_OLD = vllm(
    'all2all: Literal["naive", "mori"] = "naive"',
    'parser.add_argument("--scales", **kwargs["scales"])\n'
    '    for flag, kind in [("--guided", str)]: parser.add_argument(flag, type=kind)',
    'environment_variables = {"VLLM_KEPT": 0, "VLLM_RPC": 0, "VLLM_MARLIN": 0}',
)
VLLM_NEW = vllm(
    'all2all: Literal["naive", "mori_low_latency"] = "naive"',
    envs='environment_variables = {"VLLM_KEPT": 0}\n'
    'removed_environment_variables = {"VLLM_MARLIN": "No longer supported."}',
    frontend="common",
)


def archive(files):
    return zipped({path: dedent(text) for path, text in files.items()})


def surface(files, ref="1.0"):
    engine = next(iter(files)).partition("/")[0]
    return READERS[engine].read(io.BytesIO(archive(files)), ref)
