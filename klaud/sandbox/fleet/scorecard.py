"""How a fleet went, from what the sandbox saw. Only lessons are read from the bot's state."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from klaud.records.ledger import Ledger
from klaud.records.stages import FAULT_OF_BUMP, Outcome
from klaud.records.state import BRANCH, LEDGER
from klaud.sandbox.fleet.conditions import Conditions
from klaud.sandbox.fleet.repository import DRIFTING, Member
from klaud.sandbox.gitstore import CommitFiles
from klaud.sandbox.pulls import MAIN, Pull
from klaud.sandbox.world import World

LEAST_VALIDATED, MOST_BLAMED, MOST_MISSED, MOST_HOURS = 0.99, 0.01, 0.05, 1.4


@dataclass(frozen=True)
class Figure:
    what: str
    value: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"{'met' if self.met else 'MISSED':8}target: {self.target}" if self.target else ""
        return f"{self.what:32}{self.value:34}{verdict}".rstrip()


@dataclass(frozen=True)
class Scorecard:
    families: int
    days: int
    controls: bool
    sound: int
    """Without controls, those on the drifting cluster are counted apart."""
    sound_validated: int
    sound_blamed: int
    """Ever, even if they were validated later. Being called regressed counts."""
    drifting: int
    drifting_validated: int
    regressing: int
    regressing_validated: int
    broken: int
    broken_validated: int
    wrong_lessons: int
    needless_repairs: int
    """Validated bumps that changed a flag, although their recipes worked as they were."""
    orphaned_runs: int
    orphaned_branches: int
    node_hours: float
    clean_node_hours: float
    """Of one smoke run and one sweep, with no failure, for each image that is not broken."""
    pull_requests: int
    gpu_jobs: int
    faults: int
    outages: int
    dips: int
    restarts: int
    kills: int
    requests: int

    def lines(self) -> list[Figure]:
        cost = self.node_hours / self.clean_node_hours
        apart = _share(self.drifting_validated, self.drifting)
        return [
            Figure(
                "Sound bumps validated",
                _share(self.sound_validated, self.sound),
                f"at least {LEAST_VALIDATED:.0%}",
                self.sound_validated >= LEAST_VALIDATED * self.sound,
            ),
            Figure(
                "Sound bumps ever blamed",
                _share(self.sound_blamed, self.sound),
                f"under {MOST_BLAMED:.0%}",
                self.sound_blamed < MOST_BLAMED * self.sound,
            ),
            *[Figure("Validated on the slower cluster", apart)] * bool(self.drifting),
            Figure(
                "Regressing bumps validated",
                _share(self.regressing_validated, self.regressing),
                f"at most {MOST_MISSED:.0%}",
                self.regressing_validated <= MOST_MISSED * self.regressing,
            ),
            _none("Broken bumps validated", self.broken_validated, f" of {self.broken}"),
            _none("Wrong lessons kept", self.wrong_lessons),
            _none("Orphaned runs", self.orphaned_runs),
            _none("Orphaned branches", self.orphaned_branches),
            Figure(
                "Node-hours",
                f"{self.node_hours:,.0f} ({cost:.2f} times clean)",
                f"at most {MOST_HOURS} times",
                cost <= MOST_HOURS,
            ),
            Figure("Needless repairs", str(self.needless_repairs)),
            Figure("Pull requests", str(self.pull_requests)),
            Figure("GPU jobs hit by a fault", f"{self.faults} of {self.gpu_jobs}"),
            Figure("Outages and capacity dips", f"{self.outages} and {self.dips}"),
            Figure("Restarts of the bot", f"{self.restarts}, {self.kills} of them kills mid-write"),
            Figure("GitHub requests", f"{self.requests:,}"),
        ]


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / (whole or 1):.1%})"


def _none(what: str, count: int, of: str = "") -> Figure:
    return Figure(what, f"{count}{of}", "none", not count)


def score(
    world: World,
    fleet: Sequence[Member],
    conditions: Conditions,
    days: int,
    restarts: int,
    kills: int,
) -> Scorecard:
    pulls, controls = list(world.pulls.all.values()), world.settings.experiments.control
    validated = ever_labelled(world, fleet, conditions, [Outcome.VALIDATED])
    blamed = ever_labelled(world, fleet, conditions, [*FAULT_OF_BUMP, Outcome.REGRESSED])
    drifting = {m.name for m in fleet if m.is_sound and m.hardware == DRIFTING and not controls}
    sound = {member.name for member in fleet if member.is_sound} - drifting
    regressing, broken, repairable = (
        {member.name for member in fleet if member.fate == fate}
        for fate in ("regressing", "broken", "repairable")
    )
    clean_hours = sum(
        _clean_hours(world, m.name, conditions) for m in fleet if m.name not in broken
    )
    return Scorecard(
        families=len(fleet),
        days=days,
        controls=controls,
        sound=len(sound),
        sound_validated=len(sound & validated.keys()),
        sound_blamed=len(sound & blamed.keys()),
        drifting=len(drifting),
        drifting_validated=len(drifting & validated.keys()),
        regressing=len(regressing),
        regressing_validated=len(regressing & validated.keys()),
        broken=len(broken),
        broken_validated=len(broken & validated.keys()),
        wrong_lessons=len([name for name in _lesson_sources(world) if name not in repairable]),
        needless_repairs=sum(
            _changes_flags(world, name, validated[name]) for name in validated.keys() - repairable
        ),
        orphaned_runs=_orphaned_runs(world, pulls),
        orphaned_branches=_orphaned_branches(world, pulls),
        node_hours=round(world.runs.node_hours(), 1),
        clean_node_hours=round(clean_hours, 1),
        pull_requests=len(pulls),
        gpu_jobs=sum(bool(job.task.nodes and job.started_at) for job in world.runs.jobs.values()),
        faults=conditions.faults,
        outages=conditions.outages,
        dips=conditions.dips,
        restarts=restarts,
        kills=kills,
        requests=len(world.calls),
    )


def ever_labelled(
    world: World, fleet: Sequence[Member], conditions: Conditions, outcomes: Collection[Outcome]
) -> dict[str, Pull]:
    """By family, the last pull request that was given the label of one of these outcomes."""
    labels = {f"{world.settings.labels.status}{outcome}" for outcome in outcomes}
    return {
        member.name: pull
        for pull, label in conditions.labelled
        if label in labels
        for member in fleet
        if member.name in pull.title
    }


def _lesson_sources(world: World) -> list[str]:
    """The family of each lesson that the bot still holds."""
    head = world.git.head(BRANCH)
    if not head or LEDGER not in world.git.listing(head):
        return []
    ledger = Ledger.model_validate_json(world.read(LEDGER, BRANCH))
    return [lesson.family for lesson in ledger.lessons.repairs]


def _changes_flags(world: World, name: str, pull: Pull) -> bool:
    def settings(commit: str) -> list[tuple[str, str, str | None]]:
        layout, files = world.workflows.layout(commit), CommitFiles(world.git, commit)
        return [(s.role, s.name, s.value) for s in layout.settings(world.families[name], files)]

    return settings(pull.head) != settings(world.first_commit)


def _orphaned_runs(world: World, pulls: Sequence[Pull]) -> int:
    """Runs that belong to no pull request, or that used GPUs after theirs was closed."""
    orphans = 0
    for run in world.runs.all.values():
        ends = [job.completed_at or world.clock.now for job in run.jobs if job.task.nodes]
        bump = run.branch if run.event == "pull_request" else run.title
        prefix = world.settings.branch_prefix
        pull = next((p for p in pulls if p.branch.removeprefix(prefix) in bump), None)
        orphans += bool(ends) and (not pull or max(ends) > (pull.closed_at or world.clock.now))
    return orphans


def _orphaned_branches(world: World, pulls: Sequence[Pull]) -> int:
    """A branch may outlive its pull request only while the bump is held, for people to look at."""
    held = world.clock.now - world.settings.holds.code
    blamed = {f"{world.settings.labels.status}{outcome}" for outcome in FAULT_OF_BUMP}
    wanted = {
        pull.branch
        for pull in pulls
        if not pull.closed_at or (blamed & set(pull.labels) and pull.closed_at > held)
    }
    return len(set(world.git.branches()) - wanted - {MAIN, BRANCH})


def _clean_hours(world: World, name: str, conditions: Conditions) -> float:
    family, workflows = world.families[name], world.workflows
    return sum(
        conditions.minutes(trial) * trial.point.nodes / 60
        for phase, points in (("smoke", family.smoke_points), ("sweep", family.points))
        for trial in workflows.planned_trials(phase, world.first_commit, family, points)
    )
