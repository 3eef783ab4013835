"""What klaud must know of a repository's result files."""

import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from klaud.messages import say
from klaud.recipes.family import Identity, Point, key_of
from klaud.results.documents import MOST_ROWS, SUFFIXES, TooMany, is_crowded, is_csv, parse
from klaud.results.fields import MALFORMED, clipped
from klaud.results.measurements import Measurement, Metric, Results, Score, Upload


class Format(ABC):
    metrics: tuple[Metric, ...]
    axes: tuple[str, ...]
    """The metrics on the chart's x and y axes."""
    has_evals = True
    """Whether each eval that a sweep's jobs or manifest plan must have a score."""
    names_eval_jobs = False
    """Whether every job that runs an eval says so in its name."""
    repeats_evals = False
    """Whether each eval of the baseline must have one."""
    names_image = False
    """Whether every row should name its image, even where the run's commit is known."""
    unknown_file = ""
    """The key of the message for a file with no row of this format."""

    @abstractmethod
    def wants_artifact(self, name: str) -> bool: ...

    @abstractmethod
    def reading(self, row: dict[str, Any], upload: Upload) -> Measurement | Score | None:
        """Reads one row. Gives None for another family's, and raises one of MALFORMED if bad."""

    @abstractmethod
    def label(self, identity: Identity) -> str:
        """A name for the point that no other point of its family has."""

    def wants_file(self, name: str) -> bool:
        return name.lower().endswith(SUFFIXES)

    def usual(self, identity: Identity) -> Collection[str]:
        """The metrics whose absence from this point's row is pointed out."""
        return [metric.name for metric in self.metrics if metric.role == "gated"]

    def required(self, identity: Identity) -> Collection[str]:
        """The metrics without which the row is no result, whatever the baseline has."""
        return ()

    def is_aggregate(self, artifact: str) -> bool:
        """Whether the artifact only collects the rows of others."""
        return False

    def key(self, identity: Identity) -> str:
        """A string that a point and its rows share, however their source spells the fields."""
        return key_of(identity)

    def eval_key(self, identity: Identity) -> str:
        return self.key(identity)

    def eval_shape(self, identity: Identity) -> str:
        """A string that an eval shares with the points whose deployment it checks."""
        return self.eval_key(identity)

    def family_key(self, identity: Identity) -> str:
        """A string that all points of one family share, those that it has dropped included."""
        return ""

    def footnotes(self, points: Sequence[Point]) -> list[str]:
        """Keys of the messages that explain these points' columns."""
        return []

    def rows(self, documents: Mapping[str, Any], into: Results) -> Iterator[tuple[str, Any]]:
        """Each row of one upload, with its file's name."""
        for name, document in documents.items():
            for row in document if isinstance(document, list) else [document]:
                yield name, row

    def read(self, files: Mapping[str, bytes], upload: Upload, into: Results) -> None:
        """Adds one upload's rows. What cannot be read becomes a problem, never an error."""
        if is_crowded(files):
            largest = max(files, key=lambda name: len(files[name]))
            into.report(say("results.too-many", file=clipped(largest)))
            return
        stems = {name.rpartition(".")[0] for name in files if not is_csv(name)}
        documents = {}
        for name, content in files.items():
            # Several tools write a table beside their JSON report, with less in it.
            if is_csv(name) and name.rpartition(".")[0] in stems:
                continue
            try:
                documents[name] = parse(name, content)
            except TooMany:
                into.report(say("results.too-many", file=clipped(name)))
            except ValueError:
                key = "results.broken-csv" if is_csv(name) else "results.broken-json"
                into.report(say(key, file=clipped(name)))
        self.add(documents, upload, into)

    def add(self, documents: Mapping[str, Any], upload: Upload, into: Results) -> None:
        """Adds the rows of parsed files."""
        seen, unusable = Counter[str](), Counter[str]()
        for number, (name, row) in enumerate(self.rows(documents, into)):
            if max(number, len(into.measurements) + len(into.scores)) >= MOST_ROWS:
                into.report(say("results.too-many", file=clipped(name)))
                break
            seen[name] += 1
            # A table often sums up results that have files of their own.
            source = replace(upload, file=name, aggregate=upload.aggregate or is_csv(name))
            try:
                found = self.reading(row, source)
                found = found and replace(found, date=_date(row), run=_run(row))
            except MALFORMED:
                unusable[name] += 1
                continue
            if isinstance(found, Score):
                into.scores.append(found)
            elif found:
                into.measurements.append(found)
            else:
                into.has_others = True
        for name, count in unusable.items():
            if count == seen[name] and self.unknown_file:
                into.report(say(self.unknown_file, file=clipped(name)), "unknown")
            else:
                into.report(say("results.bad-rows", file=clipped(name), count=count))

    def name_in(self, file: str) -> str:
        """The family's name, if its rows are known by their files' paths and this one has it."""
        return ""

    def settle(self, results: Results) -> None:  # noqa: B027
        """Decides what needs every row of a run, once they are all read."""

    def labels(self, points: Sequence[Point]) -> dict[str, str]:
        """Gives each point's key the shortest label that no other point has."""
        distinct = {self.key(point.identity): point for point in points}
        uses = Counter(point.label for point in distinct.values())
        alike = defaultdict[str, list[Identity]](list)
        for point in distinct.values():
            label = point.label if uses[point.label] == 1 else self.label(point.identity)
            alike[label].append(point.identity)
        labels = {
            self.key(one): " ".join([*_distinguishing(one, group), label])
            for label, group in alike.items()
            for one in group
        }
        return {key: labels[key] for key in distinct}

    def eval_labeller(self, points: Sequence[Point]) -> Callable[[Identity], str]:
        """Returns a function that labels an eval as the point that it ran at, if there is one."""
        labels, at = self.labels(points), defaultdict[str, list[Identity]](list)
        for point in points:
            at[self.eval_key(point.identity)].append(point.identity)

        def label(identity: Identity) -> str:
            same = at[self.eval_key(identity)]
            same = [one for one in same if one.get("workload") == identity.get("workload")] or same
            return labels[self.key(same[0])] if same else self.label(identity)

        return label


def _distinguishing(one: Identity, group: Sequence[Identity]) -> list[str]:
    """The values of `one` for the fields that differ within its group."""
    return [value for name, value in one.items() if any(o.get(name) != value for o in group)]


def _date(row: dict[str, Any]) -> str:
    """The row's date in ISO form. vLLM writes `20260822-101500`."""
    found = re.match(r"(20\d\d)-?(\d\d)-?(\d\d)(?!\d)", clipped(row.get("date")))
    return "-".join(found.groups()) if found else ""


def _run(row: dict[str, Any]) -> str:
    """The URL of the row's run, without the attempt, which only benchmark rows name."""
    return clipped(row.get("run_url") or "").partition("/attempts/")[0]
