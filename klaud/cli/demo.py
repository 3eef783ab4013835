"""`klaud demo`."""

import sys
from collections.abc import Callable, Coroutine
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from klaud.cli.options import Json
from klaud.cli.output import one_line, print_line, show_progress
from klaud.cli.sandbox import FLEET, SCENARIO, make_folder, scenario_named
from klaud.cli.status import summary_line
from klaud.errors import InputError, KlaudError

if TYPE_CHECKING:
    from klaud.sandbox.demo import Thread
    from klaud.sandbox.fleet.scorecard import Scorecard
    from klaud.sandbox.rehearsal import Copy, Ending
    from klaud.sandbox.scenarios import Scenario

SIMULATED = "GitHub, the registry and the GPUs are simulated. The bot is the real one, over HTTP."
EVERY_FAMILY = "Every image is taken to work, and no job meets a fault."
Tell = Callable[[str], None]


@dataclass(frozen=True)
class Played:
    threads: "list[Thread]"
    scorecard: "Scorecard | None" = None
    endings: "list[Ending]" = field(default_factory=list)


def demo(
    name: Annotated[str | None, SCENARIO] = None,
    repo: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Rehearse on a copy of this repository.")
    ] = None,
    family: Annotated[str | None, typer.Option(metavar="NAME", help="The family to bump.")] = None,
    to: Annotated[str | None, typer.Option(metavar="IMAGE", help="The image to bump to.")] = None,
    every: Annotated[
        bool, typer.Option("--all", help="Rehearse every family that `plan` would bump.")
    ] = False,
    tags: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Plan from this file, as `plan` does.")
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Write the thread there as Markdown and HTML."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Draws the fleet's families and faults.")
    ] = 1,
    controls: Annotated[
        bool, typer.Option("--controls", help="Let the fleet's bot run the old image.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Watch the bot take a bump from tag to outcome, on a simulated GitHub.

    It needs no token and no network, except that `--repo` without `--to` or `--tags` asks the
    registries for tags, as `plan` does.
    """
    import tempfile

    from klaud.cli.runtime import until_stopped
    from klaud.sandbox.rehearsal import Copy

    if (to and not family) or (family and not to and not repo):
        raise InputError("Give --family and --to together.")
    if (every or tags) and not repo:
        raise InputError("--all and --tags need --repo.")
    if every and (name or to):
        raise InputError("--all plays no scenario and takes each image from the plan.")
    if (family or repo) and name == FLEET:
        raise InputError("The fleet has families of its own. Name another scenario.")
    if controls and name != FLEET:
        raise InputError("--controls is for `--scenario fleet`.")
    scenario = None if every or name == FLEET else scenario_named(name or "flake")
    copy = Copy.of(repo) if repo else None
    targets = _targets(repo, family, to, tags)
    if folder:
        make_folder(folder)

    def tell(line: str) -> None:
        print(one_line(line), file=sys.stderr if as_json else sys.stdout, flush=True)

    work: Callable[[Path], Coroutine[Any, Any, Played]]
    if scenario:
        work = partial(_story, scenario, copy, next(iter(targets.items()), None), tell)
    elif copy:
        work = partial(_rehearsal, copy, targets, tell)
    else:
        work = partial(_month, seed, controls, tell)
    tell(SIMULATED)
    with tempfile.TemporaryDirectory() as scratch:
        played = until_stopped(work(Path(scratch)))
    if played is None:
        raise KlaudError("The demo did not finish.")
    _report(played, copy, folder, as_json)


def _targets(
    repo: Path | None, family: str | None, to: str | None, tags: Path | None
) -> dict[str, str]:
    """The image for each family to bump. Empty where the scenario chooses."""
    from klaud.cli.plan import admissions_in
    from klaud.images.reference import Image

    if family and to:
        return {family: str(Image.parse(to).with_digest(None))}
    if not repo:
        return {}
    planned = admissions_in(repo, tags, family or "*")
    targets = {
        one.choice.family.name: str(one.choice.target.with_digest(None))
        for one in planned
        if one.choice.target
    }
    if not targets:
        why = "".join(f" {one.choice.family.name}: {one.reason}" for one in planned[:1])
        raise InputError(f"`plan` finds nothing to bump. Give --family and --to, or --tags.{why}")
    return targets


def _narrate(tell: Tell, elapsed: timedelta, who: str, what: str) -> None:
    hours, minutes = divmod(int(elapsed.total_seconds()) // 60, 60)
    tell(f"{hours:3}:{minutes:02}  {who:8}{what}")


async def _story(
    scenario: "Scenario",
    copy: "Copy | None",
    target: tuple[str, str] | None,
    tell: Tell,
    scratch: Path,
) -> Played:
    from klaud.sandbox import rehearsal, repositories
    from klaud.sandbox.api.server import serve
    from klaud.sandbox.demo import play
    from klaud.sandbox.history import keep_published_run

    family, image = target or (None, scenario.image)
    config = {**scenario.config, "waits": {"poll": "5m"}}
    config |= rehearsal.config_for({family: image}) if family else {}
    files = copy.files if copy else repositories.sample(scenario.sample)
    async with serve(scratch, files, config) as world:
        scenario.arrange(world, image)
        keep_published_run(world)
        if copy:
            rehearsal.doubt_unmoved_pins(world)
        tell(scenario.summary)
        tell("")
        return Played(await play(world, family, partial(_narrate, tell)))


async def _rehearsal(copy: "Copy", targets: dict[str, str], tell: Tell, scratch: Path) -> Played:
    from klaud.sandbox import rehearsal
    from klaud.sandbox.api.server import serve
    from klaud.sandbox.demo import thread_of
    from klaud.sandbox.history import keep_published_run

    config = rehearsal.config_for(targets, copy.families) | {"waits": {"poll": "45m"}}
    async with serve(scratch, copy.files, config) as world:
        for image in set(targets.values()):
            world.release(image)
        keep_published_run(world)
        rehearsal.doubt_unmoved_pins(world)
        tell(EVERY_FAMILY)
        endings = await rehearsal.play_all(world, targets, show_progress)
        records = {one.record.id: one.record for one in endings if one.record}
        return Played([thread_of(world, record) for record in records.values()], endings=endings)


async def _month(seed: int, controls: bool, tell: Tell, scratch: Path) -> Played:
    from klaud.sandbox.fleet.month import SUMMARY, play_month, serve_fleet

    async with serve_fleet(scratch, seed=seed, controls=controls) as fleet:
        tell(SUMMARY)
        tell("")
        scorecard, threads = await play_month(fleet, partial(_narrate, tell))
        return Played(threads, scorecard)


def _report(played: Played, copy: "Copy | None", folder: Path | None, as_json: bool) -> None:
    from klaud.records.ledger import Summary
    from klaud.sandbox.page import write_threads

    written = write_threads(played.threads, folder) if folder else []
    if as_json:
        _print_json(played, copy)
        return
    if played.scorecard:
        lines = list(map(str, played.scorecard.lines()))
    elif played.endings:
        lines = _table(played.endings)
    else:
        lines = [summary_line(Summary.of(thread.record)) for thread in played.threads]
    for line in ["", *lines, *_caveats(copy), *(f"Wrote {path}" for path in written)]:
        print_line(line)


def _table(endings: "list[Ending]") -> list[str]:
    from collections import Counter

    counts = Counter(one.ending for one in endings)
    names, words = max(len(one.family) for one in endings), max(map(len, counts))
    rows = sorted(endings, key=lambda one: (-counts[one.ending], one.ending, one.family))
    totals = ", ".join(f"{count} {ending}" for ending, count in counts.most_common())
    lines = [f"{one.family:{names}}  {one.ending:{words}}  {one.reason}" for one in rows]
    return [*lines, "", f"{totals}."]


def _caveats(copy: "Copy | None") -> list[str]:
    if not copy:
        return []
    lines = ["", "The repository's workflows were not run: their jobs and numbers are made up."]
    lines += [f"The sandbox stood in for {path}." for path in copy.stand_ins]
    return lines + [f"`klaud doctor` would refuse: {one.message} {one.fix}" for one in copy.faults]


def _print_json(played: Played, copy: "Copy | None") -> None:
    from klaud.cli.models import DemoBump, DemoOutput
    from klaud.records.ledger import Summary

    bumps = [
        DemoBump.of(
            Summary.of(t.record), title=t.title, files=t.files, body=t.body, comments=t.comments
        )
        for t in played.threads
    ]
    fields: dict[str, Any] = {"simulated": True, "candidates": bumps}
    if played.scorecard:
        fields["scorecard"] = asdict(played.scorecard)
    if played.endings:
        fields["endings"] = played.endings
    if copy:
        fields |= {"stand_ins": copy.stand_ins, "doctor": [one.message for one in copy.faults]}
    DemoOutput.model_validate(fields).show()
