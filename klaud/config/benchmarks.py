"""Where any repository keeps its families. A path is YAML keys joined by dots."""

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from klaud.config.section import Pattern, Section

RelativeGlob = Annotated[str, Field(pattern=r"^[^/]")]


class Groups(Section):
    same_move: bool = False
    """Put all families that go from the same image to the same image in one pull request."""


class Benchmarks(Section):
    files: Annotated[list[RelativeGlob], Field(min_length=1)]
    """The files that hold families. `*` matches within a name, and `**` across folders."""
    exclude: list[RelativeGlob] = []
    """Files to leave out."""
    images: list[str] = []
    """Images, without tags, whose pins klaud finds by itself. They may use `*`."""
    patterns: dict[str, Pattern] = {}
    """For pins that klaud cannot find: by image, a pattern whose first group is the tag."""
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

    @model_validator(mode="after")
    def _one_way_to_find_images(self) -> Self:
        by_path = {"families", "name", "image", "tag", "copies", "flags", "variables", "script"}
        if (self.images or self.patterns) and (given := by_path & self.model_fields_set):
            raise ValueError(f"with `images` or `patterns`, klaud finds `{min(given)}`. Remove it")
        for name in (*self.images, *self.patterns):
            if re.search(r":[^/#]*$", name):
                raise ValueError(f"write {name} without its tag")
        for name, pattern in self.patterns.items():
            if not re.compile(pattern).groups:
                raise ValueError(f"the pattern for {name} needs parentheses around the tag")
        return self
