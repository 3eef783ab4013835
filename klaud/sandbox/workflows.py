"""Stand-ins for the target repository's workflows: which events start them, and on what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from klaud.config.settings import Settings
from klaud.config.workflows import Dispatched
from klaud.recipes.changelog import changelog_path
from klaud.recipes.family import Family, Point, Setting
from klaud.recipes.layouts import Layout, layout_for
from klaud.recipes.workflows import workflow_path
from klaud.recipes.yamlread import at, load
from klaud.sandbox.benchmarks import Cluster, Trial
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
        """The commit that each built image came from."""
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
        given = _Inputs(how, inputs)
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
        if not self._wakes(action, pull):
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

    def _wakes(self, action: str, pull: Pull) -> bool:
        trigger = self._settings.sweep.trigger
        actions = {
            "label": ["synchronize", "labeled", "unlabeled"],
            "checks": ["opened", "synchronize"],
        }.get(trigger)
        if not actions or action not in actions + ["ready_for_review"] * (not self.sweeps_drafts):
            return False
        if self._pulls.conflicts(pull):
            return False
        changelog = changelog_path(self._settings, self.layout(pull.head))
        return not changelog or changelog in self._git.changed(self._pulls.main, pull.head)

    def _for_pull(self, pull: Pull) -> list[Task]:
        sweep = self._settings.sweep
        labels = list(sweep.labels & set(pull.labels))
        message = self._git.get(pull.head).message.decode()
        is_skipped = bool(sweep.skip_marker and sweep.skip_marker in message)
        wanted = (sweep.trigger == "checks" or len(labels) == 1) and not is_skipped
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
        self._built[configured.built_from(commit)] = commit
        builds = [self._cluster.catalogue.find(one.image) for one in self._bumped(commit)]
        fails = any(not build or build.breaks_builds for build in builds)
        jobs = configured.Jobs(self._cluster, self._settings, self._document(commit, workflow))
        return jobs.build(commit, fails)

    def _dispatched(self, phase: str, commit: str, given: "_Inputs") -> list[Task]:
        words = re.split(r"[\s,]+", " ".join(given.inputs.values()))
        loads = re.split(r"[\s,]+", f"{given['selection']} {given['concurrencies']}")
        wanted = {int(word) for word in loads if word.isdecimal()}
        families = self.families(commit)
        named = [families[word] for word in dict.fromkeys(words) if word in families]
        trials = []
        for family in named or self._bumped(commit) or families.values():
            chosen = [point for point in family.points if point.concurrency in wanted]
            points = family.points if phase == "sweep" else chosen or family.smoke_points
            running = family.but(image=self._image_in(given, family))
            built = given["built"]
            trials.append(
                [replace(t, built=built) for t in self._trials(phase, commit, running, points)]
            )
        return self._tasks(phase, commit, trials, fail_fast=given.inputs.get("fail-fast") == "true")

    def _image_in(self, given: "_Inputs", family: Family) -> str:
        """The engine's image: the base of the built one, or an input, or the commit's pin."""
        if given["built"]:
            source = self._built.get(given["built"])
            return self.families(source)[family.name].image if source else given["built"]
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
        entry = at(load(self._git.read(commit, family.file).decode(), family.file), family.entry)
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

    def _document(self, commit: str, workflow: str) -> Any:
        found = self._git.lookup(commit, workflow_path(workflow))
        return load(found.data.decode(), workflow) if found else None


class _Inputs:
    """A dispatch's inputs, by the placeholder that config fills each with."""

    def __init__(self, how: Dispatched, inputs: Mapping[str, str]) -> None:
        self.how, self.inputs = how, inputs

    def __getitem__(self, placeholder: str) -> str:
        names = (name for name, text in self.how.inputs.items() if f"{{{placeholder}}}" in text)
        return next((self.inputs[name] for name in names if name in self.inputs), "")


def _reaches(setting: Setting, point: Point, family: Family) -> bool:
    """Whether the point's recipe, in the point's variant, has this setting."""
    variant, top = point.variant.partition("[")[0], str(setting.section[:1] and setting.section[0])
    in_another = bool(variant) and "override_" in top and top != variant
    return setting.file in (point.recipe, family.file) and not in_another
