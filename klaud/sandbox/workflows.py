"""Stand-ins for the target repository's workflows: which events start them, and on what."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from klaud.config.settings import Settings
from klaud.recipes.changelog import is_changelog
from klaud.recipes.family import Family, Point, Setting
from klaud.recipes.layouts import Layout, layout_for
from klaud.recipes.workflows import workflow_path
from klaud.recipes.yamlread import at, load
from klaud.sandbox import triggers
from klaud.sandbox.benchmarks import Cluster, Trial
from klaud.sandbox.dispatches import Inputs
from klaud.sandbox.gitstore import CommitFiles, GitStore
from klaud.sandbox.jobs import configured, inferencex, matrix
from klaud.sandbox.pulls import Pull, Pulls
from klaud.sandbox.runs import Run, Runs, Task


class Workflows:
    def __init__(
        self, settings: Settings, git: GitStore, pulls: Pulls, runs: Runs, cluster: Cluster
    ) -> None:
        self._settings, self._git, self._pulls = settings, git, pulls
        self._runs, self._cluster = runs, cluster
        self._parsed: dict[tuple[str, ...], dict[str, Family]] = {}
        self._built: dict[str, str] = {}
        """By digest, the commit that each built image came from."""
        sweep = git.lookup(pulls.main, workflow_path(settings.sweep.workflow))
        wakes_on_ready = bool(sweep) and b"ready_for_review" in sweep.data
        drafts = settings.sweep.drafts
        self.sweeps_drafts = not wakes_on_ready if drafts == "auto" else drafts == "run"
        self.sweep_fails_fast = "fail-fast" in settings.sweep.label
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
        """Test the commit that an input names, or else the branch."""
        settings, head = self._settings, self._git.head(ref) or ""
        known = [settings.build, settings.smoke if settings.smoke.enabled else None]
        how = next((one for one in known if one and one.workflow == workflow), settings.sweep)
        given = Inputs(how, inputs)
        commit = self._git.resolve(given["sha"] or given["branch"]) or head
        if how is settings.build:
            tasks = self._build(commit, workflow)
        else:
            phase = "smoke" if how is settings.smoke else "sweep"
            tasks = self._dispatched(phase, commit, given)
        title = f"Test - {given['token']}"
        return self._runs.start(
            workflow, title, "workflow_dispatch", ref, head, tasks, inputs=inputs
        )

    def on_pull(self, action: str, pull: Pull, label: str | None = None) -> None:
        sweep = self._settings.sweep
        if sweep.trigger == "checks":
            self._start_checks(action, pull)
        if sweep.trigger != "label" or not self._wakes(action, pull):
            return
        # An unrelated label leaves a skipped run, in a concurrency group of its own.
        related = label is None or label in sweep.labels
        awake = related and (self.sweeps_drafts or not pull.draft)
        group = f"sweep-{pull.number}-active" if related else None
        title, tasks = f"Run Sweep - {pull.title}", self._for_pull(pull) if awake else []
        self._runs.start(
            sweep.workflow, title, "pull_request", pull.branch, pull.head, tasks, group=group
        )

    def tasks(
        self,
        phase: str,
        commit: str,
        family: Family,
        points: Sequence[Point],
        has_evals: bool,
        fail_fast: bool,
    ) -> list[Task]:
        """The jobs of a run that tests these points of one family."""
        trials = self._trials(phase, commit, family, points)
        return self._tasks(phase, commit, [trials], evals=has_evals, fail_fast=fail_fast)

    def planned_trials(
        self, phase: str, commit: str, family: Family, points: Sequence[Point]
    ) -> list[Trial]:
        """What InferenceX's workflows run for these points, evals included."""
        trials = self._trials(phase, commit, family, points)
        plan = self._plan(commit, trials, evals=True, as_sweep=phase == "sweep")
        return [trial for planned in plan for trial in planned.trials]

    def _start_checks(self, action: str, pull: Pull) -> None:
        """Start each workflow whose own triggers match. None starts while there is a conflict."""
        changed = self._git.changed(self._pulls.main, pull.head)
        folder = workflow_path("")
        for path in [] if self._pulls.conflicts(pull) else self._git.listing(pull.head):
            name = path.removeprefix(folder)
            if not path.startswith(folder) or not name.endswith((".yml", ".yaml")):
                continue
            document = self._document(pull.head, name)
            if triggers.starts(document, action, changed):
                bumped = self._bumped(pull.head)
                trials = [self._trials("sweep", pull.head, one, one.points) for one in bumped]
                tasks = configured.Jobs(self._cluster, self._settings, document).checks(trials)
                self._runs.start(name, pull.title, "pull_request", pull.branch, pull.head, tasks)

    def _wakes(self, action: str, pull: Pull) -> bool:
        actions = ["synchronize", "labeled", "unlabeled"]
        if action not in actions + ["ready_for_review"] * (not self.sweeps_drafts):
            return False
        if self._pulls.conflicts(pull):
            return False
        layout, changed = self.layout(pull.head), self._git.changed(self._pulls.main, pull.head)
        has_entry = any(is_changelog(path, self._settings, layout) for path in changed)
        return has_entry or not self._settings.changelog

    def _for_pull(self, pull: Pull) -> list[Task]:
        sweep = self._settings.sweep
        labels = list(sweep.labels & set(pull.labels))
        message = self._git.get(pull.head).message.decode()
        is_skipped = bool(sweep.skip_marker and sweep.skip_marker in message)
        wanted = len(labels) == 1 and not is_skipped
        trimmed = labels == [inferencex.TRIMMED_LABEL]
        trials = [
            self._trials("sweep", pull.head, one, one.smoke_points if trimmed else one.points)
            for one in (self._bumped(pull.head) if wanted else [])
        ]
        is_usual = labels in ([], [sweep.label])
        return self._tasks(
            "sweep",
            pull.head,
            trials,
            fail_fast=self.sweep_fails_fast if is_usual else "fail-fast" in labels[0],
            has_canary=any(label in inferencex.CANARY_LABELS for label in labels),
        )

    def _build(self, commit: str, workflow: str) -> list[Task]:
        self._built[configured.built_from(commit).partition("@")[2]] = commit
        builds = [self._cluster.catalogue.find(one.image) for one in self._bumped(commit)]
        fails = any(not build or build.breaks_builds for build in builds)
        jobs = configured.Jobs(self._cluster, self._settings, self._document(commit, workflow))
        return jobs.build(commit, fails)

    def _dispatched(self, phase: str, commit: str, given: Inputs) -> list[Task]:
        families, trials = self.families(commit), []
        for family in given.families(families) or self._bumped(commit) or families.values():
            running = family.but(image=self._image_in(given, family))
            planned = self._trials(phase, commit, running, given.points(family))
            trials.append([replace(trial, built=given["built"]) for trial in planned])
        fail_fast = given.values.get("fail-fast") == "true"
        return self._tasks(phase, commit, trials, fail_fast=fail_fast, evals=given.wants_evals)

    def _image_in(self, given: Inputs, family: Family) -> str:
        """The engine's image: the base of the built one, or an input, or the commit's pin."""
        if given["built"]:
            source = self._built[given["built"].rpartition("@")[2]]
            return self.families(source)[family.name].image
        return given["image"] if "{image}" in given.how.inputs.values() else family.image

    def _bumped(self, commit: str) -> list[Family]:
        before = self.families(self._git.merge_base(self._pulls.main, commit))
        return [
            family
            for name, family in self.families(commit).items()
            if name in before and before[name].image != family.image
        ]

    def _trials(
        self, phase: str, commit: str, family: Family, points: Sequence[Point]
    ) -> list[Trial]:
        files, layout = CommitFiles(self._git, commit), self.layout(commit)
        readable = family.but(recipes=(*family.recipes, *family.shared_recipes))
        settings = [one for one in layout.settings(readable, files) if not one.omitted]
        dynamo = {
            pin.file: pin.value
            for pin in layout.companions(family, files)
            if pin.form in ("wheel", "version")
        }
        sized, wanted = layout.with_demand(family, files), {point.key for point in points}
        return [
            Trial(
                phase,
                sized,
                point,
                [setting for setting in settings if _reaches(setting, point, family)],
                dynamo=dynamo.get(point.recipe or ""),
                commit=commit,
            )
            for point in sized.points
            if point.key in wanted
        ]

    def _tasks(
        self,
        phase: str,
        commit: str,
        by_family: Sequence[Sequence[Trial]],
        *,
        fail_fast: bool,
        evals: bool = True,
        has_canary: bool = False,
    ) -> list[Task]:
        settings = self._settings
        if settings.benchmarks:
            how = settings.smoke if phase == "smoke" else settings.sweep
            document, trials = self._document(commit, how.workflow), [*chain(*by_family)]
            jobs = configured.Jobs(self._cluster, settings, document, fail_fast)
            return jobs.benchmarks(trials) if trials else []
        is_later = bool(self.layout(commit).root)
        evals &= settings.results.format == "inferencex"
        plan = [
            one
            for trials in filter(None, by_family)
            for one in self._plan(
                commit, trials, evals=evals, as_sweep=phase == "sweep" or is_later
            )
        ]
        preset = inferencex.Jobs(self._cluster, fail_fast, is_later)
        return preset.smoke(plan) if phase == "smoke" else preset.sweep(plan, has_canary=has_canary)

    def _plan(
        self, commit: str, trials: Sequence[Trial], *, evals: bool, as_sweep: bool
    ) -> list[inferencex.Planned]:
        """The earlier layout's smoke run picks evals among its own rows, and none for AgentX."""
        family = trials[0].family
        entry = self._entry(commit, family)
        by_point = {(t.point.key, t.point.recipe): t for t in trials}
        rows = matrix.benchmark_rows(entry, family, {trial.point.key for trial in trials})
        plan = [
            inferencex.Planned(row, [by_point[point.key, point.recipe] for point in row.points])
            for row in rows
        ]
        if as_sweep:
            rows = matrix.benchmark_rows(entry, family, {point.key for point in family.points})
        for row in matrix.eval_rows(rows, agentic=as_sweep) if evals else ():
            like = next((t for t in trials if t.point.recipe == row.highest.recipe), trials[0])
            plan.append(inferencex.Planned(row, [replace(like, point=row.highest, is_eval=True)]))
        return plan

    def evaluated(self, commit: str, family: Family) -> list[Point]:
        """The points at which InferenceX's full sweep runs an eval."""
        keys = {point.key for point in family.points}
        rows = matrix.benchmark_rows(self._entry(commit, family), family, keys) if keys else []
        return [row.highest for row in matrix.eval_rows(rows, agentic=True)]

    def _entry(self, commit: str, family: Family) -> Any:
        return at(load(self._git.read(commit, family.file).decode(), family.file), family.entry)

    def _document(self, commit: str, workflow: str) -> Any:
        found = self._git.lookup(commit, workflow_path(workflow))
        return load(found.data.decode(), workflow) if found else None


def _reaches(setting: Setting, point: Point, family: Family) -> bool:
    """Whether the point's recipe, in the point's variant, has this setting."""
    variant, top = point.variant.partition("[")[0], str(setting.section[:1] and setting.section[0])
    in_another = bool(variant) and "override_" in top and top != variant
    return setting.file in (point.recipe, family.file) and not in_another
