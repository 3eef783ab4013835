"""Tables for the decisions that end a bump or spend GPUs. They need no sandbox."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from klaud.bot import actions as do
from klaud.bot.pipeline import ADOPTED, OWN, completed, next_action
from klaud.bot.policy import blame, checks, cleanup, errors, follow, interrupts, room
from klaud.bot.stages import (
    adopted,
    benchmark,
    bisect,
    branch,
    build,
    pinning,
    ready,
    repair,
    split,
    verify,
)
from klaud.config.load import parse_settings
from klaud.errors import ServiceError
from klaud.evidence.probes import judge
from klaud.evidence.snapshot import Snapshot
from klaud.github.actions import Check, Job, Run
from klaud.github.errors import CannotRerun, NeedsWorkflowsPermission
from klaud.github.pulls import PullRequest
from klaud.images.details import TagState
from klaud.images.reference import Image
from klaud.messages import say
from klaud.recipes.family import Family, Point
from klaud.recipes.groups import combined
from klaud.records.attempt import Attempt, PassedJob, Repair, Rerun, RunRef
from klaud.records.bisection import Bisection
from klaud.records.bump import Bump, Wait
from klaud.records.stages import Stage
from klaud.records.state import State
from klaud.remedies.situation import FailedRun, NoRepair, Why
from klaud.results.comparison import Comparison
from klaud.triage.failure import Failure, RunTriage

START = datetime(2026, 9, 1, tzinfo=UTC)
NOW = START + timedelta(hours=10)
LONG_AGO = START - timedelta(days=30)
WHY = say("step.asked")
POINTS = tuple(Point(identity={"conc": str(n)}, label=f"c{n}", concurrency=n) for n in (4, 8))
FAMILY = Family(name="wren", file="f.yml", image="example/e:v1", engine="vllm", points=POINTS)
PULL = PullRequest(
    number=7, node_id="", url="", author="klaud", title="", is_open=True, merged=False,
    draft=True, mergeable=True, branch="b", base="main", head="abc", from_fork=False,
    labels=frozenset(), updated_at=START,
)  # fmt: skip
RED = Run(
    id=1, attempt=1, workflow="smoke.yml", title="", event="workflow_dispatch", branch="b",
    head="abc", completed=True, conclusion="failure", url="", created_at=START, updated_at=START,
)  # fmt: skip
GREEN = RED.but(conclusion="success")


def bump(purpose="smoke", **attempt):
    selected = Bump.select(FAMILY, Image.parse("example/e:v2"), "klaud/", START)
    opened = selected.but(pr=7, commits=("abc",), pushed="abc", base="base", definition="one")
    launched = {"launched_at": START, "head": "abc", "run": RunRef(id=1, attempt=1, url="")}
    stage = Stage.SWEEP if purpose == "sweep" else Stage(purpose)
    return opened.entering(stage, START).attempting(Attempt(purpose=purpose, **launched | attempt))


def seen(config="", **changes):
    settings = parse_settings(f"layout: inferencex\n{config}")
    return replace(Snapshot(NOW, settings, "base", FAMILY, pull=PULL, run=RED), **changes)


def job(number, name="c4", runner="gpu_1", conclusion="failure", status="completed"):
    began = START + timedelta(hours=number)
    return Job(
        id=number, attempt=1, name=name, status=status, conclusion=conclusion, failed_step=None,
        runner=runner, url="", started_at=began, completed_at=began + timedelta(minutes=30),
    )  # fmt: skip


def failure(number, verdict="code", name="c4", runner="gpu_1", **more):
    known = {"retry": verdict != "code", "category": "x", "signature": "same", "job_id": number}
    return Failure(job=name, verdict=verdict, runner=runner, **known | more)


def failed(*now, before=(), kind="confirm", **attempt):
    reruns = tuple(Rerun(at=START, failures=(one,), kind=kind) for one in before)
    return bump(triage=RunTriage(failures=now), reruns=reruns, **attempt)


def repaired(before, now):
    first = failed(before, established=("same",), state="failed")
    repair = Repair(remedy="x", reason=WHY, edits=(), signature="same")
    return first.attempting(failed(now, repair=repair).attempt)


def waited(record, awaits):
    return record.but(wait=Wait(awaits=awaits, reason=WHY, since=LONG_AGO, deadline=LONG_AGO))


def what(action):
    """One word for an action: an outcome, a wait, a kind of run, or the action's type."""
    if isinstance(action, do.Rerun):
        return action.kind
    if isinstance(action, do.Waiting):
        return f"awaits {action.record.wait.awaits}"
    record = action.record if isinstance(action, do.Note) else None
    if record and record.ending:
        return f"{record.outcome}{' blamed' * record.ending.blamed}"
    if record and record.experimenting:
        return record.current.purpose
    if record and record.attempt.state == "failed":
        return "blamed" if record.attempt.blamed else "uncleared"
    return action and type(action).__name__


FIRM = {"confidence": "firm"}
TWICE = failed(failure(3), before=[failure(1)])
OUTAGE = failed(
    failure(3, "infra"), before=[failure(1, "infra"), failure(2, "infra")], kind="retry"
)
BETWEEN = PassedJob(url="", runner="gpu_1", began=START + timedelta(hours=2))
AFTER = BETWEEN.but(began=NOW)
ALIKE = Attempt(purpose="control", about=1, state="failed", triage=TWICE.attempt.triage)
NO_CONTROL = "experiments: {control: false}"
BLAME = {
    "one firm failure": (failed(failure(1, **FIRM)), "", [], "confirm"),
    "one that the commit explains": (failed(failure(1), explained=("same",)), "", [], "blamed"),
    "firm on two runners": (
        failed(failure(1, **FIRM), failure(2, name="c8", runner="gpu_2", **FIRM)),
        "",
        [],
        "blamed",
    ),
    "firm twice on one runner": (
        failed(failure(1, **FIRM), failure(2, name="c8", **FIRM)),
        "",
        [],
        "confirm",
    ),
    "firm in a job and its rerun": (
        failed(failure(3, **FIRM), before=[failure(1)]),
        "",
        [],
        "blamed",
    ),
    "bare exit codes on two points": (
        failed(failure(1, "unknown", bare=True), failure(2, "unknown", "c8", "gpu_2", bare=True)),
        "",
        [],
        "confirm",
    ),
    "tentative twice": (TWICE, "", [], "control"),
    "tentative twice, controls off": (TWICE, NO_CONTROL, [], "confirm-later"),
    "another job passed in between": (TWICE, "", [BETWEEN], "blamed"),
    "it passed on another runner": (TWICE, "", [BETWEEN.but(runner="gpu_2")], "control"),
    "it passed only afterwards": (TWICE, "", [AFTER], "confirm"),
    "others pass, but the old image fails alike": (
        failed(failure(3), before=[failure(1)], kind="confirm-later").but(experiments=(ALIKE,)),
        "",
        [BETWEEN],
        "inconclusive",
    ),
    "a repair did not cure it": (repaired(failure(1), failure(3, **FIRM)), "", [], "blamed"),
    "after a repair, a bare exit code on another point": (
        repaired(failure(1, "unknown", bare=True), failure(3, "unknown", "c8", bare=True)),
        "",
        [],
        "confirm",
    ),
    "still failing hours later": (
        failed(failure(3), before=[failure(1)], kind="confirm-later"),
        NO_CONTROL,
        [],
        "uncleared",
    ),
    "the default branch fails alike": (
        failed(failure(3, already_failing="url"), before=[failure(1)]),
        "",
        [],
        "uncleared",
    ),
    "no budget to confirm": (
        failed(failure(1)),
        "experiments: {node-hours: 0}",
        [],
        "infra-failed",
    ),
    "infrastructure once": (failed(failure(1, "infra")), "", [], "retry"),
    "infrastructure to the end": (OUTAGE, NO_CONTROL, [], "infra-failed"),
    "while others pass, the first time": (OUTAGE, NO_CONTROL, [BETWEEN], "infra-failed"),
    "while the old image passes": (OUTAGE, "", [BETWEEN.but(is_control=True)], "blamed"),
    "only operators can help": (
        failed(failure(1, "infra", retry=False)),
        NO_CONTROL,
        [],
        "blocked",
    ),
}


def test_a_failure_that_a_rerun_cured_in_another_workflow_is_no_repeat():
    record = failed(failure(3, name="c8", **FIRM), before=[failure(1, **FIRM)])

    assert not blame.established(record, seen(other_jobs=(job(2, conclusion="success"),)))


@pytest.mark.parametrize(("record", "config", "passed", "expected"), BLAME.values(), ids=BLAME)
def test_what_failures_prove(record, config, passed, expected):
    now = seen(config, all_jobs=(job(1), job(2), job(3)))

    action = blame.established(record, now)

    assert what(action or blame.after_failure(record, now, RED, blame.Cluster(passed))) == expected


INTERRUPTS = {
    "nothing": ({}, None),
    "merged": ({"pull": PULL.but(merged=True, is_open=False)}, "merged"),
    "closed": ({"pull": PULL.but(is_open=False)}, "closed-by-maintainer"),
    "handoff label": ({"pull": PULL.but(labels={"klaud-handoff"})}, "handed-off"),
    "someone pushed": ({"pull": PULL.but(head="theirs")}, "handed-off"),
    "the pin moved": ({"family": None}, "superseded"),
    "the family changed mid-run": (
        {"definition": "two", "runs": (RED.but(completed=False),)},
        "Cancel",
    ),
}


@pytest.mark.parametrize(("news", "expected"), INTERRUPTS.values(), ids=INTERRUPTS)
def test_what_people_did_comes_first(news, expected):
    assert what(interrupts.interrupt(bump(), seen(**news))) == expected


@pytest.mark.parametrize(
    ("news", "expected"),
    [
        ({}, None),
        ({"labels": frozenset()}, "handed-off"),
        ({"head": "theirs"}, "superseded"),
        ({"is_open": False}, "closed-by-maintainer"),
    ],
)
def test_an_adopted_pull_request_is_its_author_s(news, expected):
    pull = PULL.but(labels=frozenset({"klaud"})).but(**news)

    assert what(adopted.interrupt(bump().steered(adopted=True), seen(pull=pull))) == expected


GOING = RED.but(completed=False, conclusion=None)
QUEUED = (job(1, status="queued", conclusion=None),)
PREEMPTED = RunTriage(cancelled_by="preemption")
RUNS = {
    "green": (bump(), GREEN, (), None),
    "queued": (bump(), GOING, QUEUED, "awaits runner"),
    "queued for too long": (waited(bump(), "runner"), GOING, QUEUED, "no-capacity"),
    "running for too long": (waited(bump(), "run"), GOING, (), "infra-failed"),
    "dropped from the queue": (
        failed(failure(1, "infra", category="no-capacity")),
        RED,
        (),
        "resume",
    ),
    "pre-empted": (bump(triage=PREEMPTED), RED, (), "resume"),
    "pre-empted too often": (
        failed(before=[failure(1)] * 10, kind="resume").with_attempt(triage=PREEMPTED),
        RED,
        (),
        "no-capacity",
    ),
    "red with no failed job": (waited(bump(), "github"), RED, (), "blocked"),
}


@pytest.mark.parametrize(("record", "run", "jobs", "expected"), RUNS.values(), ids=RUNS)
def test_every_wait_for_a_run_ends(record, run, jobs, expected):
    assert what(follow.see_through(record, seen(run=run, all_jobs=jobs), run)) == expected


@pytest.mark.parametrize(
    ("blamed", "why", "expected"),
    [
        (True, Why.NO_REMEDY, "incompatible blamed"),
        (True, Why.BUDGET_SPENT, "repairs-exhausted blamed"),
        (False, Why.BUDGET_SPENT, "repairs-exhausted"),
        (False, Why.NO_REMEDY, "inconclusive"),
        (False, Why.ONLY_MODEL_BLAMES_IMAGE, "inconclusive"),
        (False, Why.MODEL_BLAMES_INFRA, "infra-failed"),
        (True, Why.BASE_CHANGED, "superseded"),
        (True, Why.SOURCE_DOWN, "blocked"),
    ],
)
def test_how_a_bump_ends_with_no_repair(blamed, why, expected):
    record = failed(failure(1), established=("same",), blamed=blamed)

    assert what(repair.decide(NoRepair(record, why), FailedRun(()), NOW, NOW)) == expected


def swept(**comparison):
    return bump("sweep", comparison=Comparison(**comparison))


def check(conclusion):
    return Check(name="farm", completed=conclusion is not None, conclusion=conclusion, url="")


CHECKS = "sweep: {trigger: checks}\n"


def by_checks(*conclusions, config=""):
    now = seen(CHECKS + config, run=None, checks=tuple(map(check, conclusions)))
    return checks.without_run(bump("sweep"), now)


SLOWER = swept(regressions=(WHY,), confirmed=True)
LOST = swept(gaps=(WHY,), shortfall="lost")
EVAL_JOB = seen(all_jobs=(job(1, "eval c8", conclusion="success"),))
SWEEP_AGAIN = SLOWER.attempting(Attempt(purpose="sweep"))
AUTHORS = GOING.but(event="pull_request")
DOWN, REFUSED = ServiceError("down"), CannotRerun(403, "no")
NO_RIGHT = NeedsWorkflowsPermission(403, "no")
OTHERS = {
    "the tag is gone at first": (lambda: pinning.decide(bump(), seen(), None, None), "blocked"),
    "the tag moved": (lambda: room.image_changed(bump(), seen(), TagState.MOVED), "blocked"),
    "no capacity yet": (
        lambda: room.held_by_capacity(bump(), seen(), State(), WHY),
        "awaits capacity",
    ),
    "no capacity for days": (
        lambda: room.held_by_capacity(waited(bump(), "capacity"), seen(), State(), WHY),
        "no-capacity",
    ),
    "a new sweep by checks needs a new commit": (
        lambda: follow.start(SWEEP_AGAIN, seen(CHECKS), PULL),
        "Derive",
    ),
    "the branch was deleted": (lambda: branch.push(bump(), seen(), None), "closed-by-maintainer"),
    "the branch is a person's": (lambda: branch.push(bump(), seen(), "theirs"), "handed-off"),
    "no run appears": (
        lambda: follow.start(waited(bump(), "github"), seen(run=None), PULL),
        "blocked",
    ),
    "a person cancelled": (
        lambda: follow.stopped_by_someone(
            bump(triage=RunTriage(cancelled_by="person")), seen(), RED
        ),
        "handed-off",
    ),
    "an outage closes no pull request": (lambda: errors.after_outage(bump(), seen(), DOWN), None),
    "a long outage before there is one": (
        lambda: errors.after_outage(waited(bump().but(commits=()), "service"), seen(), DOWN),
        "blocked",
    ),
    "reruns stay refused": (
        lambda: errors.after_refusal(
            do.Rerun(WHY, "retry"), waited(bump(), "github"), seen(), REFUSED
        ),
        "blocked",
    ),
    "no Workflows permission": (
        lambda: errors.after_refusal(do.Push(WHY, None), bump(), seen(), NO_RIGHT),
        "blocked",
    ),
    "a build names no digest": (lambda: build.conclude(bump("build"), seen(), GREEN), "blocked"),
    "results of another image": (
        lambda: benchmark.conclude(swept(gaps=(WHY,), shortfall="wrong"), seen(), GREEN),
        "inconclusive",
    ),
    "a lost upload": (lambda: benchmark.conclude(LOST, EVAL_JOB, GREEN), "retry"),
    "a lost upload that no job makes": (
        lambda: benchmark.conclude(LOST, seen(), GREEN),
        "infra-failed",
    ),
    "slower": (lambda: verify.decide(SLOWER, seen()), "regressed blamed"),
    "slower, but accepted": (
        lambda: verify.decide(SLOWER.steered(accepted_by="x"), seen()),
        "Advance",
    ),
    "sound": (lambda: ready.validate(swept(), seen()), "validated"),
    "outside checks pass": (lambda: by_checks("success", "skipped"), "Advance"),
    "one is pending": (lambda: by_checks("success", None), "awaits run"),
    "one fails": (lambda: by_checks("success", "failure"), "inconclusive"),
    "they pass, but the config expects results": (
        lambda: by_checks("success", config="results: {artifacts: bench}"),
        None,
    ),
    "klaud cancels the checks of its own pull request": (
        lambda: cleanup.stop_work(bump("sweep"), seen(CHECKS, runs=(AUTHORS,))),
        "Cancel",
    ),
    "but not an author's": (
        lambda: cleanup.stop_work(
            bump("sweep").steered(adopted=True), seen(CHECKS, runs=(AUTHORS,), run=None)
        ),
        None,
    ),
    "a build's digest is listed late": (
        lambda: build.conclude(bump("build"), seen(), GREEN.but(updated_at=NOW)),
        "awaits results",
    ),
    "all were skipped": (lambda: by_checks("skipped"), None),
}


@pytest.mark.parametrize(("decide", "expected"), OTHERS.values(), ids=OTHERS)
def test_the_other_endings(decide, expected):
    assert what(decide()) == expected


CONTROLLING = SLOWER.but(experiments=(Attempt(purpose="control"),))
CANCELLED = CONTROLLING.with_current(triage=RunTriage(cancelled_by="person"))
GIVEN_UP = {
    "a person cancels it": lambda: follow.stopped_by_someone(CANCELLED, seen(), RED),
    "GitHub keeps refusing its dispatch": lambda: errors.after_refusal(
        do.Dispatch(WHY), waited(CONTROLLING, "github"), seen(), REFUSED
    ),
    "or its branch": lambda: errors.after_refusal(
        do.CreateScratch(WHY, "b"), waited(CONTROLLING, "github"), seen(), REFUSED
    ),
}


@pytest.mark.parametrize("decide", GIVEN_UP.values(), ids=GIVEN_UP)
def test_an_experiment_that_cannot_finish_is_given_up_and_the_bump_goes_on(decide):
    record = completed(decide(), CONTROLLING, seen()).record

    assert not record.ending
    assert record.current.evidence


async def test_a_crash_that_is_resumed_after_its_bisection_does_not_go_on_to_the_verdict():
    resumed = failed(failure(1), state="failed").entering(Stage.BISECT, START)

    assert (await bisect.step(None, resumed, seen())).record.stage == Stage.SMOKE


def test_a_bump_that_started_over_can_be_bisected_again():
    again = SLOWER.entering(Stage.BISECT, START).entering(Stage.SWEEP, START).steered(bisect=True)
    ending = do.end(again, "incompatible", WHY, NOW, blamed=True)

    assert bisect.first(ending, again, seen()).record.stage == Stage.BISECT


@pytest.mark.parametrize(("accepted_by", "is_kept"), [(None, False), ("x", True)])
def test_a_sweep_that_passes_refutes_an_earlier_bisection(accepted_by, is_kept):
    record = swept().but(bisection=Bisection(images=(), point="")).steered(accepted_by=accepted_by)

    assert bool(ready.validate(record, seen()).record.bisection) == is_kept


async def test_a_group_does_not_split_off_a_member_that_has_already_left():
    members = [FAMILY, FAMILY.but(name="lark")]
    record = swept(members={"gone": Comparison(gaps=(WHY,))}).but(family=combined(members))
    context = SimpleNamespace(base=SimpleNamespace(families={one.name: one for one in members}))
    ending = do.end(record, "no-capacity", WHY, NOW)

    assert what(await split.instead_of_ending(context, ending, record, seen())) == "no-capacity"


async def test_an_attempt_with_no_established_failure_is_judged_again_and_not_repaired():
    resumed = LOST.with_attempt(state="failed", examined=seen(run=GREEN).run_state)
    journal = SimpleNamespace(context=None, record=resumed)

    assert what(await next_action(journal, seen(run=GREEN))) == "infra-failed"


def probe(state, *failures):
    return Attempt(purpose="probe", state=state, triage=RunTriage(failures=failures))


@pytest.mark.parametrize(
    ("probes", "expected"),
    [
        ([], None),
        ([probe("passed")], "good"),
        ([probe("failed", failure(1, **FIRM))], "bad"),
        ([probe("failed", failure(1))], None),
        ([probe("failed", failure(1)), probe("passed")], "good"),
        ([probe("failed", failure(1)), probe("failed", failure(2))], "bad"),
        ([probe("failed", failure(1, signature="other"))] * 2, "skipped"),
    ],
)
def test_a_probe_for_a_crash_is_judged_like_any_failure(probes, expected):
    search = Bisection(images=(), point=POINTS[0].key, signatures=("same",))

    assert judge(bump(), search, probes, seen().settings) == expected


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", "smoke full-sweep"),
        ("smoke: {enabled: false}", "full-sweep"),
        (
            "build: {workflow: b.yml}\nchangelog: {file: c, entry: e}",
            "build smoke changelog full-sweep",
        ),
    ],
)
def test_the_config_decides_which_stages_follow_the_opening(config, expected):
    record, stages = bump().entering(Stage.OPENED, START), []

    while record.stage != Stage.VERIFIED:
        record = completed(do.Advance(WHY, record), record, seen(config)).record
        stages.append(record.stage)

    assert stages[:-1] == expected.split()


def test_every_stage_is_in_the_pipeline_and_an_adopted_one_only_lacks_the_planning_of_edits():
    own, theirs = ({step.stage for step in one.steps} for one in (OWN, ADOPTED))

    assert (own, own - theirs) == (set(Stage), {Stage.PREFLIGHT, Stage.CHECKED})
