"""`klaud demo` and `klaud sandbox`."""

import json
import shlex
import sys
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from klaud.cli.bot import summary_json, summary_line
from klaud.cli.options import Json
from klaud.cli.output import one_line, print_json, print_line
from klaud.errors import InputError, KlaudError

if TYPE_CHECKING:
    from klaud.sandbox.demo import Thread
    from klaud.sandbox.scenarios import Scenario

SIMULATED = "GitHub, the registry and the GPUs are simulated. The bot is the real one, over HTTP."
ScenarioName = Annotated[
    str, typer.Option("--scenario", help="flake, repair, incompatible or outage.")
]


def demo(
    name: ScenarioName = "flake",
    repo: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Rehearse on a copy of this repository.")
    ] = None,
    family: Annotated[str | None, typer.Option(help="The family to bump.")] = None,
    to: Annotated[str | None, typer.Option(metavar="IMAGE", help="The image to bump to.")] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Write the thread there as Markdown and HTML."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Watch the bot take a bump from tag to outcome. Needs no token and no network."""
    import tempfile

    from klaud.cli.runtime import until_stopped
    from klaud.images.reference import Image
    from klaud.records.ledger import Summary
    from klaud.sandbox import repositories
    from klaud.sandbox.api.server import serve
    from klaud.sandbox.demo import play

    scenario = _scenario(name)
    if bool(family) != bool(to) or (repo and not family):
        raise InputError("Give --family and --to together. --repo needs both.")
    image = str(Image.parse(to).with_digest(None)) if to else scenario.image
    files = repositories.copy_of(repo) if repo else repositories.sample()
    config: dict[str, Any] = {"waits": {"poll": "5m"}}
    if family:
        config["families"] = {family: {"target": image, "ignore": False}}
    if folder:
        _make_folder(folder)
    out = sys.stderr if as_json else sys.stdout

    def narrate(elapsed: timedelta, who: str, what: str) -> None:
        hours, minutes = divmod(int(elapsed.total_seconds()) // 60, 60)
        print(one_line(f"{hours:3}:{minutes:02}  {who:8}{what}"), file=out, flush=True)

    async def work() -> "list[Thread]":
        with tempfile.TemporaryDirectory() as folder:
            async with serve(Path(folder), files, config) as world:
                scenario.arrange(world, image)
                print(f"{SIMULATED}\n{scenario.summary}\n", file=out)
                return await play(world, family, narrate)

    threads = until_stopped(work())
    if threads is None:
        raise KlaudError("The demo did not finish.")
    written = []
    if folder:
        from klaud.sandbox.page import write_threads

        written = write_threads(threads, folder)
    if as_json:
        candidates = [
            summary_json(Summary.of(t.record))
            | {"title": t.title, "files": t.files, "body": t.body, "comments": t.comments}
            for t in threads
        ]
        print_json({"simulated": True, "candidates": candidates})
        return
    print_line()
    for thread in threads:
        print_line(summary_line(Summary.of(thread.record)))
    for path in written:
        print_line(f"Wrote {path}")


def sandbox(
    folder: Annotated[
        Path, typer.Option("--dir", metavar="DIR", help="Gets env.json, env.sh and a checkout.")
    ],
    name: ScenarioName = "flake",
) -> None:
    """Serve a simulated GitHub, registry and dashboard on loopback until stopped."""
    import asyncio

    from klaud.cli.runtime import until_stopped
    from klaud.sandbox import repositories
    from klaud.sandbox.api.server import serve

    scenario = _scenario(name)
    for taken in ("checkout", "origin.git", "env.json"):
        if (folder / taken).exists():
            raise InputError(f"{folder / taken} exists already. Give --dir a new folder.")
    _make_folder(folder)

    async def work() -> None:
        async with serve(folder.resolve(), repositories.sample()) as world:
            scenario.arrange(world, scenario.image)
            world.git.mirrored = True
            exports = [f"export {k}={shlex.quote(v)}\n" for k, v in world.environment().items()]
            (folder / "env.sh").write_text("".join(exports))
            # Whoever waits for env.json must never read half of it.
            draft = folder / "env.json.new"
            draft.write_text(json.dumps(world.environment(), indent=2))
            draft.rename(folder / "env.json")
            print_line(f"Serving a simulated GitHub at {world.url}. Stop with Ctrl-C.")
            script = shlex.quote(str(folder.resolve() / "env.sh"))
            print_line(f"In another shell, run `. {script}` and then klaud in {world.checkout}.")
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
        raise InputError(f"No scenario {name!r}. Choose from {', '.join(SCENARIOS)}.")
    return SCENARIOS[name]
