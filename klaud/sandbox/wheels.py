"""Tiny stand-ins for the engines' sources and for Dynamo.

Each is written from the `Build` that decides how the stand-in engine behaves, in a form that the
real engine uses, so preflight can foresee exactly what that engine refuses.
"""

import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from klaud.engines.companion import PAIRED
from klaud.engines.origin import ref_in_labels, ref_in_tag
from klaud.images.reference import Image
from klaud.known.engines import ENGINES
from klaud.recipes.family import Setting
from klaud.sandbox.catalogue import Build
from klaud.sandbox.engine import GRAPH_SIZES, MEMORY_FRACTIONS
from klaud.sandbox.gitstore import CommitFiles
from klaud.sandbox.world import World

# As in the real one, a release pairs with an older engine than its last dev builds do.
DYNAMO = {
    "1.4.0": {"sglang": "0.5.17", "vllm": "0.27.1", "trt": "1.3.0rc22"},
    "1.5.0.dev20260910": {"sglang": "0.5.19", "vllm": "0.28.0", "trt": "1.3.0rc25"},
    "1.5.0": {"sglang": "0.5.18", "vllm": "0.28.0", "trt": "1.3.0rc25"},
    "1.6.0": {"sglang": "0.5.21", "vllm": "0.31.0", "trt": "1.3.0rc29"},
}


def zipped(files: Mapping[str, str]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return content.getvalue()


def wheel(package: str, version: str, files: Mapping[str, str], *requires: str) -> bytes:
    folder = f"{package.replace('-', '_')}-{version}.dist-info"
    about = f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}\n"
    about += "".join(f"Requires-Dist: {line}\n" for line in requires)
    form = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    return zipped({**files, f"{folder}/METADATA": about, f"{folder}/WHEEL": form})


def dynamo_wheel(version: str) -> bytes:
    pins = DYNAMO[version].items()
    requires = [f"{PAIRED[name]}=={pin}; extra == '{name}'" for name, pin in pins]
    return wheel("ai-dynamo", version, {}, *requires)


@dataclass
class Sources:
    """One engine's source, for every image of that engine in the registry."""

    world: World
    engine: str

    @property
    def builds(self) -> dict[str, Build]:
        """Return the engine's builds by version or commit."""
        found = {}
        for name, tags in self.world.catalogue.builds.items():
            for tag, build in tags.items():
                ref = ref_in_tag(self.engine, Image(name, tag))
                if ref := ref or ref_in_labels(self.engine, build.labels):
                    found[ref] = build
        return found

    def files(self, ref: str) -> dict[str, str]:
        build = self.builds[ref]
        calls = "".join(f"    parser.add_argument({one})\n" for one in self._arguments(build))
        arguments = f"def add_cli_args(parser):\n{calls}"
        fatal = {
            name: f"use {successor}" if successor else "unset it"
            for name, successor in build.fatal_variables.items()
        }
        variables = sorted(self._variables - fatal.keys())
        if self.engine == "vllm":
            table = "".join(f"    {name!r}: None,\n" for name in variables)
            return {
                "vllm/engine/arg_utils.py": arguments,
                "vllm/entrypoints/openai/cli_args.py": "",
                "vllm/envs.py": f"environment_variables = {{\n{table}}}\n"
                f"removed_environment_variables = {fatal!r}\n",
            }
        renamed = {name.replace("-", "_"): one for name, one in build.renamed_values.items()}
        fields = "".join(f"    {name} = None\n" for name in variables) or "    pass\n"
        return {
            "sglang/srt/server_args.py": f"class ServerArgs:\n    pass\n\n\n{arguments}"
            f"\n\nREMOVED_CHOICES = {renamed!r}\n",
            "sglang/srt/environ.py": f"class Envs:\n{fields}\n\nREMOVED_ENVS = {fatal!r}\n",
        }

    def _arguments(self, build: Build) -> Iterator[str]:
        """A flag that another build renames is deprecated in those that still take it."""
        others = self.builds.values()
        successors = {old: new for one in others for old, new in one.renamed_flags.items()}
        names = {*self._flags, *MEMORY_FRACTIONS, *GRAPH_SIZES, *successors, *successors.values()}
        for one in others:
            names |= {*one.removed_flags, *one.renamed_values}
        names |= {f"{old}-prefill" for old, new in successors.items() if new.startswith(f"{old}-")}
        # A removed flag must not pass for an abbreviation of one that no recipe uses.
        names -= {n for n in names - self._flags.keys() if n.startswith(tuple(build.removed_flags))}
        for name, listed in build.choices.items():
            yield f"'--{name}', choices={list(listed)!r}"
        names -= {*build.removed_flags, *build.renamed_flags, *build.choices}
        for name in sorted(names):
            keywords = ["nargs='*'"]
            if name in successors:
                keywords.append(f"help='Deprecated. Use --{successors[name]} instead.'")
            if renamed := build.renamed_values.get(name):
                choices = {"auto", *self._flags.get(name, ()), *renamed.values()} - renamed.keys()
                keywords.append(f"choices={sorted(choices)!r}")
            yield ", ".join([repr(f"--{name}"), *keywords])

    @cached_property
    def _settings(self) -> list[Setting]:
        """Return the settings that the repository's recipes use, which the engine must have."""
        workflows, main = self.world.workflows, self.world.pulls.main
        layout, files = workflows.layout(main), CommitFiles(self.world.git, main)
        return [
            setting
            for family in workflows.families(main).values()
            if family.engine == self.engine
            for setting in layout.settings(
                family.but(recipes=(*family.recipes, *family.shared_recipes)), files
            )
        ]

    @cached_property
    def _flags(self) -> dict[str, set[str]]:
        """Return the flags that the recipes use, with the values that they are given."""
        flags: dict[str, set[str]] = {}
        for setting in self._settings:
            if setting.kind == "flag":
                name = setting.name.partition(".")[0].replace("_", "-")
                flags.setdefault(name, set()).add(setting.value or "auto")
        return flags

    @property
    def _variables(self) -> set[str]:
        names = {setting.name for setting in self._settings if setting.kind == "variable"}
        for build in self.builds.values():
            names |= {*build.needs_variables, *build.fatal_variables}
            names |= set(filter(None, build.fatal_variables.values()))
        own = ENGINES[self.engine].prefixes
        return {name for name in names if name.startswith(own) and name.isidentifier()}
