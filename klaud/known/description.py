"""The facts that describe one inference engine."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Engine:
    name: str
    """As `Family.engine` spells it."""
    title: str
    """As people write it."""
    words: tuple[str, ...]
    """Each marks the engine where it starts a word of an image's or a framework's name."""
    tag_words: tuple[str, ...]
    """Words of an image tag that name the engine, and so no model or feature."""

    module: str
    """Its top-level Python package."""
    package: str | None
    """Its name in a package index."""
    repository: str
    folder: str = ""
    """Where the module lies in the repository."""
    requirements: str | None = None
    """The file of the repository that lists the packages that it needs."""
    commit_keys: tuple[str, ...] = ()
    """The labels or variables of an image that name the commit it was built from."""
    images: tuple[str, ...] = ()
    """How the paths of its makers' images begin. Their tags give the engine's own version."""
    version_patterns: tuple[str, ...] = ()
    """Each captures the version that a server's log or a result file states."""

    commands: tuple[str, ...] = ()
    """Programs that start its server, with their subcommand."""
    server_modules: tuple[str, ...] = ()
    """Patterns of the modules that `python -m` starts as its server."""
    option_file_flags: tuple[str, ...] = ()
    """Flags that name a YAML file of further options."""
    backend: str
    """Its name in Dynamo's modules and in srt-slurm's `NAME_config`."""
    prefixes: tuple[str, ...]
    """Of the environment variables that are its own."""
    memory_flag: str | None = None
    """The flag for its share of GPU memory, if a flag sets that."""
    memory_keys: tuple[str, ...] = ()
    """Other flags and option keys for that share."""
    graph_flags: tuple[str, ...] = ()
    """Flags that cap the batch size of its CUDA graphs."""
    batch_token_flags: tuple[str, ...] = ()
    """Flags that cap the tokens of one forward pass, and split longer prompts."""

    def stated_versions(self, text: str) -> list[str]:
        """The distinct versions of this engine that a log or a result file states."""
        found = (one for pattern in self.version_patterns for one in re.findall(pattern, text))
        return list(dict.fromkeys(found))
