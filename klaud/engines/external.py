"""Reads the srt-slurm recipes that a launcher clones from another repository."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from klaud.engines.library import Library
from klaud.engines.package import Unreadable
from klaud.errors import InputError
from klaud.recipes.family import Family, Setting
from klaud.recipes.layouts.srtslurm import recipe_settings
from klaud.recipes.lines import code_lines

MOST_CLONES = 25
RECIPES = "srt-slurm-recipes/"
REF = r"""["']?(\w[\w./-]*)["']?(?:\s|$)"""
CLONE = re.compile(r"\bgit clone\b.*https://github\.com/(\w[\w-]*/\w[\w.-]*?)(?:\.git)?[\"'\s]")
BRANCH = re.compile(rf"(?:--branch[= ]|-b ){REF}")
CHECKOUT = re.compile(rf"\bgit checkout {REF}")


@dataclass(frozen=True)
class Clone:
    repository: str
    ref: str


def clones_in(script: str) -> list[Clone]:
    """Each repository that the script clones from GitHub, at the ref that it checks out."""
    found: list[Clone] = []
    is_open = False
    for _, line in code_lines(script):
        if "git clone" in line:
            clone, branch = CLONE.search(f"{line} "), BRANCH.search(line)
            found += [Clone(clone[1], branch[1] if branch else "HEAD")] if clone else []
            is_open = bool(clone)
        elif is_open and (checkout := CHECKOUT.search(line)):
            found[-1], is_open = Clone(found[-1].repository, checkout[1]), False
    return found


async def external_settings(
    library: Library, family: Family, launchers: Iterable[str]
) -> dict[str, list[Setting]]:
    """The settings of each of the family's external recipes that one of the clones holds.

    A launcher picks its clone as it runs. So a setting counts as sure only if every clone that
    holds the recipe has it.
    """
    paths = {
        recipe: "recipes/" + recipe.partition(RECIPES)[2]
        for recipe in family.external_recipes
        if RECIPES in recipe
    }
    clones = list(dict.fromkeys(one for text in launchers for one in clones_in(text)))[:MOST_CLONES]
    found = {}
    for recipe, path in paths.items():
        try:
            versions = {clone: await _settings(library, clone, path, family) for clone in clones}
        except (Unreadable, InputError):
            break
        if held := {clone: settings for clone, settings in versions.items() if settings}:
            # A family's recipes come from one clone, so the others need not be asked again.
            clones, found[recipe] = list(held), list(_merged(list(held.values())))
    return found


async def _settings(library: Library, clone: Clone, path: str, family: Family) -> list[Setting]:
    content = await library.file_in(clone.repository, clone.ref, path) or b""
    name = f"{clone.repository}@{clone.ref[:40]}/{path}"
    return list(recipe_settings(name, content.decode(errors="replace"), family.engine))


def _merged(versions: list[list[Setting]]) -> Iterator[Setting]:
    keyed = [{(s.section, s.name, s.value): s for s in settings} for settings in versions]
    for key, setting in {k: s for version in reversed(keyed) for k, s in version.items()}.items():
        yield setting.but(conditional=not all(key in version for version in keyed))
