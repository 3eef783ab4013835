"""Where any repository keeps its families. A path is YAML keys joined by dots."""

from typing import Annotated

from pydantic import Field

from klaud.config.section import Section

RelativeGlob = Annotated[str, Field(pattern=r"^[^/]")]


class Groups(Section):
    same_move: bool = False
    """Put all families that go from the same image to the same image in one pull request."""


class Benchmarks(Section):
    files: Annotated[list[RelativeGlob], Field(min_length=1)]
    """The YAML files that hold families. `*` matches within a name, and `**` across folders."""
    families: str = ""
    """Path of each family in a file, with `*` for any key or list item. Empty if each
    document is one family. The paths below start from the family."""
    name: str = ""
    """Path of its name. By default its key, or else the name of its file."""
    image: Annotated[str, Field(min_length=1)] = "image"
    """Path of its image."""
    tag: str = ""
    """Path of the tag, where it is kept apart from the image's name."""
    copies: list[str] = []
    """Paths that may repeat the image. Those that do are moved with it."""
    engine: str = ""
    """Path of the engine's name. By default it is taken from the image's name."""
    hardware: str = ""
    """Path of the GPU's name."""
    architecture: str = ""
    """Path of `amd64` or `arm64`. By default `arm64` for GB and GH hardware, else `amd64`."""
    cluster: str = ""
    """Path of the cluster or clusters that it runs on."""
    nodes: str = ""
    """Path of the number of nodes that one job takes."""
    concurrency: str = ""
    """Path of the concurrency, or a list of them. Results call this field `conc`."""
    axes: dict[str, str] = {}
    """Other fields of a point, by name: the path of a value or a list. Every combination is a
    point."""
    flags: str = ""
    """Path of the engine's flags: a mapping, a list of arguments, or a command."""
    variables: str = ""
    """Path of the engine's variables: a mapping, or a list as in Compose or Kubernetes."""
    script: str = ""
    """Path of the name of a shell script that starts the engine, from the repository's root."""
