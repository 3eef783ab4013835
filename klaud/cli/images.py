"""`klaud plan` and `klaud bump`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from klaud.cli.options import Json, Repo
from klaud.cli.output import print_json, print_line
from klaud.errors import InputError, KlaudError

if TYPE_CHECKING:
    from klaud.bot.intake.planner import Choice
    from klaud.config.settings import Settings
    from klaud.engines.preflight import Result
    from klaud.images.reference import Image
    from klaud.recipes.family import Family
    from klaud.recipes.files import Checkout
    from klaud.recipes.layout import Layout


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
    from klaud.images.shelves import TagFile

    settings, files, layout = _open(repo)
    known = layout.families(files)
    families = [one for name, one in known.items() if fnmatchcase(name, family) or name == family]
    if known and not families:
        raise _no_family(family, list(known))
    if tags:
        shelf = TagFile(tags, datetime.now(UTC))
        choices = asyncio.run(Planner.on_disk(settings, layout, shelf, files).plan(families))
    else:
        choices = _plan_online(settings, files, layout, families)
    if as_json:
        print_json({"families": [_choice_json(choice) for choice in choices]})
    else:
        _print_plan(choices)


def bump(
    family: Annotated[str, typer.Argument(metavar="FAMILY", help="As `klaud plan` names it.")],
    to: Annotated[str, typer.Option(metavar="IMAGE", help="The new image, with its tag.")],
    repo: Repo = Path(),
    no_preflight: Annotated[
        bool, typer.Option("--no-preflight", help="Change image fields only, with no network.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Make one bump's edits in the working tree, the changelog aside.

    Preflight also renames the flags that the new engine would refuse, and moves companion pins.
    """
    from klaud.bot.intake.planner import caveats
    from klaud.images.reference import Image
    from klaud.messages import say
    from klaud.recipes.gate import check_edits

    image = Image.parse(to)
    settings, files, layout = _open(repo)
    known = layout.families(files)
    if not (chosen := known.get(family)):
        raise _no_family(family, list(known))
    if chosen.problem:
        raise InputError(f"{chosen.file}: {family}: {chosen.problem}")
    edits = layout.image_edits(chosen, files, image)
    # An edit that will be refused should not wait for downloads first.
    changes = check_edits(edits, chosen, files, layout, settings).changes
    findings = None
    if not no_preflight:
        result = _preflight(chosen, files, layout, settings, image)
        findings = result.findings
        changes = check_edits([*edits, *result.edits], chosen, files, layout, settings).changes
    files.write(changes)
    notes = [
        *(say("plan.shared-pin", file=file) for file in layout.shared_pins(chosen, files)),
        *caveats(chosen),
        *(findings.summary if findings else []),
    ]
    if as_json:
        outcome = {
            "family": family,
            "current": chosen.image,
            "target": to,
            "files": sorted(changes),
        }
        found = findings.model_dump(mode="json") if findings else None
        print_json(outcome | {"notes": list(map(str, notes)), "preflight": found})
        return
    print_line(f"{family}: {chosen.image} -> {to}" if changes else f"{family} is already at {to}.")
    for line in [*(f"  changed {path}" for path in sorted(changes)), *notes]:
        print_line(line)


def _open(repo: Path) -> tuple["Settings", "Checkout", "Layout"]:
    from klaud.config.load import load_settings
    from klaud.recipes.files import Checkout
    from klaud.recipes.layout import layout_for

    settings, files = load_settings(repo), Checkout(repo)
    return settings, files, layout_for(settings, files)


def _no_family(name: str, known: list[str]) -> InputError:
    from difflib import get_close_matches

    nearest = "".join(f" The nearest is {one}." for one in get_close_matches(name, known, n=1))
    return InputError(f"There is no family {name!r}.{nearest}")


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
    from klaud.images.registry import Registry
    from klaud.images.shelves import Registries
    from klaud.images.sightings import Sightings

    async def alone() -> list["Choice"]:
        async with client_session() as session:
            registry = Registry(session, settings.images.mirrors, asyncio.sleep)
            shelf = Registries(registry, datetime.now(UTC), Sightings())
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


def _preflight(
    family: "Family", files: "Checkout", layout: "Layout", settings: "Settings", image: "Image"
) -> "Result":
    import asyncio

    from klaud.cli.runtime import client_session, until_stopped
    from klaud.engines.library import Library
    from klaud.engines.preflight import preflight
    from klaud.images.registry import Registry

    async def work() -> "Result":
        async with client_session() as session:
            registry = Registry(session, settings.images.mirrors, asyncio.sleep)
            library = Library.local(settings.preflight, registry)
            return await preflight(family, files, layout, settings, image, library)

    if (result := until_stopped(work())) is None:
        raise KlaudError("No file was changed.")
    return result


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
