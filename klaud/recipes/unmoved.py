"""Places that may still name a family's old image after klaud's edits."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from klaud.images.reference import Image
from klaud.messages import Message, say
from klaud.recipes.lines import code_lines, ignored_lines
from klaud.values import Value

Where = Literal["own", "shared", "launcher", "external"]


class UnmovedPin(Value):
    where: Where
    """In the family's own files, a shared recipe, a launcher or harness, or a file elsewhere."""
    file: str
    line: int = 0
    text: str = ""
    """The image as it is written there. Empty for an external recipe, which klaud cannot read."""

    @property
    def message(self) -> Message:
        if self.where == "external":
            return say("recipes.unmoved-external", file=self.file)
        return say("recipes.unmoved", place=f"{self.file}:{self.line}", image=self.text)


def mentions(
    where: Where, file: str, text: str, old: Image, new: Image, *, any_tag: bool = False
) -> Iterator[UnmovedPin]:
    """Lines that name the old image, or with `any_tag` any tag of it but the new one.

    The name of a squashfs or SIF file counts, in which `_` or `+` stands for `/` and `:`.
    """
    name = "[/#_+]".join(map(re.escape, old.path.removeprefix("library/").split("/")))
    pattern = re.compile(rf"(?<![A-Za-z0-9-]){name}[:_+](\w[\w.-]*)(?:@(sha256:\w+))?")
    if not pattern.search(text):
        return
    held = ignored_lines(text)
    for number, line in (one for one in code_lines(text) if one[0] not in held):
        for found in pattern.finditer(line):
            tag = re.sub(r"\.(sqsh|squashfs|sif|tar)$", "", found[1])
            is_new = old.same_name(new) and tag == new.tag
            if is_new and found[2] and found[2] == old.digest != new.digest:
                is_new = False
            if not is_new and (any_tag or tag == old.tag):
                yield UnmovedPin(where=where, file=file, line=number, text=found[0])
                break


def external(paths: Iterable[str]) -> list[UnmovedPin]:
    return [UnmovedPin(where="external", file=path) for path in paths]
