"""The jobs of InferenceX's `run-sweep.yml` and `e2e-tests.yml`."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from klaud.sandbox.benchmarks import Cluster, Trial
from klaud.sandbox.jobs import uploads
from klaud.sandbox.jobs.matrix import Row
from klaud.sandbox.runs import Artifacts, Job, Result, Run, Task, always, never

CHECK, SETUP, CANARY, MATRICES, COLLECT, SUMMARY = range(6)
PRIORITY, UNCLASSIFIED = "5.250", "0.000"
"""A model classifies each attempt that runs `setup`. When it fails, the priority is zero."""
CANARY_LABELS = ("full-sweep-enabled", "full-sweep-fail-fast")
TRIMMED_LABEL = "sweep-enabled"
SWEEP_GROUPS = [
    f"{kind} {lengths} /" for kind in ("multi-node", "single-node") for lengths in ("1k1k", "8k1k")
]
SMOKE_GROUPS = ["multi-node /", "single-node /"]
OTHER_GROUPS = [
    f"{nodes}{kind} /"
    for nodes in ("", "multi-node ")
    for kind in ("agentic", "eval", "agentic eval")
]


@dataclass(frozen=True)
class Planned:
    row: Row
    trials: Sequence[Trial]


@dataclass(frozen=True)
class Jobs:
    cluster: Cluster
    fail_fast: bool
    is_later: bool
    """Whether the repository has the later layout, where AgentX has a canary too."""

    def smoke(self, plan: Sequence[Planned]) -> list[Task]:
        gpu = [self._gpu_task(one, one.row.group(with_lengths=False)) for one in plan]
        return [
            _hosted("get-jobs", SETUP),
            *gpu,
            *_empty(SMOKE_GROUPS + OTHER_GROUPS, gpu),
            *_collectors(collects_results=True),
            _hosted("calc-success-rate", SUMMARY, always, _document("run-stats")),
        ]

    def sweep(self, plan: Sequence[Planned], *, has_canary: bool) -> list[Task]:
        """Return the sweep's jobs. With nothing planned, it passes without using a GPU."""
        eligible = [one for one in plan if has_canary and self._may_be_canary(one.row)]
        canary = min(eligible, key=lambda one: one.row.highest.concurrency, default=None)
        gpu = [
            replace(self._gpu_task(one, "canary /"), stage=CANARY, fail_fast=False)
            if one is canary
            else self._gpu_task(one, one.row.group(with_lengths=True))
            for one in plan
        ]
        planned, fixed = None if plan else never, any(one.row.lengths for one in plan)
        metadata = _document("changelog-metadata")
        return [
            _hosted("check-changelog", CHECK),
            _hosted("reuse-sweep-gate", CHECK, never),
            _hosted("setup", SETUP, planned),
            _hosted("canary-select", SETUP, planned if has_canary else never),
            *gpu,
            *_empty(["canary /", *SWEEP_GROUPS, *OTHER_GROUPS], gpu),
            *_collectors(collects_results=fixed),
            _hosted("upload-changelog-metadata", SUMMARY, planned or always, metadata),
            _hosted("calc-success-rate", SUMMARY, _collected, _document("run-stats")),
            _hosted("compare-results", SUMMARY, _collected),
            _hosted("trigger-ingest", SUMMARY, never),
            _hosted("trigger-agentic-ingest", SUMMARY, never),
            _hosted("comment-unofficial-run-visualizer", SUMMARY, planned or always),
        ]

    def _may_be_canary(self, row: Row) -> bool:
        return not (row.is_multinode or row.is_eval) and bool(row.lengths or self.is_later)

    def _gpu_task(self, planned: Planned, group: str) -> Task:
        row, first = planned.row, planned.trials[0]
        name = f"{group} / {'klaud | ' * self.is_later}p{{}} | {row.title}"
        return Task(
            name=name.replace("{}", PRIORITY, 1),
            later_name=name.replace("{}", UNCLASSIFIED, 1),
            work=partial(self._work, planned),
            step=f"Launch {'multi-node ' * row.is_multinode}job script",
            runner=f"{first.family.hardware}-sim",
            nodes=max(trial.point.nodes for trial in planned.trials),
            queue_minutes=partial(self.cluster.minutes_in_queue, planned.trials),
            matrix=group,
            fail_fast=self.fail_fast,
            stage=MATRICES,
        )

    def _work(self, planned: Planned, job: Job) -> Result:
        row, first = planned.row, planned.trials[0]
        done, stem = self.cluster.execute(planned.trials, job), row.stem(job.runner)
        if first.phase == "sweep" and not row.is_eval:
            recipe = f"{first.family.image} {row.space} {row.title}"
            stem += f"_recipe-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}"
        artifacts = uploads.of_gpu_job(row, stem, done, self.cluster, first.family.engine)
        return done.result(job.created_at, artifacts)


def _hosted(
    name: str,
    stage: int,
    condition: Callable[[Run], bool] | None = None,
    upload: Callable[[Run], Artifacts] = lambda run: {},
) -> Task:
    return Task(
        name,
        lambda job: Result(0.1, artifacts=upload(job.run)),
        queue_minutes=lambda job: 0.05,
        stage=stage,
        condition=condition,
    )


def _document(artifact: str) -> Callable[[Run], Artifacts]:
    return lambda run: {artifact: {f"{artifact.replace('-', '_')}.json": b"{}"}}


def _empty(groups: Sequence[str], gpu: Sequence[Task]) -> list[Task]:
    """A matrix with no rows is listed as one skipped job."""
    used = {task.matrix for task in gpu}
    return [_hosted(group, MATRICES, never) for group in groups if group not in used]


def _collectors(*, collects_results: bool) -> list[Task]:
    """Return the jobs that collect results. They pass however the GPU jobs ended."""

    def ran(run: Run, *, evals: bool) -> bool:
        return any(
            job.task.nodes and job.task.name.endswith("eval-only") == evals for job in run.latest
        )

    results = partial(ran, evals=False) if collects_results else never
    scores = partial(ran, evals=True)
    return [
        replace(_hosted(f"{name} / {name}", COLLECT, condition, upload), matrix=name)
        for name, condition, upload in (
            ("collect-results", results, uploads.collected_results),
            ("collect-evals", scores, uploads.collected_scores),
        )
    ]


def _collected(run: Run) -> bool:
    return any(j.task.matrix == "collect-results" and j.conclusion == "success" for j in run.latest)
