"""Result rows of any shape, read through the field mapping in config."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from klaud.config.results import ResultFormat
from klaud.messages import say
from klaud.recipes.family import Identity, Point
from klaud.recipes.yamlread import at
from klaud.results import fields
from klaud.results.format import Format
from klaud.results.measurements import Measurement, Metric, Results, Score, Upload


class Generic(Format):
    def __init__(self, mapping: ResultFormat, family: str | None, points: Sequence[Point]) -> None:
        self._mapping, self._family = mapping, family
        named = [name for point in points for name in point.identity] or list(mapping.point)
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
        return " ".join(f"{name}={value}" for name, value in identity.items()) or self._family or ""

    def key(self, identity: Identity) -> str:
        return super().key({name: _comparable(value) for name, value in identity.items()})

    def rows(self, documents: Mapping[str, Any], into: Results) -> Iterator[tuple[str, Any]]:
        """A listed row inherits the fields around its list, such as an image stated once."""
        for name, document in super().rows(documents, into):
            listed = _at(document, self._mapping.rows)
            if not isinstance(listed, list):
                yield name, document
                continue
            for row in listed:
                yield name, document | row if isinstance(row, dict) else row

    def reading(self, row: dict[str, Any], upload: Upload) -> Measurement | Score | None:
        mapping = self._mapping
        if self._family and str(_at(row, mapping.family) or self._family) != self._family:
            return None
        found = {name: _at(row, path) for name, path in self._paths.items()}
        identity = {name: fields.clipped(v) for name, v in found.items() if v is not None}
        if not isinstance(row, dict) or (self._paths and not identity):
            raise ValueError("the row names no point")
        common: dict[str, Any] = {
            "identity": identity,
            "image": fields.stated(_at(row, mapping.image)),
            "commit": fields.clipped(_at(row, mapping.commit)) if mapping.commit else None,
            "upload": upload,
        }
        if mapping.evals and (value := _at(row, mapping.evals.score)) is not None:
            score = fields.fraction(value)
            stderr = fields.standard_error(score, _at(row, mapping.evals.samples))
            task = fields.clipped(_at(row, mapping.evals.task) or "eval")
            return Score(task=task, score=score, stderr=stderr, **common)
        metrics = {
            name: fields.number(value, metric.scale)
            for name, metric in mapping.metrics.items()
            if (value := _at(row, metric.field)) is not None
        }
        errors = fields.count(_at(row, mapping.errors))
        requests = fields.count(_at(row, mapping.requests) or row.get("num_prompts"))
        if not requests and "completed" in row:
            requests = fields.count(row["completed"]) + errors
        return Measurement(
            metrics=metrics,
            dataset=fields.stated(_at(row, mapping.dataset)),
            version=fields.stated(_at(row, mapping.version)),
            errors=errors,
            requests=requests,
            **common,
        )


def _at(row: Any, path: str) -> Any:
    """A key that holds dots itself, such as `p99.9`, is tried whole first."""
    if not path or not isinstance(row, dict):
        return None
    parts = [int(part) if part.isdecimal() else part for part in path.split(".")]
    return row[path] if path in row else at(row, parts)


def _comparable(value: str) -> str:
    """YAML and JSON writers disagree on `True` and `true`, and on `8` and `8.0`."""
    if value.lower() in ("true", "false"):
        return value.lower()
    return re.sub(r"^(\d+)\.0$", r"\1", value)
