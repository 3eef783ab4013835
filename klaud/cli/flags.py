"""`klaud flags`: what happens to flags and variables between two versions of an engine."""

from pathlib import Path
from typing import Annotated

import typer

from klaud.cli.options import Json, Repo
from klaud.cli.output import print_line
from klaud.known.engines import SOURCES

ENGINE = f"One of {', '.join(SOURCES)}."
ITEM = "After `--`: each --flag, --flag=value, VARIABLE or module."
WIDEST = 40
SOURCE = "A version, a commit, a wheel or a folder."


def flags(
    engine: Annotated[str, typer.Argument(metavar="ENGINE", help=ENGINE)],
    old: Annotated[str, typer.Argument(metavar="OLD", help=SOURCE)],
    new: Annotated[str, typer.Argument(metavar="NEW", help=SOURCE)],
    items: Annotated[
        list[str],
        typer.Argument(metavar="ITEM", help=ITEM),
    ],
    repo: Repo = Path(),
    as_json: Json = False,
) -> None:
    """Say what happens to flags and variables between two versions of an engine."""
    import asyncio

    from klaud.config.load import CONFIG_PATH, load_settings
    from klaud.config.preflight import Preflight
    from klaud.engines.library import Library
    from klaud.engines.lookup import look_up

    configured = (repo / CONFIG_PATH).exists() or not repo.is_dir()
    library = Library(load_settings(repo).preflight if configured else Preflight())
    found = asyncio.run(look_up(engine, old, new, items, library))
    if as_json:
        from klaud.cli.tool_models import FlagsOutput

        FlagsOutput.model_validate({"findings": found.items, "notes": found.notes}).show()
        return
    for note in found.notes:
        print_line(note)
    width = min(WIDEST, max(len(one.item) for one in found.items))
    for one in found.items:
        unread = one.change == "unknown" and not one.note
        print_line(f"{one.item:{width}}  {one.change:16}  {'' if unread else one.explanation}")
