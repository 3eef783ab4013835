"""Result rows of any shape, read through the field mapping in config."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from klaud.config.settings import Settings
from klaud.messages import say
from klaud.recipes.family import Identity, Point
from klaud.recipes.yamlread import at
from klaud.results import fields
from klaud.results.format import Format
from klaud.results.lmeval import is_lm_eval, task_scores
from klaud.results.measurements import Measurement, Metric, R, Reading, Results, Score, Upload

TASK_SCORE = "klaud:score"
"""The key under which a row of an lm-eval file carries one task's score."""
PLACES = ("file", "folder")
"""The settings that say where a row was found."""


class Generic(Format):
    unknown_file = "results.unmapped-file"

    def __init__(self, settings: Settings, family: str | None, points: Sequence[Point]) -> None:
        mapping = settings.results
        self._mapping, self._family, self._has_points = mapping, family, bool(points)
        named = [name for point in points for name in point.identity] or list(mapping.point)
        self._needs_point = bool(named)
        if not family and not points and settings.benchmarks:
            named += [*settings.benchmarks.axes, *["conc"] * bool(settings.benchmarks.concurrency)]
        self._paths = {name: mapping.point.get(name, name) for name in named}
        self.metrics = tuple(
            Metric(
                name=name,
                title=say("results.named", name=name),
                heading=say("results.named", name=f"{name} ({m.unit})" if m.unit else name),
                unit=m.unit,
                better=m.better,
            )
            for name, m in mapping.metrics.items()
        )
        self.axes = tuple(mapping.chart or list(mapping.metrics)[1::-1])
        self.has_evals = mapping.evals is not None

    def wants_artifact(self, name: str) -> bool:
        return bool(re.search(self._mapping.artifacts, name))

    def label(self, identity: Identity) -> str:
        words = " ".join(f"{name}={value}" for name, value in identity.items())
        return words or self._family or "all"

    def key(self, identity: Identity) -> str:
        return super().key({name: _comparable(value) for name, value in identity.items()})

    def eval_shape(self, identity: Identity) -> str:
        """Return what an eval shares with points. It need not run at any one of them."""
        return ""

    def rows(self, documents: Mapping[str, Any], into: Results) -> Iterator[tuple[str, Any]]:
        """Yields each row. One in a list inherits the fields around it, such as the image."""
        for name, document in super().rows(documents, into):
            if not self._mapping.evals and is_lm_eval(document):
                yield from ((name, row) for row in _task_rows(document))
            elif isinstance(listed := self._at(document, self._mapping.rows), list):
                yield from ((name, document | r if isinstance(r, dict) else r) for r in listed)
            else:
                yield name, document

    def reading(self, row: dict[str, Any], upload: Upload) -> Measurement | Score | None:
        mapping = self._mapping
        if not isinstance(row, dict):
            raise TypeError("a row must be an object")
        if self._family and str(self._at(row, mapping.family) or self._family) != self._family:
            return None
        common: dict[str, Any] = {
            "identity": self._identity(row, upload),
            "image": fields.stated(self._at(row, mapping.image)),
            "commit": fields.clipped(self._at(row, mapping.commit)) if mapping.commit else None,
            "upload": upload,
            "settings": {} if self._has_points else self._settings(row, upload),
        }
        if TASK_SCORE in row:
            task, score, stderr = row[TASK_SCORE]
            # lm-eval does not write the commit, however the repository's own rows do.
            common["commit"] = self._at(row, mapping.commit) and common["commit"]
            return Score(task=task, score=score, stderr=stderr, **common)
        if mapping.evals and (value := self._at(row, mapping.evals.score)) is not None:
            score = fields.fraction(value)
            stderr = fields.standard_error(score, self._at(row, mapping.evals.samples))
            task = fields.clipped(self._at(row, mapping.evals.task) or "eval")
            return Score(task=task, score=score, stderr=stderr, **common)
        if self._needs_point and not common["identity"]:
            raise ValueError("the row names no point")
        return self._measurement(row, common)

    def settle(self, results: Results) -> None:
        """Where a family lists no points, rows at one point are told apart by their settings."""
        results.measurements = self._told_apart(results.measurements)
        results.scores = self._told_apart(results.scores)

    def _told_apart(self, rows: list[R]) -> list[R]:
        groups = defaultdict[tuple[str, str | None, str], list[R]](list)
        for row in rows:
            groups[self.key(row.identity), row.image, getattr(row, "task", "")].append(row)
        return [
            row
            for group in groups.values()
            for row in _with_settings([row for row in group if not row.upload.aggregate] or group)
        ]

    def _identity(self, row: dict[str, Any], upload: Upload) -> Identity:
        found = {name: self._at(row, path) for name, path in self._paths.items()}
        return {name: fields.clipped(value) for name, value in found.items() if value is not None}

    def _settings(self, row: dict[str, Any], upload: Upload) -> dict[str, str]:
        stated = row.get("conc") or row.get("max_concurrency")
        return {"conc": fields.clipped(stated)} if stated else {}

    def _measurement(self, row: dict[str, Any], common: dict[str, Any]) -> Measurement:
        mapping = self._mapping
        metrics = {
            name: fields.number(value, metric.scale)
            for name, metric in mapping.metrics.items()
            if (value := self._at(row, metric.field)) is not None
        }
        if not (metrics or common["identity"] or common["image"]):
            raise ValueError("the row has nothing that the mapping names")
        errors, requests, completed = self._requests(row)
        return Measurement(
            metrics=metrics,
            dataset=fields.stated(self._at(row, mapping.dataset)),
            version=fields.stated(self._at(row, mapping.version)),
            errors=errors,
            requests=requests,
            completed=completed,
            **common,
        )

    def _requests(self, row: dict[str, Any]) -> tuple[int, int, int]:
        """How many requests failed, were sent and completed. Zero where the row does not say."""
        failed, sent = self._at(row, self._mapping.errors), self._at(row, self._mapping.requests)
        if isinstance(failed, list):
            # vLLM and SGLang list one error text for each request, which is empty if it passed.
            sent = len(failed)
            failed = sum(map(bool, failed))
        failed = row.get("failed") if failed is None else failed
        errors, completed = fields.count(failed), fields.count(row.get("completed"))
        requests = fields.count(sent) or fields.count(row.get("num_prompts"))
        if row.get("completed") is not None:
            if failed is None:
                errors = max(requests - completed, 0)
            requests = requests or (0 if failed is None else completed + errors)
        return errors, requests, completed

    @staticmethod
    def _at(row: Any, path: str) -> Any:
        """The value at a dotted path. A key with dots, such as `p99.9`, is tried whole first."""
        if not path or not isinstance(row, dict):
            return None
        parts = [int(part) if part.isdecimal() else part for part in path.split(".")]
        return row[path] if path in row else at(row, parts)


def _task_rows(document: dict[str, Any]) -> list[dict[str, Any] | None]:
    """One row for each task. A file with no score gives one unusable row, so that it is named."""
    try:
        return [document | {TASK_SCORE: one} for one in task_scores(document)] or [None]
    except fields.MALFORMED:
        return [None]


def _with_settings(rows: list[R]) -> list[R]:
    """Adds to each identity the first settings that tell these rows of one point apart."""
    if len(rows) == 1:
        return rows
    chosen: list[str] = []

    def kinds(names: Sequence[str], with_numbers: bool = False) -> int:
        return len(
            {(*map(row.settings.get, names), with_numbers and _numbers(row)) for row in rows}
        )

    for name in dict.fromkeys(name for row in rows[:2] for name in row.settings):
        # The same numbers in another place are a copy.
        needed = name not in PLACES or kinds(chosen, with_numbers=True) > kinds(chosen)
        if needed and name not in rows[0].identity and kinds([*chosen, name]) > kinds(chosen):
            chosen.append(name)
    return [
        replace(
            row, identity={n: row.settings[n] for n in chosen if n in row.settings} | row.identity
        )
        for row in rows
    ]


def _numbers(row: Reading) -> str:
    return repr(row.metrics if isinstance(row, Measurement) else getattr(row, "score", None))


def _comparable(value: str) -> str:
    """Spells `True` as `true` and `8.0` as `8`, on which YAML and JSON writers disagree."""
    if value.lower() in ("true", "false"):
        return value.lower()
    return re.sub(r"^(\d+)\.0$", r"\1", value)
