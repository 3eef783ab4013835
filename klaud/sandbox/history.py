"""The sweep that the dashboard's rows came from, as GitHub still keeps it."""

import json
from datetime import UTC, datetime

from klaud.sandbox import numbers
from klaud.sandbox.pulls import MAIN
from klaud.sandbox.runs import Artifact, Run, zipped
from klaud.sandbox.world import World


def keep_published_run(world: World) -> None:
    """Add that run with its AgentX artifacts, which name the dataset that the dashboard omits."""
    if world.settings.baseline.source != "dashboard":
        return
    origin = next(iter(world.published(evals=False)), None)
    if not origin:
        return
    number = int(origin["run_url"].split("/")[-3])
    at = datetime.fromisoformat(origin["date"]).replace(tzinfo=UTC)
    workflow, head = world.settings.sweep.workflow, world.pulls.main
    run = Run(number, workflow, "Sweep", "push", MAIN, head, at, at, conclusion="success")
    world.runs.all[number] = run
    for order, family in enumerate(world.families.values(), 1):
        points = list(filter(numbers.is_agentic, family.points))
        if not points:
            continue
        rows = [
            numbers.result_row(point, family.image, numbers.numbers_for(point, new=False))
            for point in points
        ]
        name = f"bmk_agentic_{points[0].identity['model']}_{order}"
        artifact = Artifact(order, run, name, zipped({"rows.json": json.dumps(rows).encode()}), at)
        run.artifacts.append(artifact)
        world.runs.artifacts[artifact.id] = artifact
