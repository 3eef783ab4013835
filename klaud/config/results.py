"""How results are read, where the baseline comes from, and what counts as a regression."""

from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from klaud.config.section import Duration, Pattern, Section

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
TimeLimit = Annotated[str, Field(pattern=r"^\d+(\.\d+)? ?m?s$")]

INFERENCEX_METRICS = (
    "output",
    "total",
    "interactivity",
    "ttft",
    "tpot",
    "p99-ttft",
    "p99-tpot",
    "power",
    "clips",
    "clip-latency",
)
NATIVE_METRICS = {
    **dict.fromkeys(("output", "total", "throughput"), "tok/s"),
    "requests": "req/s",
    **{
        statistic + name: "ms"
        for name in ("ttft", "tpot", "itl", "latency")
        for statistic in ("", "median-")
    },
    **dict.fromkeys(("unitless-ttft", "unitless-tpot"), ""),
    **dict.fromkeys(("p99-ttft", "p99-tpot"), "ms"),
}
"""Those read from common tools' files when `results.metrics` is empty, with their units."""


class MetricField(Section):
    field: str
    """Dotted path of the number in a result row."""
    better: Literal["higher", "lower"]
    """Which way is an improvement."""
    unit: str = ""
    """Shown in the column's heading."""
    scale: Positive = 1
    """Multiplies the row's number to give `unit`: 1000 shows seconds as `ms`."""


class EvalFields(Section):
    task: str = "task"
    """Dotted path of the task's name."""
    score: str = "score"
    """Dotted path of the score, from 0 to 1. A row that has it is an eval."""
    samples: str = "samples"
    """Dotted path of the number of samples, which gives the standard error."""


class ResultFormat(Section):
    format: Literal["generic", "inferencex"] = "generic"
    """`inferencex` knows that repository's artifacts, and ignores the paths here."""
    artifacts: Pattern = "result"
    """Matches the names of artifacts that hold results. Unset, and with no `metrics`, `bench`,
    `perf`, `eval` and `guidellm` match too."""
    rows: str = ""
    """Dotted path of the list of rows in a file. Empty if the file is a row, or a list of them."""
    point: dict[str, str] = {}
    """Dotted path of each field that identifies a point, where it is not the field's own name."""
    image: str = "image"
    """Dotted path of the image that a row was measured on."""
    family: str = "family"
    """Dotted path of the family's name. A row that names another family is left out."""
    commit: str = ""
    """Dotted path of the commit under test. If set, it must be the bump's head."""
    version: str = "engine_version"
    """Dotted path of the engine version that the server reported."""
    check_version: bool = True
    """Require that the engine version in results or server logs is the new image's."""
    dataset: str = "dataset"
    """Dotted path of the dataset's name. Only equal datasets are compared."""
    errors: str = "errors"
    """Dotted path of the number of failed requests."""
    requests: str = "requests"
    """Dotted path of the number of requests sent."""
    metrics: dict[str, MetricField] = {}
    """The columns of the result table, by name. Leave it empty for [common tools](results.md)."""
    evals: EvalFields | None = None
    """Where a row has its eval. Unset, only lm-eval's files give evals."""
    chart: Annotated[list[str], Field(min_length=2, max_length=2)] | None = None
    """The metrics on the chart's x and y axes. By default the second and the first."""

    @property
    def metric_names(self) -> tuple[str, ...]:
        if self.format == "inferencex":
            return INFERENCEX_METRICS
        return tuple(self.metrics or NATIVE_METRICS)

    def is_time(self, name: str) -> bool:
        if self.format == "inferencex":
            return name.endswith(("ttft", "tpot", "latency"))
        return (self.metrics[name].unit if self.metrics else NATIVE_METRICS[name]) in ("s", "ms")

    def require_metrics(self, *names: str) -> None:
        for name in names:
            if name not in self.metric_names:
                known = ", ".join(self.metric_names)
                raise ValueError(f"no metric `{name}` (the metrics are {known})")

    @model_validator(mode="after")
    def _chart_has_metrics(self) -> Self:
        self.require_metrics(*self.chart or ())
        return self


class BaselineSource(Section):
    source: Literal["dashboard", "artifacts", "file", "control", "none"] = "none"
    """Where the old image's numbers come from. `artifacts` are those of green sweeps on the
    default branch, and `control` runs the old image."""
    url: str = ""
    """Base URL of the dashboard's API."""
    models: dict[str, str] = {}
    """Model prefix to the dashboard's name for it. Others are looked up on the dashboard."""
    file: str = ""
    """Path of a file of result rows on the default branch. It may use `{family}`."""
    runs: Annotated[int, Field(ge=1, le=100)] = 10
    """How many green sweeps are searched for `artifacts`, newest first."""
    max_age: Duration = timedelta(days=90)
    """An older baseline is checked by running the old image, where controls are on."""

    def is_too_old(self, days: int | None) -> bool:
        return days is not None and timedelta(days=days) > self.max_age

    def path_for(self, family: str) -> str:
        return self.file.replace("{family}", family) if self.source == "file" else ""

    @model_validator(mode="after")
    def _names_its_source(self) -> Self:
        needed = {"dashboard": "url", "file": "file"}.get(self.source)
        if needed and not getattr(self, needed):
            raise ValueError(f"`source: {self.source}` needs `{needed}`")
        return self


class Tolerance(Section):
    note: Positive | None = None
    """Percent worse than the baseline that is pointed out."""
    fail: Positive | None = None
    """Percent worse than the baseline that ends a bump `regressed`."""
    overall: Positive | None = None
    """The same for the median over all points. Unless set: `fail`, or half of it for throughput."""


class ThroughputTolerance(Tolerance):
    note: Positive | None = 5
    """Percent lower than the baseline that is pointed out."""
    fail: Positive | None = 10
    """Percent lower than the baseline that ends a bump `regressed`."""


class LatencyTolerance(Tolerance):
    note: Positive | None = 10
    """Percent higher than the baseline that is pointed out."""
    fail: Positive | None = 25
    """Percent higher than the baseline that ends a bump `regressed`."""


class MetricTolerance(Tolerance):
    ceiling: Positive | TimeLimit | None = None
    """A value above this ends a bump `regressed`, whatever the baseline: a number in the
    metric's unit, or a time such as `2000ms`."""


class Regression(Section):
    throughput: ThroughputTolerance = Field(default_factory=ThroughputTolerance)
    """For metrics where higher is better."""
    latency: LatencyTolerance = Field(default_factory=LatencyTolerance)
    """For metrics where lower is better."""
    metrics: dict[str, MetricTolerance] = {}
    """By metric name. A key set here replaces the one above, and `null` turns it off."""
    standard_errors: Positive = 2
    """An eval regresses when it drops by more than this many standard errors of the difference."""
    failed_requests: Positive | None = 5
    """Percent of a point's requests that may fail, beyond the baseline's share."""
    gain: Positive | None = 100
    """Percent more throughput that is pointed out as too good to believe."""

    def require_fit(self, results: ResultFormat) -> None:
        results.require_metrics(*self.metrics)
        for name, tolerance in self.metrics.items():
            if isinstance(tolerance.ceiling, str) and not results.is_time(name):
                raise ValueError(f"`{name}` is not in `s` or `ms`, so its ceiling must be a number")
