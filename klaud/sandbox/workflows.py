"""Stand-ins for the target repository's smoke and sweep workflows."""

import re
from collections.abc import Mapping, Sequence

from klaud.config.settings import Settings
from klaud.recipes.changelog import changelog_path
from klaud.recipes.family import Family, Point, Setting
from klaud.recipes.layouts import Layout, layout_for
from klaud.recipes.workflows import workflow_path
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
        sweep = git.lookup(pulls.main, workflow_path(settings.sweep.workflow))
        wakes_on_ready = bool(sweep) and b"ready_for_review" in sweep.data
        drafts = settings.sweep.drafts
        self.sweeps_drafts = not wakes_on_ready if drafts == "auto" else drafts == "run"
        self.sweep_fails_fast = False
        """Whether a failed job of a labelled sweep cancels the rest of its matrix."""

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
        phase = "smoke" if workflow == self._settings.smoke.workflow else "sweep"
        how = self._settings.smoke if phase == "smoke" else self._settings.sweep

        def given(placeholder: str) -> str:
            names = (name for name, text in how.inputs.items() if placeholder in text)
            return next((inputs[name] for name in names if name in inputs), "")

        head = self._git.head(ref) or ""
        commit = self._git.resolve(given("{sha}") or given("{branch}")) or head
        words = re.split(r"[\s,]+", " ".join(inputs.values()))
        wanted = {int(word) for word in words if word.isdecimal()}
        families = self.families(commit)
        named = [families[word] for word in dict.fromkeys(words) if word in families]
        tasks = []
        for family in named or self._bumped(commit):
            chosen = [point for point in family.points if point.concurrency in wanted]
            points = family.points if phase == "sweep" else chosen or family.smoke_points
            has_evals = phase == "sweep" or "--smoke" in words
            fail_fast = inputs.get("fail-fast") == "true"
            tasks += self.tasks(phase, commit, family, points, has_evals, fail_fast)
        title = f"Test - {given('{token}')}"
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
        tasks = [
            task
            for family in (self._bumped(pull.head) if wanted else [])
            for task in self.tasks(
                "sweep", pull.head, family, family.points, True, self.sweep_fails_fast
            )
        ]
        group = f"sweep-{pull.number}-active" if related else None
        title = f"Run Sweep - {pull.title}"
        self._runs.start(
            sweep.workflow, title, "pull_request", pull.branch, pull.head, tasks, group=group
        )

    def _bumped(self, commit: str) -> list[Family]:
        before = self.families(self._git.merge_base(self._pulls.main, commit))
        return [
            family
            for name, family in self.families(commit).items()
            if name in before and before[name].image != family.image
        ]

    def tasks(
        self,
        phase: str,
        commit: str,
        family: Family,
        points: Sequence[Point],
        has_evals: bool,
        fail_fast: bool,
    ) -> list[Task]:
        files, layout = CommitFiles(self._git, commit), self.layout(commit)
        readable = family.but(recipes=(*family.recipes, *family.shared_recipes))
        settings = [one for one in layout.settings(readable, files) if not one.omitted]
        dynamo = {
            pin.file: pin.value
            for pin in layout.companions(family, files)
            if pin.form in ("wheel", "version")
        }
        nodes = {point.key: point.nodes for point in layout.with_demand(family, files).points}
        has_evals &= self._settings.results.format == "inferencex"
        trials = [
            Trial(
                phase,
                family,
                point.but(nodes=nodes[point.key]),
                [setting for setting in settings if _reaches(setting, point, family)],
                is_eval,
                dynamo=dynamo.get(point.recipe or ""),
            )
            for is_eval in ((False, True) if has_evals else (False,))
            for point in points
        ]
        return self._cluster.tasks(trials, fail_fast=fail_fast)


def _reaches(setting: Setting, point: Point, family: Family) -> bool:
    """Whether the point's recipe, in the point's variant, has this setting."""
    variant, top = point.variant.partition("[")[0], str(setting.section[:1] and setting.section[0])
    in_another = bool(variant) and "override_" in top and top != variant
    return setting.file in (point.recipe, family.file) and not in_another
