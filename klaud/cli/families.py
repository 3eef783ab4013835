"""Finds a checkout's families, for the commands that name one."""

from pathlib import Path
from typing import TYPE_CHECKING

from klaud.errors import InputError

if TYPE_CHECKING:
    from klaud.config.settings import Settings
    from klaud.recipes.files import Checkout
    from klaud.recipes.layouts import Layout


def open_checkout(repo: Path) -> tuple["Settings", "Checkout", "Layout"]:
    from klaud.config.load import load_settings
    from klaud.recipes.files import Checkout
    from klaud.recipes.layouts import layout_for, require_matches

    settings, files = load_settings(repo), Checkout(repo)
    layout = layout_for(settings, files)
    require_matches(layout, files)
    return settings, files, layout


def no_family(name: str, known: list[str]) -> InputError:
    from difflib import get_close_matches

    nearest = "".join(f" The nearest is {one}." for one in get_close_matches(name, known, n=1))
    return InputError(f"There is no family {name!r}.{nearest}")
