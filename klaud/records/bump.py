"""The record of one bump, and the pure steps from one version of it to the next."""

import hashlib
import re
from datetime import datetime
from typing import Any, Self

from pydantic import model_validator

from klaud.engines.findings import Findings
from klaud.images.reference import Image
from klaud.messages import Message
from klaud.recipes.edits import Edit
from klaud.recipes.family import Family
from klaud.records.attempt import Attempt, Purpose, Repair, RunRef, Trial
from klaud.records.bisection import Bisection, Culprit
from klaud.records.notes import Note
from klaud.records.stages import Awaits, Outcome, Planned, Stage, Visit
from klaud.records.steering import Steering
from klaud.records.upstream import Upstream
from klaud.results.measurements import Baseline
from klaud.triage.failure import Failure, RunTriage
from klaud.values import Value

FORMAT = 2
NEED_ATTEMPT = (Stage.BUILD, Stage.SMOKE, Stage.SWEEP, Stage.VERIFIED, Stage.READY, Stage.BISECT)


class Wait(Value):
    awaits: Awaits = Awaits.PERSON
    reason: Message
    since: datetime
    deadline: datetime | None
    """None only while a maintainer has the next move."""


class Intent(Value):
    """An effect that is unsafe to repeat, stored before it is tried."""

    effect: str
    key: str = ""
    """Which comment, or which kind of rerun."""
    job: int | None = None
    """The one job that a rerun concerns."""
    at: datetime
    expires: datetime
    holder: str


class Ending(Value):
    outcome: Outcome
    cause: Message
    at: datetime
    failures: tuple[Failure, ...] = ()
    evidence: tuple[Message, ...] = ()
    """What the verdict rests on, and what is still unknown, in lines that a person can check."""
    blamed: bool = False
    """The evidence against the image repeated, or the commit itself explains it."""
    head_start: tuple[Note, ...] = ()
    """For the person who takes over."""
    keeps_pull: bool = False
    """A maintainer closed the pull request, so klaud does not close it again if it is reopened."""
    until: datetime | None = None
    """When klaud will offer the same image again, if it will by itself."""
    repeat: int = 0
    """How many earlier endings of the bump announced the same outcome."""
    announced: bool = False
    cleaned: bool = False

    @property
    def post_key(self) -> str:
        """Each verdict gets its own comment, since an edit notifies nobody."""
        return f"closing-{self.outcome}" + (f"-{self.repeat + 1}" if self.repeat else "")


class Post(Value):
    id: int
    fingerprint: str

    @classmethod
    def of(cls, post_id: int, text: str) -> "Post":
        return cls(id=post_id, fingerprint=hashlib.sha256(text.encode()).hexdigest()[:16])


class Bump(Value):
    format: int = FORMAT
    id: str
    family: Family
    """As it was when the bump began, so `family.image` is the old pin."""
    target: str
    digest: str | None = None
    plan: tuple[Planned, ...] = ()
    """The stages that apply to this bump, in order. One that the timeline lacks was skipped."""
    timeline: tuple[Visit, ...]
    definition: str | None = None
    """A fingerprint of the family on the default branch. The runs prove nothing for another."""
    edits: tuple[Edit, ...] = ()
    files: tuple[str, ...] = ()
    preflight: Findings | None = None
    upstream: Upstream | None = None
    taught: tuple[Repair, ...] = ()
    """Siblings' repairs that went into the first commit. They cost no budget."""
    notes: tuple[Note, ...] = ()
    """On the family's run-time patches and workarounds."""
    patched: dict[str, str] = {}
    """The engine's files that the family patches at run time, each with the place that does it."""
    baseline: Baseline | None = None

    branch: str
    commits: tuple[str, ...] = ()
    """Every commit that klaud made for the branch. Any other head is a person's."""
    base: str | None = None
    derived: int = 0
    """How many of the edits the last commit holds."""
    pushed: str | None = None
    pr: int | None = None
    pr_url: str | None = None
    triggered_at: datetime | None = None
    """When klaud last did something that may start a run. GitHub lists runs late."""

    attempts: tuple[Attempt, ...] = ()
    """Builds, smoke runs and sweeps."""
    experiments: tuple[Attempt, ...] = ()
    """Runs that settle a doubt: points measured again, controls and probes."""
    bisection: Bisection | None = None
    postponed: Ending | None = None
    """The ending that takes effect once the bisection is over."""
    splits: tuple[Message, ...] = ()
    """Each time that members were taken out of its group: which, and why."""
    caveats: tuple[Message, ...] = ()
    """What has cast doubt on the verdict since it was given."""
    cancelled: dict[int, datetime] = {}
    """When each run was last asked to stop."""
    abandoned: tuple[int, ...] = ()
    """Runs that GitHub would not cancel, and that klaud no longer waits for."""
    posts: dict[str, Post] = {}
    published: bool = False
    """The posts show this very record, so a pass with no news need not render them."""
    steering: Steering = Steering()
    intent: Intent | None = None
    wait: Wait | None = None
    error: str | None = None
    ending: Ending | None = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        """Refuse a record that lacks a part which every pass and the dashboard read."""
        if not self.timeline or not Image.find(self.target):
            raise ValueError("it has no timeline or no target image")
        if self.stage in NEED_ATTEMPT and not (self.attempts and self.pr):
            raise ValueError(f"it is at {self.stage} with no attempt or no pull request")
        return self

    @classmethod
    def select(cls, family: Family, target: Image, prefix: str, now: datetime) -> "Bump":
        unique = hashlib.sha256(f"{family.name} {target} {now}".encode()).hexdigest()[:8]
        name = f"{slug(family.name)}-{unique}"
        selected = Visit(stage=Stage.SELECTED, began=now, facts={"target": str(target)})
        return cls(
            id=name, family=family, target=str(target), branch=prefix + name, timeline=(selected,)
        )

    @property
    def stage(self) -> Stage:
        return self.timeline[-1].stage

    @property
    def outcome(self) -> Outcome | None:
        return self.ending.outcome if self.ending else None

    @property
    def image(self) -> Image:
        return Image.parse(self.target)

    @property
    def head(self) -> str | None:
        return self.commits[-1] if self.commits else None

    @property
    def attempt(self) -> Attempt:
        return self.attempts[-1]

    @property
    def experimenting(self) -> bool:
        return bool(self.experiments) and self.experiments[-1].state == "open"

    @property
    def current(self) -> Attempt:
        """The run that klaud is following: an open experiment, or else the last attempt."""
        return self.experiments[-1] if self.experimenting else self.attempt

    @property
    def trials(self) -> list[Trial]:
        """Everything that this bump has run, oldest first."""
        trials = [trial for run in (*self.attempts, *self.experiments) for trial in run.trials()]
        over = {"running": "stopped"} if self.ending else {}
        trials = [trial.but(result=over.get(trial.result, trial.result)) for trial in trials]
        return sorted(trials, key=lambda trial: trial.at)

    @property
    def culprit(self) -> Culprit | None:
        return self.bisection.culprit if self.bisection else None

    @property
    def built(self) -> str | None:
        """The image that the latest build made."""
        builds = [attempt for attempt in self.attempts if attempt.purpose == Purpose.BUILD]
        return builds[-1].built if builds else None

    @property
    def failed_points(self) -> tuple[str, ...]:
        """The keys of the points on which earlier attempts failed."""
        return tuple(dict.fromkeys(key for run in self.attempts for key in run.failed_points))

    @property
    def token(self) -> str:
        """Names the current dispatch, so that its run can be found by title."""
        if self.experimenting:
            return f"klaud-{self.id}-x{len(self.experiments):02}"
        return f"klaud-{self.id}-{len(self.attempts):02}"

    @property
    def repairs(self) -> int:
        return sum(attempt.repair is not None for attempt in self.attempts)

    @property
    def retries(self) -> int:
        return sum(attempt.retries for attempt in self.attempts)

    @property
    def node_hours(self) -> float:
        return sum(attempt.node_hours for attempt in (*self.attempts, *self.experiments))

    @property
    def experiment_hours(self) -> float:
        """The node-hours that count against `experiments.node-hours`."""
        confirming = sum(attempt.confirming_hours for attempt in self.attempts)
        return confirming + sum(experiment.node_hours for experiment in self.experiments)

    def noting(self, **facts: str) -> Self:
        *past, visit = self.timeline
        return self.but(timeline=(*past, visit.but(facts=visit.facts | facts)))

    def entering(self, stage: Stage, now: datetime) -> Self:
        *past, visit = self.timeline
        timeline = (*past, visit.but(ended=visit.ended or now), Visit(stage=stage, began=now))
        return self.but(timeline=timeline, wait=None)

    def attempting(self, attempt: Attempt) -> Self:
        return self.but(attempts=(*self.attempts, attempt.but(image=attempt.image or self.target)))

    def with_attempt(self, **changes: Any) -> Self:
        return self.but(attempts=(*self.attempts[:-1], self.attempt.but(**changes)))

    def with_current(self, **changes: Any) -> Self:
        if not self.experimenting:
            return self.with_attempt(**changes)
        return self.but(experiments=(*self.experiments[:-1], self.current.but(**changes)))

    def following(self, run: RunRef) -> Self:
        """Make the current attempt rest on this run, of which nothing has been read yet."""
        facts = {"run": str(run.id), "attempt": str(run.attempt), "commit": self.attempt.head or ""}
        fresh = self.with_current(run=run, examined="", triage=RunTriage(), comparison=None)
        return fresh if self.experimenting else fresh.noting(**facts)

    def ended(
        self, outcome: Outcome, cause: Message, now: datetime, failures: tuple[Failure, ...] = ()
    ) -> Self:
        *past, visit = self.timeline
        ending = Ending(outcome=outcome, cause=cause, at=now, failures=failures)
        repeat = sum(key.startswith(ending.post_key) for key in self.posts)
        return self.but(
            timeline=(*past, visit.but(ended=visit.ended or now)),
            ending=ending.but(repeat=repeat),
            wait=None,
        )

    def steered(self, **changes: Any) -> Self:
        return self.but(steering=self.steering.but(**changes))

    def with_ending(self, **changes: Any) -> Self:
        return self.but(ending=self.ending and self.ending.but(**changes))


def slug(name: str) -> str:
    """A family's name, safe in a path and a ref. Distinct names stay distinct."""
    safe = re.sub(r"[^A-Za-z0-9_.-]+|\.{2,}|^\.", "-", name)[:100]
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
