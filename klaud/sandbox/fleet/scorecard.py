"""How a fleet went, from what the sandbox saw. None of it is read from the bot's records."""

from collections.abc import Sequence
from dataclasses import dataclass

from klaud.bot.state.store import BRANCH
from klaud.records.stages import FAULT_OF_BUMP
from klaud.sandbox.benchmarks import Trial
from klaud.sandbox.fleet.repository import Member
from klaud.sandbox.fleet.weather import Weather, validated_label
from klaud.sandbox.gitstore import CommitFiles
from klaud.sandbox.pulls import MAIN, Pull
from klaud.sandbox.world import World

LEAST_VALIDATED, MOST_HOURS = 0.99, 1.25


@dataclass(frozen=True)
class Figure:
    what: str
    value: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = f"{'met' if self.met else 'MISSED':8}target: {self.target}" if self.target else ""
        return f"{self.what:26}{self.value:34}{verdict}".rstrip()


@dataclass(frozen=True)
class Scorecard:
    families: int
    days: int
    sound: int
    sound_validated: int
    broken: int
    broken_validated: int
    orphaned_runs: int
    orphaned_branches: int
    node_hours: float
    clean_node_hours: float
    """Of one smoke run and one sweep, with no failure, for each sound bump."""
    pull_requests: int
    gpu_jobs: int
    faults: int
    dips: int
    restarts: int
    kills: int
    requests: int

    def lines(self) -> list[Figure]:
        share, cost = self.sound_validated / self.sound, self.node_hours / self.clean_node_hours
        return [
            Figure(
                "Sound bumps validated",
                f"{self.sound_validated} of {self.sound} ({share:.1%})",
                f"at least {LEAST_VALIDATED:.0%}",
                share >= LEAST_VALIDATED,
            ),
            Figure(
                "Broken bumps validated",
                f"{self.broken_validated} of {self.broken}",
                "none",
                not self.broken_validated,
            ),
            Figure("Orphaned runs", str(self.orphaned_runs), "none", not self.orphaned_runs),
            Figure(
                "Orphaned branches", str(self.orphaned_branches), "none", not self.orphaned_branches
            ),
            Figure(
                "Node-hours",
                f"{self.node_hours:,.0f} ({cost:.2f} times clean)",
                f"at most {MOST_HOURS} times",
                cost <= MOST_HOURS,
            ),
            Figure("Pull requests", str(self.pull_requests)),
            Figure("GPU jobs hit by a fault", f"{self.faults} of {self.gpu_jobs}"),
            Figure("Capacity dips", str(self.dips)),
            Figure("Restarts of the bot", f"{self.restarts}, {self.kills} of them kills mid-write"),
            Figure("GitHub requests", f"{self.requests:,}"),
        ]


def score(
    world: World, fleet: Sequence[Member], weather: Weather, days: int, restarts: int, kills: int
) -> Scorecard:
    pulls = list(world.pulls.all.values())
    validated = {
        member.name
        for pull in pulls
        if pull.merged or validated_label(world) in pull.labels
        for member in fleet
        if member.name in pull.title
    }
    sound = {member.name for member in fleet if member.fate != "broken"}
    broken = {member.name for member in fleet} - sound
    return Scorecard(
        families=len(fleet),
        days=days,
        sound=len(sound),
        sound_validated=len(sound & validated),
        broken=len(broken),
        broken_validated=len(broken & validated),
        orphaned_runs=_orphaned_runs(world, pulls),
        orphaned_branches=_orphaned_branches(world, pulls),
        node_hours=round(world.runs.node_hours(), 1),
        clean_node_hours=round(sum(_clean_hours(world, name, weather) for name in sound), 1),
        pull_requests=len(pulls),
        gpu_jobs=sum(bool(job.task.nodes and job.started_at) for job in world.runs.jobs.values()),
        faults=weather.faults,
        dips=weather.dips,
        restarts=restarts,
        kills=kills,
        requests=len(world.calls),
    )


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


def _clean_hours(world: World, name: str, weather: Weather) -> float:
    layout, files = (
        world.workflows.layout(world.pulls.main),
        CommitFiles(world.git, world.pulls.main),
    )
    family = layout.with_demand(world.families[name], files)
    trials = [Trial("smoke", family, point, []) for point in family.smoke_points]
    trials += [
        Trial("sweep", family, p, [], evals) for p in family.points for evals in (False, True)
    ]
    return sum(weather.minutes(trial) * trial.point.nodes for trial in trials) / 60
