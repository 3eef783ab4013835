"""Stand-ins for the target repository's smoke and sweep workflows."""

from collections.abc import Mapping, Sequence

from klaud.config.settings import Settings
from klaud.recipes.changelog import changelog_path
from klaud.recipes.family import Family, Point
from klaud.recipes.layout import Layout, layout_for
from klaud.sandbox.benchmarks import Cluster, Trial
from klaud.sandbox.gitstore import CommitFiles, GitStore
from klaud.sandbox.pulls import Pull, Pulls
from klaud.sandbox.runs import Run, Runs, Task


class Workflows:
    def __init__(
        self, settings: Settings, git: GitStore, pulls: Pulls, runs: Runs, cluster: Cluster
    ) -> None:
        self._settings, self._git, self._pulls = settings, git, pulls
        self._runs, self._cluster = runs, cluster
        self._parsed: dict[tuple[str, ...], dict[str, Family]] = {}
        self.sweeps_drafts = settings.sweep.drafts == "run"

    def layout(self, commit: str) -> Layout:
        return layout_for(self._settings, CommitFiles(self._git, commit))

    def families(self, commit: str) -> dict[str, Family]:
        layout, listing = self.layout(commit), self._git.listing(commit)
        blobs = tuple(listing[path][1] for path in layout.config_paths() if path in listing)
        if blobs not in self._parsed:
            self._parsed[blobs] = layout.families(CommitFiles(self._git, commit))
        return self._parsed[blobs]

    def dispatch(self, workflow: str, ref: str, inputs: Mapping[str, str]) -> Run:
        """Tests the commit that an input names, or else the branch."""
        head = self._git.head(ref) or ""
        commit = self._git.resolve(inputs.get("ref", "")) or head
        words = " ".join(inputs.values()).split()
        phase = "smoke" if workflow == self._settings.smoke.workflow else "sweep"
        wanted = {int(word) for word in words if word.isdigit()}
        tasks = []
        for name, family in self.families(commit).items():
            if name in words:
                chosen = [point for point in family.points if point.concurrency in wanted]
                points = family.points if phase == "sweep" else chosen or family.smoke_points
                tasks += self._tasks(
                    phase, commit, family, points, inputs.get("fail-fast") == "true"
                )
        title = f"Test - {inputs.get('test-name', '')}"
        return self._runs.start(
            workflow, title, "workflow_dispatch", ref, head, tasks, inputs=inputs
        )

    def on_pull(self, action: str, pull: Pull, label: str | None = None) -> None:
        sweep = self._settings.sweep
        triggers = ["synchronize", "labeled", "unlabeled"]
        triggers += [] if self.sweeps_drafts else ["ready_for_review"]
        if sweep.trigger != "label" or action not in triggers or self._pulls.conflicts(pull):
            return
        changed = self._git.changed(self._pulls.main, pull.head)
        changelog = changelog_path(self._settings, self.layout(pull.head))
        if changelog and changelog not in changed:
            return
        # An unrelated label leaves a skipped run, in a concurrency group of its own.
        related = label is None or label in sweep.labels
        message = self._git.get(pull.head).message.decode()
        wanted = (
            related
            and len(sweep.labels & set(pull.labels)) == 1
            and (self.sweeps_drafts or not pull.draft)
            and not (sweep.skip_marker and sweep.skip_marker in message)
        )
        before = self.families(self._git.merge_base(self._pulls.main, pull.head))
        tasks = [
            task
            for name, family in self.families(pull.head).items()
            if wanted and name in before and before[name].image != family.image
            for task in self._tasks("sweep", pull.head, family, family.points, False)
        ]
        group = f"sweep-{pull.number}-active" if related else None
        title = f"Run Sweep - {pull.title}"
        self._runs.start(
            sweep.workflow, title, "pull_request", pull.branch, pull.head, tasks, group=group
        )

    def _tasks(
        self, phase: str, commit: str, family: Family, points: Sequence[Point], fail_fast: bool
    ) -> list[Task]:
        files, layout = CommitFiles(self._git, commit), self.layout(commit)
        settings = layout.settings(family, files)
        nodes = {point.key: point.nodes for point in layout.with_demand(family, files).points}
        trials = [
            Trial(
                phase,
                family,
                point.but(nodes=nodes[point.key]),
                [setting for setting in settings if setting.file == point.recipe],
                is_eval,
            )
            for is_eval in ((False, True) if phase == "sweep" else (False,))
            for point in points
        ]
        return self._cluster.tasks(trials, fail_fast=fail_fast)
