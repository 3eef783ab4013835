"""What goes wrong in each story. Everything else follows from the commit under test."""

from collections.abc import Callable
from dataclasses import dataclass

from klaud.recipes.changelog import changelog_path
from klaud.sandbox import faults
from klaud.sandbox.benchmarks import Trial
from klaud.sandbox.engine import Fault
from klaud.sandbox.pulls import MAIN, Pull
from klaud.sandbox.world import World

FAMILY = "heron-fp4-gb200-dynamo-sglang-agentic"
NEW_IMAGE = "lmsysorg/sglang:v0.5.19-cu130"


@dataclass(frozen=True)
class Scenario:
    summary: str
    arrange: Callable[[World, str], object]
    """Given the image to publish."""
    image: str = NEW_IMAGE


def grow_changelog(world: World, entries: int = 4) -> None:
    """Other people's work lands, which puts every open entry in conflict."""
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


def flake(world: World, image: str) -> None:
    def unlucky(trial: Trial) -> bool:
        points = trial.family.points
        return trial.phase == "sweep" and trial.point.key == points[len(points) // 2].key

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


SCENARIOS = {
    "flake": Scenario("A good bump meets a conflict, twin runs, a flake and a time limit.", flake),
    "repair": Scenario("Preflight renames a flag, and one repair cures a lack of memory.", repair),
    "incompatible": Scenario("The new image crashes whatever the recipe says.", incompatible),
    "outage": Scenario("Every attempt fails on the network.", outage),
}
