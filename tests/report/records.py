"""Records of bumps, made without a sandbox."""

from datetime import UTC, datetime, timedelta

from klaud.bot.pipeline import OWN
from klaud.config.load import parse_settings
from klaud.images.reference import Image
from klaud.recipes.edits import SetPin
from klaud.recipes.family import Family
from klaud.records.attempt import Attempt, RunRef
from klaud.records.bump import Bump
from klaud.records.stages import Planned, Stage
from klaud.report import posts
from klaud.results.baseline import freeze
from klaud.results.inferencex import InferenceX
from klaud.triage.failure import Evidence, Failure
from tests.results.rows import HEAD, NEW, OLD, old, point, read

START = datetime(2026, 9, 11, tzinfo=UTC)
HOME = "https://github.example/example/benchmarks"


def configured(config=""):
    return parse_settings(f"preset: inferencex\n{config}")


def hours(count):
    return START + timedelta(hours=count)


def opened(name="wren-fp8", points=None, before=None):
    points = points or [point()]
    family = Family(name=name, file="bench.yaml", image=OLD, engine="vllm", points=tuple(points))
    before = (
        [old(date="2026-08-12", run_url=f"{HOME}/actions/runs/4")] if before is None else before
    )
    record = Bump.select(family, Image.parse(NEW), "klaud/bump-", START)
    skipped = (Stage.BUILD, Stage.BISECT)
    plan = [Planned(stage=s.stage, group=s.group) for s in OWN.steps if s.stage not in skipped]
    record = record.but(plan=tuple(plan))
    while record.stage != Stage.SMOKE:
        record = record.entering(plan[len(record.timeline)].stage, START)
    return record.but(
        id="wren-1",
        pr=7,
        pr_url=f"{HOME}/pull/7",
        edits=(SetPin(file="bench.yaml", path=(name, "image"), value=NEW),),
        files=("bench.yaml",),
        baseline=freeze(points, OLD, read(InferenceX(), before), InferenceX()),
    )


def attempt(phase="smoke", run=11, **fields):
    ref = RunRef(id=run, attempt=1, url=f"{HOME}/actions/runs/{run}")
    return Attempt(purpose=phase, head=HEAD, launched_at=START, run=ref, **fields)


def failure(job="bench c4", text="CUDA out of memory", verdict="code"):
    evidence = (Evidence(file="server.log", line=3, text=text),)
    return Failure(
        job=job, verdict=verdict, retry=True, category="oom", signature=job, evidence=evidence
    )


def thread(record, settings=None):
    settings = settings or configured()
    return [posts.body(record, settings), *posts.comments(record, settings).values()]
