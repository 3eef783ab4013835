"""Matches the rows of common benchmark tools to a family's points."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from klaud.config.results import NATIVE_METRICS
from klaud.config.settings import Settings
from klaud.messages import say
from klaud.recipes.family import Identity, Point
from klaud.recipes.yamlread import at
from klaud.results import fields
from klaud.results.generic import Generic
from klaud.results.lmeval import is_lm_eval
from klaud.results.measurements import Measurement, Metric, Results, Upload
from klaud.results.native import columns, tools

ARTIFACTS = r"(?i)result|bench|perf|eval|guidellm"
"""The artifacts that are read unless `results.artifacts` is set."""
TIMESTAMP = re.compile(r"[-_]?20\d\d-?\d\d-?\d\d(?:[-_T]?\d\d[-:]?\d\d[-:]?\d\d(?:\.\d+)?)?")
LENGTHS = {"isl": "random_input_len", "osl": "random_output_len"}


def _metric(name: str, unit: str) -> Metric:
    title = say(f"results.{name}")
    return Metric(
        name=name,
        title=title,
        heading=say("results.column", metric=title, unit=unit) if unit else title,
        unit=unit,
        better="higher" if unit.endswith("/s") else "lower",
        role="hidden" if name.startswith("p99") else "gated",
    )


class Native(Generic):
    unknown_file = "results.unknown-file"
    repeats_evals = True

    def __init__(self, settings: Settings, family: str | None, points: Sequence[Point]) -> None:
        super().__init__(settings, family, points)
        self.metrics = tuple(_metric(name, unit) for name, unit in NATIVE_METRICS.items())
        self.axes = tuple(self._mapping.chart or ("tpot", "output"))
        self._listed = defaultdict[str, set[str]](set)
        for point in points:
            for name, value in point.identity.items():
                self._listed[name].add(value)

    def wants_artifact(self, name: str) -> bool:
        is_set = "artifacts" in self._mapping.model_fields_set
        return super().wants_artifact(name) if is_set else bool(re.search(ARTIFACTS, name))

    def wants_file(self, name: str) -> bool:
        return super().wants_file(name) and not tools.BY_PRODUCTS.search(name)

    def usual(self, identity: Identity) -> Collection[str]:
        """Return the metrics to expect: only the baseline's, since each tool has its own."""
        return ()

    def rows(self, documents: Mapping[str, Any], into: Results) -> Iterator[tuple[str, Any]]:
        for name, row in super().rows(documents, into):
            flat: list[Any] = [None]
            with suppress(*fields.MALFORMED):
                flat = list(tools.flat_rows(row))
            yield from ((name, one) for one in flat)

    def name_in(self, file: str) -> str:
        words = "[-_. /]".join(re.findall(r"[a-z\d]+", (self._family or "").lower()))
        found = re.search(rf"(?<![a-z\d]){words}(?![a-z\d])", file, re.IGNORECASE)
        return found[0] if found else ""

    def settle(self, results: Results) -> None:
        """Prefer the rows of files that name this family, since a tool's row names none."""
        if own := [row for row in results.measurements if self.name_in(row.upload.file)]:
            results.has_others |= len(own) < len(results.measurements)
            results.measurements = own
        scores = [row for row in results.scores if self.name_in(row.upload.file)]
        results.scores = scores or results.scores
        super().settle(results)

    def _identity(self, row: dict[str, Any], upload: Upload) -> Identity:
        stated = super()._identity(row, upload)
        if is_lm_eval(row):
            return stated | self._in_file_name(upload, stated.keys() | {"conc"})
        found = columns.quantities(row)
        own = {"conc": found.get("conc"), "rate": found.get("rate")}
        if not self._listed:
            own["rate"] = None if str(own["rate"]).lower() in ("inf", "infinity") else own["rate"]
            return {name: fields.clipped(value) for name, value in own.items() if value} | stated
        own |= {name: row.get(key) for name, key in LENGTHS.items()} | {
            "model": row.get("model_id")
        }
        known = {n: fields.clipped(v) for n, v in own.items() if v and n in self._listed} | stated
        return known | self._in_file_name(upload, known.keys())

    def _in_file_name(self, upload: Upload, known: Collection[str]) -> Identity:
        """The fields that a row does not state: the family's only value, or the one in its path."""
        found = {}
        for name in [name for name in self._listed if name not in known]:
            listed = self._listed[name]
            after_name = _mentioned(listed, upload.file, rf"{re.escape(name)}[-_=]?")
            values = listed if len(listed) == 1 else after_name or _mentioned(listed, upload.file)
            if len(values) == 1:
                (found[name],) = values
        return found

    def _measurement(self, row: dict[str, Any], common: dict[str, Any]) -> Measurement:
        found = columns.quantities(row)
        metrics = columns.metrics_in(found)
        # A row with no known number still shows that its point ran on the image that it names.
        if not metrics and not common["image"]:
            raise ValueError("the row has no known metric")
        counts = {"failed": found.get("failed"), "num_prompts": found.get("sent")}
        errors, requests, completed = self._requests(
            row | counts | {"completed": found.get("completed")}
        )
        version = self._at(row, self._mapping.version) or at(row, ["server_info", "version"])
        return Measurement(
            metrics=metrics,
            dataset=fields.stated(self._at(row, self._mapping.dataset) or row.get("dataset_name")),
            version=fields.stated(version),
            errors=errors,
            requests=requests,
            completed=completed,
            **common,
        )

    def _settings(self, row: dict[str, Any], upload: Upload) -> dict[str, str]:
        file = TIMESTAMP.sub("", PurePosixPath(upload.file).stem)
        if is_lm_eval(row):
            return {
                "model": fields.clipped(row.get("model_name", "")),
                "file": fields.clipped(file),
            }
        lengths = row.get("lengths") or tools.mean_lengths(row) or ""
        folder = TIMESTAMP.sub("", PurePosixPath(upload.file).parent.name)
        places = {"lengths": lengths, "file": file, "folder": folder}
        stated = columns.settings_in(row)
        # A free-form name may hold the version, which would keep the two sides from matching.
        names = {key: stated.pop(key) for key in ("tag", "label") if key in stated}
        return {key: fields.clipped(value) for key, value in (stated | places | names).items()}


def _mentioned(values: set[str], path: str, before: str = "") -> set[str]:
    """Those of `values` that stand in `path` as a whole number or word."""
    return {
        value
        for value in values
        if re.search(
            rf"{before}(?<!\d){re.escape(value)}(?!\d)"
            if value.isdecimal()
            else rf"(?<![a-z\d]){before}{re.escape(value)}(?![a-z\d])",
            TIMESTAMP.sub("", path),
            re.IGNORECASE,
        )
    }
