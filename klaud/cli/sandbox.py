"""`klaud sandbox`, and the options that it shares with `klaud demo`."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from klaud.cli.options import Json
from klaud.cli.output import print_line
from klaud.errors import InputError

if TYPE_CHECKING:
    from klaud.sandbox.scenarios import Scenario

FLEET = "fleet"
SCENARIO = typer.Option(
    "--scenario",
    metavar="NAME",
    help="flake (the default), repair, incompatible, outage, noisy, drift, regression, build, "
    "checks or fleet.",
    show_default=False,
)


def sandbox(
    folder: Annotated[
        Path, typer.Option("--dir", metavar="DIR", help="Gets env.json, env.sh and a checkout.")
    ],
    name: Annotated[str, SCENARIO] = "flake",
    as_json: Json = False,
) -> None:
    """Serve a simulated GitHub, registry and dashboard on loopback until stopped."""
    import asyncio
    from contextlib import AsyncExitStack

    from klaud.cli.models import SandboxOutput
    from klaud.cli.runtime import until_stopped
    from klaud.sandbox import repositories
    from klaud.sandbox.api.server import serve
    from klaud.sandbox.fleet.month import serve_fleet
    from klaud.sandbox.history import keep_published_run

    scenario = None if name == FLEET else scenario_named(name)
    for taken in ("checkout", "origin.git", "env.json"):
        if (folder / taken).exists():
            raise InputError(f"{folder / taken} exists already. Give --dir a new folder.")
    make_folder(folder)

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
                SandboxOutput(environment=world.environment(), checkout=str(world.checkout)).show()
            else:
                print_line(f"Serving a simulated GitHub at {world.url}. Stop with Ctrl-C.")
                print_line(f"In another shell, run `. {script}`, then klaud in {world.checkout}.")
            await asyncio.Event().wait()

    until_stopped(work())


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made a folder: {error.strerror}") from None


def scenario_named(name: str) -> "Scenario":
    from klaud.sandbox.scenarios import SCENARIOS

    if name not in SCENARIOS:
        raise InputError(f"No scenario {name!r}. Choose from {', '.join(SCENARIOS)}, {FLEET}.")
    return SCENARIOS[name]
