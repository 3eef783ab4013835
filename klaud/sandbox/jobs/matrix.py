"""InferenceX's job matrix for one entry of a master config, and the names that it gives jobs.

It reads the entry itself, so that a mistake in klaud's preset is not repeated here.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from klaud.recipes.family import Family, Point
from klaud.recipes.layouts.points import points_of, rows_of

LEAST_EVAL_CONCURRENCY = 16
EVAL_LENGTHS = (8192, 1024)
SHORT_NAMES = {"sglang": "sgl", "dynamo-sglang": "dyn-sgl", "sglang-disagg": "sgl-disagg"}
SIZES = {"pp": "pp", "dcp": "dcp-size", "pcp": "pcp-size", "ep": "ep"}


@dataclass(frozen=True, eq=False)
class Row:
    """One job of a matrix."""

    entry: dict[str, Any]
    space: dict[str, Any]
    """Its row of the entry's search space."""
    lengths: tuple[int, int] | None
    """None for AgentX."""
    points: Sequence[Point]
    is_eval: bool = False

    @property
    def is_multinode(self) -> bool:
        return bool(self.entry.get("multinode"))

    @property
    def highest(self) -> Point:
        return max(self.points, key=lambda point: point.concurrency)

    @property
    def workload(self) -> str:
        return "".join(f"{length // 1024}k" for length in self.lengths or ()) or "agentic"

    def group(self, *, with_lengths: bool) -> str:
        """The name of the workflow's job that holds it."""
        words = ["multi-node"] * self.is_multinode + ["agentic"] * (not self.lengths)
        if self.is_eval:
            words.append("eval")
        elif self.lengths:
            words = (words or ["single-node"]) + [self.workload] * with_lengths
        return " ".join([*words, "/"])

    @property
    def title(self) -> str:
        """The job's name after its priority. A part that is empty leaves its space behind."""
        entry, space = self.entry, self.space
        shape = [_shape(self._prefill)]
        if self.is_multinode and entry.get("disagg"):
            prefill, decode = (f"{block.get('num-worker', 1)}" for block in self._roles)
            shape = [f"{prefill}P ({shape[0]})", f"x {decode}D ({_shape(self._roles[1])})"]
        elif self.is_multinode:
            shape = [f"({shape[0]})", ""]
        offloading = space.get("kv-offloading", "none")
        words = [
            *(entry[key] for key in ("model-prefix", "precision", "runner")),
            SHORT_NAMES.get(entry["framework"], entry["framework"]),
            *shape,
            space.get("spec-decoding", "none").removeprefix("none"),
            "" if offloading == "none" else f"{offloading} KV offload",
            "" if self._backend in ("none", "default") else self._backend,
            f"c{self._concurrencies}",
        ]
        return " ".join(words) + " | eval-only" * self.is_eval

    @property
    def experiment(self) -> str:
        model = self.entry["model-prefix"]
        if self.lengths:
            return f"{model}_{self.workload}"
        offloading = self.space.get("kv-offloading", "none")
        offload = "kvnone" if offloading == "none" else f"kv{offloading}-{self._backend}"
        return f"{model}_tp{self._prefill['tp']}_conc{self._concurrencies}_{offload}"

    def stem(self, runner: str) -> str:
        """What the names of its artifacts end in. A rerun on another runner changes it."""
        entry, shape = self.entry, _sizes(self._prefill, "dpa")
        if self.is_multinode:
            shape = "_".join(
                f"{role}-{_sizes(block, 'dp')}-nw{block.get('num-worker', 1)}"
                for role, block in zip(("prefill", "decode"), self._roles, strict=True)
            )
        parts = [self.experiment, entry["precision"], entry["framework"], shape]
        parts += [f"disagg-{bool(entry.get('disagg'))}".lower()]
        parts += [f"spec-{self.space.get('spec-decoding', 'none')}", f"conc{self._concurrencies}"]
        return "_".join([*parts, runner])

    @property
    def _prefill(self) -> Any:
        return self.space.get("prefill") or self.space.get("worker") or self.space

    @property
    def _roles(self) -> tuple[Any, Any]:
        return self._prefill, self.space.get("decode") or self._prefill

    @property
    def _backend(self) -> str:
        return str((self.space.get("kv-offload-backend") or {}).get("name", "none"))

    @property
    def _concurrencies(self) -> str:
        return "x".join(str(point.concurrency) for point in self.points)


def benchmark_rows(entry: dict[str, Any], family: Family, wanted: Collection[str]) -> list[Row]:
    """The jobs for the points whose keys are wanted.

    A multi-node job with fixed lengths runs all its concurrencies. Any other runs one.
    """
    own = defaultdict[str, list[Point]](list)
    for point in family.points:
        own[point.key].append(point)
    rows = []
    for lengths, space in rows_of(entry):
        listed = points_of(entry, lengths, space, recipe="", variant="", nodes=1)
        # Two rows may share a key and differ in their recipe.
        same = [own[point.key] for point in listed if point.key in wanted]
        points = [twins.pop(0) if twins[1:] else twins[0] for twins in same]
        batches = [points] if lengths and entry.get("multinode") else [[one] for one in points]
        rows += [Row(entry, space, lengths, batch) for batch in batches if batch]
    return rows


def eval_rows(rows: Sequence[Row], *, agentic: bool) -> list[Row]:
    """The jobs that are repeated as evals."""
    groups = defaultdict[str, list[Row]](list)
    for row in rows:
        if row.highest.identity["workload"] == "video":
            continue
        is_loaded = row.highest.concurrency >= LEAST_EVAL_CONCURRENCY
        if row.lengths == EVAL_LENGTHS and is_loaded:
            groups[_deployment(row)].append(row)
        elif agentic and not row.lengths and (is_loaded or not row.is_multinode):
            groups[f"agentic {_deployment(row) if row.is_multinode else ''}"].append(row)
    chosen = {row for group in groups.values() for row in _evaluated(group)}
    return [replace(row, is_eval=True) for row in rows if row in chosen]


def _deployment(row: Row) -> str:
    if row.is_multinode:
        return str(sorted(item for item in row.space.items() if not item[0].startswith("conc-")))
    return f"{row.space.get('spec-decoding', 'none')} {bool(row.space.get('dp-attn'))}"


def _evaluated(group: Sequence[Row]) -> Iterator[Row]:
    """The highest concurrency, and on a single node with fixed lengths the median too."""
    if group[0].is_multinode or not group[0].lengths:
        yield max(group, key=lambda row: row.highest.concurrency)
        return
    loads = sorted({row.highest.concurrency for row in group})
    chosen = loads[-1], loads[len(loads) // 2]
    yield from (row for row in group if row.highest.concurrency in chosen)


def _shape(block: Any) -> str:
    sizes = [f"{name.upper()}{block[key]}" for name, key in SIZES.items() if block.get(key, 1) != 1]
    return "/".join([f"TP{block['tp']}", *sizes, *["DPA"] * bool(block.get("dp-attn"))])


def _sizes(block: Any, attention: str) -> str:
    sizes = [f"{name}{block.get(key, 1)}" for name, key in SIZES.items()]
    return "-".join(
        [f"tp{block['tp']}", *sizes, f"{attention}{bool(block.get('dp-attn'))}".lower()]
    )
