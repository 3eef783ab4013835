"""`doctor` reads a past sweep, and names the setting for whatever it does not recognise."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from klaud.config.load import merged
from klaud.config.settings import Settings
from klaud.github.actions import Job, Run
from klaud.install.pastsweep import PastSweep
from klaud.messages import say
from klaud.recipes.family import Family, Point
from klaud.results.baseline import freeze
from klaud.results.collect import format_for
from klaud.results.measurements import Results, Upload
from tests.bot.test_groups import NAMES, NEW, begun, three_families
from tests.cli.process import klaud
from tests.install.findings import doctor, faults

BEGAN = datetime(2026, 9, 1, tzinfo=UTC)


def replayed(findings):
    return [one for one in findings if one.check in ("replay", "job", "jobs", "results")]


@pytest.fixture
async def swept(story):
    await story.until_ended()
    return story


async def test_a_sweep_is_listed_job_by_job_and_nothing_is_written(swept):
    world, run, writes = swept.world, swept.gpu_runs[-1], len(swept.writes)

    status, out, _ = await klaud(
        "doctor", "--json", "--run", str(run.id), cwd=world.checkout, env=world.environment()
    )

    checks = json.loads(out)["checks"]
    said = "\n".join(check["message"] for check in checks)
    assert (status, {check["status"] for check in checks}) == (0, {"ok"})
    for job in run.gpu_jobs:
        assert f'"{job.task.name}": ' in said
    for point in swept.record.family.points:
        assert f"of {swept.family}; {point.label}; " in said
    assert f"used {swept.record.attempt.node_hours:.1f} node-hours" in said
    assert "has numbers for 3 of 3 points" in said
    assert len(swept.writes) == writes


async def test_plain_doctor_replays_the_newest_green_sweep_and_names_a_wrong_pattern(swept):
    world = swept.world
    found = replayed(await doctor(world))
    assert faults(found) == []
    assert found[0].message.args["run"] == swept.gpu_runs[-1].id

    released = world.settings.jobs.model_copy(update={"benchmark": r"\bp\d+ \|"})
    found = replayed(await doctor(world, world.settings.model_copy(update={"jobs": released})))

    assert faults(found) == ["fail no-gpu-job"]
    assert "p5.250 |" in str(found[1].message)
    assert "`jobs.benchmark`" in str(found[1].fix)


async def test_a_repository_described_in_config_is_replayed_too(stage):
    story = await stage(sample="generic")
    story.family = "otter-chat"
    await story.until_ended()

    found = await doctor(story.world, run=story.gpu_runs[-1].id)

    assert faults(found) == []
    assert "doctor.baseline-matches" in [one.message.key for one in found]


@pytest.mark.parametrize("scenario", ["checks", "build"])
async def test_a_repository_with_only_checks_or_with_a_build_passes_doctor(stage, scenario):
    story = await stage(scenario)
    await story.until_ended()

    found = await doctor(story.world)

    assert [fault for fault in faults(found) if fault.startswith("fail")] == []
    assert faults(replayed(found)) == []


async def test_a_sweep_of_a_group_is_replayed_for_each_member(stage):
    story = await stage(files=three_families(), config={"groups": {"same-move": True}})
    story.world.release(NEW)
    await begun(story)
    await story.until_ended()

    found = await doctor(story.world, run=story.gpu_runs[-1].id)

    assert faults(found) == []
    assert {one.message.args["family"] for one in found if one.check == "baseline"} == set(NAMES)


async def test_a_run_that_is_absent_or_still_going_is_not_replayed(story):
    world, run = story.world, await story.until_running("smoke")

    status, _, err = await klaud(
        "doctor", "--run", "7", cwd=world.checkout, env=world.environment()
    )

    assert (status, "has no run 7" in err) == (2, True)
    assert faults(await doctor(world, run=run.id)) == ["warn run-unfinished"]


CONFIG = {
    "jobs": {"benchmark": "^(bench|eval)"},
    "results": {
        "artifacts": "^result",
        "point": {"conc": "users"},
        "metrics": {"speed": {"field": "speed", "better": "higher"}},
        "evals": {"score": "score"},
    },
}
IMAGE = "example/engine:v1"
POINTS = tuple(
    Point(identity={"conc": str(n)}, label=f"c{n}", concurrency=n, nodes=2) for n in (4, 8)
)
CHAT = Family(name="chat", file="a.yml", image=IMAGE, engine="", points=POINTS)
ROWS = [{"users": n, "speed": 10, "image": IMAGE} for n in (4, 8)]


def job(name, runner="gpu_01", minutes=30, attempt=1):
    began = BEGAN + timedelta(hours=attempt)
    return Job(
        id=1,
        attempt=attempt,
        name=name,
        status="completed",
        conclusion="success",
        failed_step=None,
        runner=runner,
        labels=(runner.partition("_")[0],),
        url="",
        started_at=began,
        completed_at=began + timedelta(minutes=minutes),
    )


JOBS = [job("setup", "GitHub Actions 7"), job("bench c4"), job("bench c8")]


def sweep_of(jobs=JOBS, rows=ROWS, families=(CHAT,), **config):
    settings = Settings.model_validate(merged(CONFIG, config))
    form, results = format_for(settings, None, POINTS), Results()
    form.add({"rows.json": rows}, Upload(), results)
    times = {"created_at": BEGAN, "updated_at": BEGAN}
    facts = dict.fromkeys(["workflow", "title", "event", "branch", "head", "url"], "")
    run = Run(id=1, attempt=1, completed=True, conclusion="success", **times, **facts)
    return PastSweep(run, jobs, ["logs"], results, form, families, True, settings)


def findings_of(sweep):
    found = [*sweep.list_jobs(), *sweep.check_jobs(), *sweep.check_results()]
    for family in sweep.measured:
        found += sweep.check_family(family, sweep.form, sweep.results, None)
    return found


@pytest.mark.parametrize(
    ("changed", "fault", "setting"),
    [
        ({"jobs": [job("load c4"), job("load c8")]}, "fail no-gpu-job", "jobs.benchmark"),
        ({"jobs": [*JOBS, job("soak")]}, "fail missed-jobs", "jobs.benchmark"),
        ({"jobs": [*JOBS, job("compile", "cpu_01")]}, "warn long-jobs", "jobs.benchmark"),
        ({"jobs": [*JOBS, job("bench", "GitHub Actions 2")]}, "warn hosted-jobs", "jobs.benchmark"),
        ({"jobs": [job("bench (4)"), job("bench (8)")]}, "fail jobs-without-points", "concurrency"),
        ({"jobs": [*JOBS, job("bench c99")]}, "fail jobs-without-points", "jobs.concurrency"),
        ({"jobs": [*JOBS, job("eval c8")]}, "fail no-scores", "results.evals"),
        ({"rows": [*ROWS, {"users": 8, "score": 0.9}]}, "fail no-eval-job", "jobs.evals"),
        ({"rows": []}, "fail no-results", "results.artifacts"),
        ({"rows": [{"conc": 4}]}, "fail unread-results", "`results`"),
        ({"rows": ROWS[:1]}, "fail jobs-without-results", "results.point"),
        ({"rows": [*ROWS, ROWS[0] | {"users": 5}]}, "fail stray-results", "results.point"),
        ({"rows": [r | {"image": "other:v2"} for r in ROWS]}, "fail refused-results", "image"),
        ({"rows": [r | {"speed": None} for r in ROWS]}, "fail refused-results", "results.metrics"),
    ],
)
def test_what_is_not_recognised_names_its_setting(changed, fault, setting):
    found = findings_of(sweep_of(**changed))

    assert faults(found) == [fault]
    assert setting in next(str(one.fix) for one in found if one.fix)


@pytest.mark.parametrize(
    "changed",
    [
        {},
        {"jobs": [job("bench")]},
        {"jobs": JOBS[:2], "rows": ROWS[:1]},
        {"jobs": [*JOBS, job("collect", minutes=1)]},
        {"rows": [r | {"image": "ours:1"} for r in ROWS], "build": {"workflow": "build.yml"}},
    ],
    ids=["plain", "one job for all points", "part of a family", "a short job", "a built image"],
)
def test_a_sweep_that_fits_has_no_fault(changed):
    assert faults(findings_of(sweep_of(**changed))) == []


def test_ordinary_checks_need_no_results_unless_the_config_describes_some():
    described = sweep_of(rows=[], sweep={"trigger": "checks"})
    plain = replace(described, settings=Settings.model_validate({"sweep": {"trigger": "checks"}}))

    assert faults(described.check_results()) == ["fail no-results"]
    assert faults(plain.check_results()) == []


def test_a_rerun_job_is_listed_once_with_the_hours_of_both_attempts():
    sweep = sweep_of([*JOBS, job("bench c8", attempt=2)])

    assert [str(one.message) for one in sweep.list_jobs()] == [
        '"bench c4": benchmark of chat; c4; 1.00 node-hours.',
        '"bench c8": benchmark of chat; c8; 2.00 node-hours.',
        "Taken to use no GPU: setup.",
    ]


def test_of_families_with_the_same_points_the_jobs_tell_which_ran():
    sweep = sweep_of(
        [job("bench code c4"), job("bench code c8")], families=[CHAT, CHAT.but(name="code")]
    )

    assert [family.name for family in sweep.measured] == ["code"]


def test_a_sweep_of_two_families_with_the_same_points_is_judged_for_each():
    names = ["chat", "code"]
    rows = [row | {"suite": name} for name in names for row in ROWS]
    jobs = [job(f"bench {name} c{n}") for name in names for n in (4, 8)]
    sweep = sweep_of(jobs, rows, [CHAT.but(name=n) for n in names], results={"family": "suite"})

    assert faults([*sweep.check_jobs(), *sweep.check_results()]) == []
    assert [family.name for family in sweep.measured] == names
    for family in sweep.measured:
        form, own = format_for(sweep.settings, family.name, POINTS), Results()
        form.add({"rows.json": rows}, Upload(), own)
        [found] = sweep.check_family(family, form, own, None)
        assert (found.status, found.message.args["points"]) == ("ok", 2)


@pytest.mark.parametrize(
    ("published", "expected"),
    [
        (ROWS[:1], []),
        ([], ["warn baseline-unmatched"]),
        ([ROWS[0] | {"users": "four"}], ["fail baseline-unmatched"]),
    ],
)
def test_a_baseline_whose_numbers_fit_no_point_fails(published, expected):
    sweep = sweep_of()
    baseline = freeze(POINTS, IMAGE, sweep_of(rows=published).results, sweep.form)

    assert faults(sweep.check_family(CHAT, sweep.form, sweep.results, baseline)) == expected


def test_expired_artifacts_are_no_fault_of_the_config():
    sweep = sweep_of(rows=[])
    sweep.results.report(say("results.expired", file="result"), "expired")

    assert faults(findings_of(sweep)) == ["warn results-expired"]
