"""`klaud demo` and `klaud sandbox`."""

import json
import shlex
import sys
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from klaud.cli.options import Json
from klaud.cli.output import one_line, print_json, print_line
from klaud.cli.status import summary_line
from klaud.errors import InputError, KlaudError

if TYPE_CHECKING:
    from klaud.sandbox.demo import Thread
    from klaud.sandbox.fleet.scorecard import Scorecard
    from klaud.sandbox.scenarios import Scenario

    Played = tuple[Scorecard | None, list[Thread]]

FLEET = "fleet"
SIMULATED = "GitHub, the registry and the GPUs are simulated. The bot is the real one, over HTTP."
ScenarioName = Annotated[
    str,
    typer.Option(
        "--scenario",
        metavar="NAME",
        help="flake, repair, incompatible, outage, noisy, drift, regression, build, checks or "
        "fleet.",
    ),
]


def demo(
    name: ScenarioName = "flake",
    repo: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Rehearse on a copy of this repository.")
    ] = None,
    family: Annotated[str | None, typer.Option(metavar="NAME", help="The family to bump.")] = None,
    to: Annotated[str | None, typer.Option(metavar="IMAGE", help="The image to bump to.")] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Write the thread there as Markdown and HTML."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Draws the fleet's families and faults.")
    ] = 1,
    as_json: Json = False,
) -> None:
    """Watch the bot take a bump from tag to outcome. Needs no token and no network."""
    import tempfile

    from klaud.cli.runtime import until_stopped

    if bool(family) != bool(to) or (repo and not family):
        raise InputError("Give --family and --to together. --repo needs both.")
    if family and name == FLEET:
        raise InputError("The fleet has families of its own. Drop --family, or name another story.")
    out = sys.stderr if as_json else sys.stdout

    def narrate(elapsed: timedelta, who: str, what: str) -> None:
        hours, minutes = divmod(int(elapsed.total_seconds()) // 60, 60)
        print(one_line(f"{hours:3}:{minutes:02}  {who:8}{what}"), file=out, flush=True)

    def introduce(summary: str) -> None:
        print(f"{SIMULATED}\n{summary}\n", file=out)

    async def story(scratch: Path) -> "Played":
        from klaud.images.reference import Image
        from klaud.sandbox import repositories
        from klaud.sandbox.api.server import serve
        from klaud.sandbox.demo import play
        from klaud.sandbox.history import keep_published_run

        scenario = _scenario(name)
        image = str(Image.parse(to).with_digest(None)) if to else scenario.image
        files = repositories.copy_of(repo) if repo else repositories.sample(scenario.sample)
        config: dict[str, Any] = {**scenario.config, "waits": {"poll": "5m"}}
        if family:
            config["families"] = {family: {"target": image, "ignore": False}}
        async with serve(scratch, files, config) as world:
            scenario.arrange(world, image)
            keep_published_run(world)
            introduce(scenario.summary)
            return None, await play(world, family, narrate)

    async def month(scratch: Path) -> "Played":
        from klaud.sandbox.fleet.month import SUMMARY, play_month, serve_fleet

        async with serve_fleet(scratch, seed=seed) as fleet:
            introduce(SUMMARY)
            return await play_month(fleet, narrate)

    if folder:
        _make_folder(folder)
    with tempfile.TemporaryDirectory() as scratch:
        played = until_stopped((month if name == FLEET else story)(Path(scratch)))
    if played is None:
        raise KlaudError("The demo did not finish.")
    _report(*played, folder, as_json)


def _report(
    scorecard: "Scorecard | None", threads: "list[Thread]", folder: Path | None, as_json: bool
) -> None:
    from dataclasses import asdict

    from klaud.cli.models import BumpSummary
    from klaud.records.ledger import Summary
    from klaud.sandbox.page import write_threads

    written = write_threads(threads, folder) if folder else []
    if as_json:
        candidates = [
            BumpSummary.of(Summary.of(t.record)).model_dump(mode="json")
            | {"title": t.title, "files": t.files, "body": t.body, "comments": t.comments}
            for t in threads
        ]
        scored = {"scorecard": asdict(scorecard)} if scorecard else {}
        print_json({"simulated": True, "candidates": candidates} | scored)
        return
    print_line()
    for line in (
        scorecard.lines() if scorecard else [summary_line(Summary.of(t.record)) for t in threads]
    ):
        print_line(line)
    for path in written:
        print_line(f"Wrote {path}")


def sandbox(
    folder: Annotated[
        Path, typer.Option("--dir", metavar="DIR", help="Gets env.json, env.sh and a checkout.")
    ],
    name: ScenarioName = "flake",
    as_json: Json = False,
) -> None:
    """Serve a simulated GitHub, registry and dashboard on loopback until stopped."""
    import asyncio
    from contextlib import AsyncExitStack

    from klaud.cli.runtime import until_stopped
    from klaud.sandbox import repositories
    from klaud.sandbox.api.server import serve
    from klaud.sandbox.fleet.month import serve_fleet
    from klaud.sandbox.history import keep_published_run

    scenario = None if name == FLEET else _scenario(name)
    for taken in ("checkout", "origin.git", "env.json"):
        if (folder / taken).exists():
            raise InputError(f"{folder / taken} exists already. Give --dir a new folder.")
    _make_folder(folder)

    async def work() -> None:
        async with AsyncExitStack() as stack:
            if scenario:
                files = repositories.sample(scenario.sample)
                sample = serve(folder.resolve(), files, scenario.config)
                world = await stack.enter_async_context(sample)
                scenario.arrange(world, scenario.image)
                keep_published_run(world)
            else:
                world = (await stack.enter_async_context(serve_fleet(folder.resolve()))).world
            world.git.mirrored = True
            exports = [f"export {k}={shlex.quote(v)}\n" for k, v in world.environment().items()]
            (folder / "env.sh").write_text("".join(exports))
            # Whoever waits for env.json must never read half of it.
            draft = folder / "env.json.new"
            draft.write_text(json.dumps(world.environment(), indent=2))
            draft.rename(folder / "env.json")
            script = shlex.quote(str(folder.resolve() / "env.sh"))
            if as_json:
                print_json({"environment": world.environment(), "checkout": str(world.checkout)})
            else:
                print_line(f"Serving a simulated GitHub at {world.url}. Stop with Ctrl-C.")
                print_line(f"In another shell, run `. {script}`, then klaud in {world.checkout}.")
            await asyncio.Event().wait()

    until_stopped(work())


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made a folder: {error.strerror}") from None


def _scenario(name: str) -> "Scenario":
    from klaud.sandbox.scenarios import SCENARIOS

    if name not in SCENARIOS:
        raise InputError(f"No scenario {name!r}. Choose from {', '.join(SCENARIOS)}, {FLEET}.")
    return SCENARIOS[name]
