"""The commands that need no server."""

import sys
from functools import partial

from tests.bench import fleet, logs, wheels
from tests.bench.measure import KLAUD, Figure, cost_of, medians

GREP = ("grep", "-aciE", "error|fail|fatal|timed out|killed|traceback")


async def start_up(folder):
    ours, typer, bare = await medians(
        partial(cost_of, KLAUD, "--help"),
        partial(cost_of, sys.executable, "-c", "import typer"),
        partial(cost_of, sys.executable, "-c", "pass"),
        rounds=11,
    )
    ratio = ours.seconds / typer.seconds
    yield Figure(
        "`klaud --help` beside a Python that only imports typer",
        f"{ratio:.1f}× ({ours.seconds * 1000:.0f} ms against {typer.seconds * 1000:.0f}; "
        f"bare Python {bare.seconds * 1000:.0f})",
    )


async def triage(folder):
    kinds = [("Clean 200 MB log", 0), ("200 MB log, half of it false alarms", 0.5)]
    for kind, harmless in kinds:
        log = logs.write_job(job := folder / str(harmless), 200, harmless)
        ours, grep = await medians(
            partial(triage_cost, job), partial(cost_of, *GREP, log, env={"LC_ALL": "C"}), rounds=11
        )
        ratio = ours.seconds / grep.seconds
        yield Figure(
            f"{kind}: time beside grep",
            f"{ratio:.1f}× ({ours.seconds:.2f} s against {grep.seconds:.2f})",
        )
        memory = ours.megabytes
        yield Figure(f"{kind}: peak memory", f"{memory:.0f} MB")
        log.unlink()


async def triage_cost(job):
    cost = await cost_of(KLAUD, "triage", "--json", job)
    [failure] = cost.json["failures"]
    assert failure["verdict"] == "code", failure
    assert any(logs.CAUSE in line["text"] for line in failure["evidence"]), failure
    return cost


async def plan(folder):
    fleet.write_checkout(folder, fleet.FAMILIES)
    [cost] = await medians(partial(plan_cost, folder), rounds=5)
    yield Figure(
        f"`plan --tags`, {fleet.FAMILIES} families",
        f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB",
    )


async def plan_cost(checkout):
    tags = checkout / "tags.json"
    cost = await cost_of(KLAUD, "plan", "--json", "--repo", checkout, "--tags", tags)
    assert all(family["target"] for family in cost.json["families"]), cost.output
    return cost


async def preflight(folder, given=()):
    for wheel in given or [wheels.write_large(folder)]:
        name = wheel.name.partition("-")[0]
        sources = wheels.write_smallest(folder, name), wheel.resolve()
        [cost] = await medians(
            partial(cost_of, KLAUD, "flags", "--json", name, *sources, "--", wheels.FLAG)
        )
        assert cost.json["findings"][0]["change"] == "unchanged", cost.output
        name = " ".join(wheel.stem.split("-")[:2])
        yield Figure(
            f"Surface of a wheel on disk: {name}, {wheel.stat().st_size / 1e6:.0f} MB",
            f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB",
        )
