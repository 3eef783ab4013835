"""`klaud plan`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from klaud.cli.families import no_family, open_checkout
from klaud.cli.options import Json, Repo
from klaud.cli.output import print_json, print_line
from klaud.errors import KlaudError

if TYPE_CHECKING:
    from klaud.bot.intake.planner import Choice
    from klaud.config.settings import Settings
    from klaud.recipes.family import Family
    from klaud.recipes.files import Checkout
    from klaud.recipes.layouts import Layout


def plan(
    repo: Repo = Path(),
    tags: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take tags and dates from this JSON file: no network."),
    ] = None,
    family: Annotated[
        str, typer.Option(metavar="NAME", help="Only this family, or those that match a glob.")
    ] = "*",
    as_json: Json = False,
) -> None:
    """Show each family's next image, or why it has none. It writes nothing.

    With the variables of `run`, it also knows of holds and bumps in flight, and asks upstream
    whether a release contains a nightly's commit.
    """
    import asyncio
    from datetime import UTC, datetime
    from fnmatch import fnmatchcase

    from klaud.bot.intake.planner import Planner
    from klaud.images.sources import TagFile

    settings, files, layout = open_checkout(repo)
    known = layout.families(files)
    families = [one for name, one in known.items() if fnmatchcase(name, family) or name == family]
    if known and not families:
        raise no_family(family, list(known))
    if tags:
        shelf = TagFile(tags, datetime.now(UTC))
        choices = asyncio.run(Planner.on_disk(settings, layout, shelf, files).plan(families))
    else:
        choices = _plan_online(settings, files, layout, families)
    if as_json:
        print_json({"families": [_choice_json(choice) for choice in choices]})
    else:
        _print_plan(choices)


def _plan_online(
    settings: "Settings", files: "Checkout", layout: "Layout", families: list["Family"]
) -> list["Choice"]:
    import asyncio
    import os
    from datetime import UTC, datetime

    from klaud.bot.context import Context
    from klaud.bot.intake.planner import Planner
    from klaud.bot.intake.select import registries, with_state
    from klaud.cli.runtime import client_session, connect, until_stopped
    from klaud.images.facts import KnownImages
    from klaud.images.registry import Registry
    from klaud.images.sources import Registries

    async def alone() -> list["Choice"]:
        async with client_session() as session:
            registry = Registry(session, settings.images.mirrors, asyncio.sleep)
            shelf = Registries(registry, datetime.now(UTC), KnownImages())
            return await Planner.on_disk(settings, layout, shelf, files).plan(families)

    async def as_the_bot() -> list["Choice"]:
        async with connect(files.root) as services:
            context = await Context.open(services, dry_run=True)
            planner = Planner.on_disk(settings, layout, registries(context), files)
            return [with_state(context, choice) for choice in await planner.plan(families)]

    signed_in = os.environ.get("GITHUB_TOKEN") or os.environ.get("KLAUD_APP_ID")
    work = as_the_bot if signed_in and os.environ.get("GITHUB_REPOSITORY") else alone
    if (choices := until_stopped(work())) is None:
        raise KlaudError("The plan was not finished.")
    return choices


def _choice_json(choice: "Choice") -> dict[str, Any]:
    from klaud.bot.intake.planner import caveats

    picked = choice.target or choice.barred
    return {
        "family": choice.family.name,
        "current": choice.family.image,
        "target": str(picked) if picked else None,
        "reason": str(choice.reason),
        "held": bool(choice.barred),
        "stranded": choice.stranded,
        "notes": list(map(str, caveats(choice.family))),
        "points": len(choice.family.points),
        "clusters": choice.family.clusters,
    }


def _print_plan(choices: list["Choice"]) -> None:
    """Families with the same pin and the same fate are listed together."""
    groups: dict[str, dict[str, list[str]]] = {"To bump": {}, "Stranded": {}, "Staying": {}}
    for choice in choices:
        heading = "To bump" if choice.target else "Stranded" if choice.stranded else "Staying"
        picked = choice.target or choice.barred
        same_name = picked and choice.family.image.startswith(f"{picked.name}:")
        move = f" -> {picked.tag if same_name else picked}" if picked else ""
        line = f"{choice.family.image.partition('@')[0]}{move}: {choice.reason}"
        groups[heading].setdefault(line, []).append(choice.family.name + _marks(choice.family))
    counts = {heading: sum(map(len, lines.values())) for heading, lines in groups.items()}
    for heading in filter(counts.get, groups):
        print_line(f"{heading} ({counts[heading]})")
        for line, names in sorted(groups[heading].items()):
            print_line(f"  {line}")
            for name in names:
                print_line(f"    {name}")
        print_line()
    print_line(", ".join(f"{count} {heading.lower()}" for heading, count in counts.items()) + ".")


def _marks(family: "Family") -> str:
    kinds = {"shared": family.shared_recipes, "external": family.external_recipes}
    found = " and ".join(kind for kind, files in kinds.items() if files)
    return f" ({found} recipes are never edited)" if found else ""
