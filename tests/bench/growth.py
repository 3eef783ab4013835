"""Ten times the input. Each is also run on next to nothing, to show what is fixed cost."""

from dataclasses import replace
from functools import partial

from klaud.records.stages import Outcome, Stage
from klaud.records.state import BRANCH, LEDGER
from klaud.sandbox import red_run
from klaud.state.encoding import encode
from tests.bench import logs
from tests.bench.commands import plan_cost, triage_cost
from tests.bench.fleet import FAMILIES, fleet_of, staged_fleet, write_checkout
from tests.bench.measure import Figure, medians
from tests.bench.passes import RUN_MINUTES, one_pass, quiet, run_klaud, settle
from tests.story import staged

# Below this many CPU-seconds above the fixed cost, a ratio would be mostly noise.
NOISE = 0.15


def grown(name, costs):
    least, small, large = costs
    time, memory = large.cpu / small.cpu, large.megabytes / small.megabytes
    own = small.cpu - least.cpu
    net = f", {(large.cpu - least.cpu) / own:.0f}× net" if own > NOISE else ""
    return Figure(
        name,
        f"time {time:.1f}× ({small.cpu:.2f} → {large.cpu:.2f} CPU-s{net}), "
        f"memory {memory:.1f}× ({small.megabytes:.0f} → {large.megabytes:.0f} MB)",
    )


async def families(folder):
    sizes = (2, FAMILIES, 10 * FAMILIES)
    what = f"{sizes[1]} → {sizes[2]:,} families"
    for size in sizes:
        write_checkout(folder / str(size), size)
    plans = await medians(*(partial(plan_cost, folder / str(size)) for size in sizes))
    yield grown(f"{what}: `plan --tags`", plans)
    opening, waiting = [], []
    for size in sizes:
        async with staged_fleet(fleet_of(size), 1) as story:
            story.world.cluster.run_minutes = lambda trial: RUN_MINUTES
            opening.append((await one_pass(story.world))[0])
            assert len(story.world.pulls.all) == 1
            await story.tick(10)
            waiting.append((await one_pass(story.world))[0])
    yield grown(f"{what}: the pass that opens a bump", opening)
    yield grown(f"{what}: a pass with no news", waiting)


async def jobs(folder):
    costs = []
    for size in (16, 256, 2560):
        tasks = [
            red_run.task(f"test ({number})", None if number % 16 else red_run.failing_tests)
            for number in range(size)
        ]
        async with staged() as story:
            world = story.world
            run = red_run.run_checks(world, red_run.contribute(world), tasks)
            cost, _ = await run_klaud(world, "triage", "--run", run.id, "--comment")
        verdicts = [failure["verdict"] for failure in cost.json["failures"]]
        assert verdicts == ["code"] * (size // 16), verdicts
        costs.append(cost)
    yield grown("256 → 2,560 jobs, one in 16 red: `triage --run --comment`", costs)


async def points(folder):
    """A single-node family, which has a job for each point."""
    single = next(one for one in fleet_of(FAMILIES) if one.line.engine == "vllm")
    waiting, validating, requests = [], [], []
    for size in (2, 128, 1280):
        family = replace(single, concurrencies=tuple(range(1, size + 1)))
        async with staged_fleet([family], 1) as story:
            await settle(story, Stage.SMOKE)
            await settle(story, Stage.SWEEP)
            # The other jobs are listed only once the sweep's canary has passed.
            await settle(story, Stage.SWEEP)
            assert len(story.gpu_runs[-1].gpu_jobs) >= size
            cost, calls = await one_pass(story.world)
            waiting.append(cost)
            if size > 2:
                yield quiet(f"1 open in a sweep of {size:,} points", cost, calls)
            story.world.clock.advance(RUN_MINUTES)
            cost, calls = await one_pass(story.world)
            validating.append(cost)
            requests.append(len(calls))
            assert story.score == ("validated", 0, 0), story.record.ending or story.record.wait
    what = "128 → 1,280 points"
    yield grown(f"{what}: a pass with no news", waiting)
    yield grown(f"{what}: the pass that validates", validating)
    yield Figure(
        f"{what}: its requests",
        f"{requests[2] / requests[1]:.1f}× ({requests[1]} → {requests[2]:,})",
    )


async def log_size(folder):
    sizes = (0, 50, 500)
    for size in sizes:
        logs.write_job(folder / str(size), size, harmless=0.01)
    costs = await medians(*(partial(triage_cost, folder / str(size)) for size in sizes))
    yield grown("50 → 500 MB log, 1% false alarms: `triage`", costs)


async def ended_records(folder):
    costs, requests = [], []
    async with staged_fleet(fleet_of(FAMILIES), 1) as story:
        await story.until(lambda: any(record.ending for record in story.records), every=70)
        model = next(record for record in story.records if record.ending)
        await settle(story, Stage.SMOKE)
        for numbers in (range(0), range(200), range(200, 2000)):
            add_history(story, model, numbers)
            await story.tick()
            cost, calls = await one_pass(story.world)
            costs.append(cost)
            requests.append(len(calls))
    what = "200 → 2,000 ended records"
    yield grown(f"{what}: a pass with no news", costs)
    yield Figure(f"{what}: its requests", f"{requests[1]} → {requests[2]}")


def add_history(story, model, numbers):
    """Copies of an ended bump. A maintainer closed one in ten, and such a hold never lapses."""
    world, ledger, files = story.world, story.ledger, {}
    families = list(world.families.values())
    for number in numbers:
        ending = model.ending.but(outcome=Outcome.MERGED if number % 10 else Outcome.CLOSED)
        record = model.but(
            id=f"earlier-{number}",
            family=families[number % len(families)],
            target=f"{model.image.repository}:v0.1.{number}",
            ending=ending,
        )
        ledger = ledger.closing(record, ending, world.settings.holds)
        files[f"archive/2026-08/{record.id}.json"] = encode(record)
    world.pulls.push(BRANCH, files | {LEDGER: encode(ledger)})
