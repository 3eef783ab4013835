"""`klaud plan`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from klaud.cli.families import no_family, open_checkout
from klaud.cli.options import Json, Repo
from klaud.cli.output import print_line
from klaud.errors import KlaudError

if TYPE_CHECKING:
    from collections.abc import Callable

    from klaud.config.settings import Settings
    from klaud.images.sources import TagSource
    from klaud.planning.choice import Admission, Choice
    from klaud.planning.planner import Planner
    from klaud.recipes.family import Family
    from klaud.recipes.files import Checkout
    from klaud.recipes.layouts import Layout

HEADINGS = {
    "ready": "To bump",
    "waiting": "Waiting",
    "in-flight": "Under way",
    "held": "On hold",
    "ignored": "Ignored",
    "stranded": "Stranded",
    "current": "Staying",
}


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

    With the variables of `run` set, it also knows what the bot knows: open bumps, holds, limits
    and other people's claims.
    """
    from klaud.cli.models import PlannedFamily, PlanOutput
    from klaud.planning.planner import groups_among
    from klaud.recipes.layouts import skipped_note

    checkout = settings, _, layout = open_checkout(repo)
    admissions = _admissions(repo, checkout, tags, family)
    groups = groups_among((one.choice for one in admissions if one.is_due), settings)
    notes = [str(skipped_note(layout.skipped))] if layout.skipped else []
    if as_json:
        planned = [PlannedFamily.of(one, groups.get(one.choice.family.name)) for one in admissions]
        PlanOutput(families=planned, notes=notes).show()
    else:
        _print_plan(admissions, groups, notes)


def admissions_in(repo: Path, tags: Path | None, family: str) -> list["Admission"]:
    """Plan the families that match a name or glob."""
    return _admissions(repo, open_checkout(repo), tags, family)


def _admissions(
    repo: Path, checkout: tuple["Settings", "Checkout", "Layout"], tags: Path | None, family: str
) -> list["Admission"]:
    import asyncio
    from datetime import UTC, datetime
    from fnmatch import fnmatchcase

    from klaud.images.sources import TagFile
    from klaud.planning.planner import Planner

    settings, files, layout = checkout
    known = layout.families(files)
    families = [one for name, one in known.items() if fnmatchcase(name, family) or name == family]
    if known and not families:
        raise no_family(family, list(known))

    def planner(source: "TagSource") -> Planner:
        return Planner.on_disk(settings, layout, source, files)

    if tags:
        return _unopposed(asyncio.run(planner(TagFile(tags, datetime.now(UTC))).plan(families)))
    return _plan_online(repo, settings, planner, families)


def _unopposed(choices: list["Choice"]) -> list["Admission"]:
    from klaud.planning.choice import Admission

    return [Admission.of(choice) for choice in choices]


def _plan_online(
    repo: Path,
    settings: "Settings",
    planner: "Callable[[TagSource], Planner]",
    families: list["Family"],
) -> list["Admission"]:
    import asyncio
    import os
    from datetime import UTC, datetime

    from klaud.bot.context import Context
    from klaud.bot.intake.queue import Backlog, Queue
    from klaud.bot.intake.select import registries
    from klaud.bot.shared import Shared
    from klaud.cli.runtime import client_session, connect, until_stopped
    from klaud.images.facts import KnownImages
    from klaud.images.registry import Registry
    from klaud.images.sources import Registries

    async def alone() -> list["Admission"]:
        async with client_session() as session:
            registry = Registry(session, settings.images.mirrors, asyncio.sleep)
            source = Registries(registry, datetime.now(UTC), KnownImages())
            return _unopposed(await planner(source).plan(families))

    async def as_the_bot() -> list["Admission"]:
        async with connect(repo) as services:
            context = await Context.open(services, dry_run=True)
            pulls = {pull.number: pull for pull in await context.github.pulls.all_open()}
            queue = Queue(context, Shared(pulls, syncs=0), Backlog())
            choices = await queue.choices(planner(registries(context)), families)
            return [await queue.admit(choice) for choice in choices]

    signed_in = os.environ.get("GITHUB_TOKEN") or os.environ.get("KLAUD_APP_ID")
    work = as_the_bot if signed_in and os.environ.get("GITHUB_REPOSITORY") else alone
    if (admissions := until_stopped(work())) is None:
        raise KlaudError("The plan was not finished.")
    return admissions


def _print_plan(admissions: list["Admission"], grouped: dict[str, str], notes: list[str]) -> None:
    """Families with the same pin, target and reason are listed together."""
    groups: dict[str, dict[str, list[str]]] = {heading: {} for heading in HEADINGS.values()}
    for one in admissions:
        family, picked = one.choice.family, one.choice.target or one.choice.barred
        same_name = picked and family.image.startswith(f"{picked.name}:")
        move = f" -> {picked.tag if same_name else picked}" if picked else ""
        line = f"{family.image.partition('@')[0]}{move}: {one.reason} {one.url or ''}".strip()
        marks = _marks(family, grouped.get(family.name))
        groups[HEADINGS[one.status]].setdefault(line, []).append(family.name + marks)
    counts = {heading: sum(map(len, lines.values())) for heading, lines in groups.items() if lines}
    for heading, count in counts.items():
        print_line(f"{heading} ({count})")
        for line, names in sorted(groups[heading].items()):
            print_line(f"  {line}")
            for name in names:
                print_line(f"    {name}")
        print_line()
    totals = ", ".join(f"{count} {heading.lower()}" for heading, count in counts.items())
    for note in notes:
        print_line(note)
    if grouped:
        print_line(f"{len(grouped)} families move in groups: {_pulls(admissions, grouped)}.")
    print_line(f"{totals or 'The config names no family'}.")


def _pulls(admissions: list["Admission"], grouped: dict[str, str]) -> str:
    names = (one.choice.family.name for one in admissions if one.is_due)
    count = len({grouped.get(name, name) for name in names})
    return f"{count} pull request{'s' * (count != 1)} in all"


def _marks(family: "Family", group: str | None) -> str:
    kinds = {"shared": family.shared_recipes and not group, "external": family.external_recipes}
    unedited = " and ".join(kind for kind, files in kinds.items() if files)
    marks = [
        group and f"in {group}",
        unedited and f"{unedited} recipes are not edited",
        family.repeated and f"written twice in {family.file}, and only the last counts",
    ]
    return f" ({text})" if (text := "; ".join(map(str, filter(None, marks)))) else ""
