"""What goes wrong in each story. Everything else follows from the commit under test."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from klaud.images.reference import Image
from klaud.recipes.changelog import changelog_path
from klaud.sandbox import faults
from klaud.sandbox.benchmarks import Trial
from klaud.sandbox.catalogue import Build
from klaud.sandbox.engine import Fault
from klaud.sandbox.pulls import MAIN, Pull
from klaud.sandbox.world import World

FAMILY = "heron-fp4-gb200-dynamo-sglang-agentic"
NEW_IMAGE = "lmsysorg/sglang:v0.5.19-cu130"
NIGHTLIES, FIRST_SLOW_NIGHTLY = 30, 18
COMMITS_A_DAY = 3


@dataclass(frozen=True)
class Scenario:
    summary: str
    arrange: Callable[[World, str], object]
    """Publishes the image that it is given, and scripts what goes wrong."""
    image: str = NEW_IMAGE
    config: Mapping[str, Any] = field(default_factory=dict)
    """Settings that the story needs, over the repository's own."""
    sample: str = "inferencex"
    family: str = FAMILY


def grow_changelog(world: World, entries: int = 4) -> None:
    """Land other people's changelog entries, which conflict with every open one."""
    path = changelog_path(world.settings, world.workflows.layout(world.pulls.main))
    for _ in range(entries if path else 0):
        entry = f'\n- config-keys:\n    - other\n  description:\n    - "{world.pulls.main}"\n'
        world.pulls.push(MAIN, {str(path): (world.read(str(path)) + entry).encode()}, "Other work")


def conflict_then_twins(world: World) -> None:
    """The default branch moves just as the sweep label is added, and that event arrives late."""
    label = world.settings.sweep.label
    waiting: list[Pull] = []

    def interfere(action: str, pull: Pull, name: str | None) -> None:
        if action == "labeled" and name == label and not waiting:
            waiting.append(pull)
            grow_changelog(world)
        elif action == "synchronize" and pull in waiting:
            world.pulls.listeners.remove(interfere)
            world.clock.after(0.25, lambda: world.workflows.on_pull("labeled", pull, label))

    world.pulls.listeners.insert(0, interfere)


def unlucky(trial: Trial) -> bool:
    """Whether this is the sweep's middle point."""
    points = trial.family.points
    return trial.phase == "sweep" and trial.point.key == points[len(points) // 2].key


def flake(world: World, image: str) -> None:
    def fault(trial: Trial) -> Fault | None:
        hit = unlucky(trial) and not trial.is_eval and trial.attempt == 1
        return faults.DOWNLOAD_TIMEOUT if hit else None

    world.release(image, needs_dynamo="1.5.0.dev20260910" if image == NEW_IMAGE else None)
    conflict_then_twins(world)
    world.cluster.fault = fault
    world.cluster.run_minutes = lambda t: 208 if t.phase == "smoke" else 30 if t.is_eval else 75
    world.cluster.queue_minutes = lambda t: 1 if t.phase == "smoke" or unlucky(t) else 170


def repair(world: World, image: str) -> None:
    renamed = {"cuda-graph-max-bs": "cuda-graph-max-bs-decode"}
    world.release(image, renamed_flags=renamed, most_memory=0.87)


def incompatible(world: World, image: str) -> None:
    world.release(image, crashes=True)


def outage(world: World, image: str) -> None:
    world.release(image)
    world.cluster.fault = lambda trial: faults.DNS


def noisy(world: World, image: str) -> None:
    world.release(image)
    world.cluster.speed = lambda trial: 0.7 if unlucky(trial) and trial.attempt == 1 else 1


def drift(world: World, image: str) -> None:
    world.release(image)
    world.cluster.speed = lambda trial: 0.85


def regression(world: World, image: str) -> None:
    commits = [
        hashlib.sha1(f"{number}".encode()).hexdigest()
        for number in range(NIGHTLIES * COMMITS_A_DAY)
    ]
    release = Image.parse(image)
    for number in range(NIGHTLIES):
        built = world.clock.now - timedelta(days=5 + NIGHTLIES - number)
        contains = commits[: (number + 1) * COMMITS_A_DAY]
        speed = 0.8 if number >= FIRST_SLOW_NIGHTLY else 1
        nightly = release.with_tag(_nightly_tag(release, built, contains[-1]))
        world.catalogue.publish(str(nightly), Build(built, contains=contains, speed=speed))
    world.release(image, contains=commits, speed=0.8)


def _nightly_tag(release: Image, built: datetime, commit: str) -> str:
    """Name a nightly as SGLang does: `v0.5.19-cu130` has nightlies marked `cu13`."""
    cuda = re.search(r"-cu\d\d", release.tag)
    return f"nightly-dev{cuda[0] if cuda else ''}-{built:%Y%m%d}-{commit[:8]}"


SCENARIOS = {
    "flake": Scenario("A good bump meets a conflict, twin runs, a flake and a time limit.", flake),
    "repair": Scenario("Preflight renames a flag, and one repair cures a lack of memory.", repair),
    "incompatible": Scenario("The new image crashes whatever the recipe says.", incompatible),
    "outage": Scenario("Every attempt fails on the network.", outage),
    "noisy": Scenario("One point is slow once.", noisy),
    "drift": Scenario(
        "The cluster has become slower since the baseline was measured.",
        drift,
        config={"experiments": {"control": True}},
    ),
    "regression": Scenario(
        f"One of {NIGHTLIES} nightlies between two releases made the engine slower.",
        regression,
        config={"experiments": {"control": True, "bisect": True}},
    ),
    "build": Scenario(
        "The pin is a Dockerfile's base image, so the repository's own image is built first.",
        World.release,
        sample="build",
        family="server/Dockerfile",
    ),
    "checks": Scenario(
        "The repository has only pass-or-fail checks on pull requests.",
        World.release,
        sample="checks",
        family="lynx-chat",
    ),
}
