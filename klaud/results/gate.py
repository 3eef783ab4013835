"""Which changes are pointed out, and which end a bump `regressed`."""

import math
import re
from dataclasses import dataclass

from klaud.config.results import Regression
from klaud.messages import Message, say
from klaud.results.comparison import Comparison, EvalRow, Level, Row
from klaud.results.measurements import Metric

MILLISECONDS = {"ms": 1, "s": 1000}


@dataclass(frozen=True)
class Limits:
    note: float | None
    fail: float | None
    ceiling: float | None

    @property
    def relative(self) -> bool:
        return bool(self.note or self.fail)

    def __bool__(self) -> bool:
        return bool(self.relative or self.ceiling)


@dataclass(frozen=True)
class Finding:
    level: Level
    severity: float
    """In multiples of its limit, so that unlike metrics can be ranked."""
    message: Message


def limits_for(metric: Metric, regression: Regression) -> Limits:
    usual = regression.throughput if metric.better == "higher" else regression.latency
    note, fail = (usual.note, usual.fail) if metric.role == "gated" else (None, None)
    own = regression.metrics.get(metric.name)
    if not own:
        return Limits(note, fail, None)
    return Limits(
        own.note if "note" in own.model_fields_set else note,
        own.fail if "fail" in own.model_fields_set else fail,
        _in_unit(own.ceiling, metric.unit) if isinstance(own.ceiling, str) else own.ceiling,
    )


def _in_unit(time: str, unit: str) -> float:
    amount, written = re.findall(r"[\d.]+|m?s", time)
    return float(float(amount) * MILLISECONDS[written] / MILLISECONDS[unit])


def judge_metric(
    row: Row, metric: Metric, limits: Limits, smoke: Comparison | None
) -> Finding | None:
    value, percent = row.new.get(metric.name), row.percent(metric.name)
    # Rounded, so that 100 to 90 is the 10% that a reader takes it for.
    worse = round((percent or 0) * (-1 if metric.better == "higher" else 1), 6)
    about: dict[str, str | Message] = {"point": row.label, "metric": metric.title}
    level: Level = "fail"
    if limits.fail and worse >= limits.fail:
        severity = worse / limits.fail
        message = say("results.worse", change=signed(percent or 0, "%"), **about)
    elif value and limits.ceiling is not None and value > limits.ceiling:
        severity = value / (limits.ceiling or value)
        shown, ceiling = (f"{n:,.6g} {metric.unit}".strip() for n in (value, limits.ceiling))
        message = say("results.over-ceiling", value=shown, ceiling=ceiling, **about)
    elif limits.note and worse >= limits.note:
        level, severity = "note", worse / limits.note
        message = say("results.worse", change=signed(percent or 0, "%"), **about)
    else:
        return None
    if smoke:
        message = say("results.and", one=message, other=_in_smoke(row, metric, smoke))
    return Finding(level, severity, message)


def _in_smoke(row: Row, metric: Metric, smoke: Comparison) -> Message:
    same = next((other for other in smoke.rows if other.label == row.label), None)
    if not same:
        elsewhere = any(metric.name in other.flags for other in smoke.rows)
        return say("results.smoke-elsewhere" if elsewhere else "results.smoke-absent")
    percent = same.percent(metric.name)
    if percent is not None:
        figure = signed(percent, "%")
    elif metric.name in same.new:
        figure = f"{same.new[metric.name]:,.6g} {metric.unit}".strip()
    else:
        return say("results.smoke-absent")
    saw = metric.name in same.flags
    return say("results.smoke-same" if saw else "results.smoke-differs", figure=figure)


def eval_margin(old: float | None, new: float | None, regression: Regression) -> float | None:
    """From the two standard errors. If only one side gives its own, it stands for both."""
    if old is None and new is None:
        return None
    one, other = old if old is not None else new, new if new is not None else old
    return regression.standard_errors * math.hypot(one or 0, other or 0)


def judge_eval(row: EvalRow, regression: Regression) -> Finding | None:
    drop = -(row.points or 0)
    if drop <= 0:
        return None
    about = {"point": row.label, "task": row.task, "change": signed(-drop, " pp")}
    if row.margin is None:
        # With no way to tell chance from harm, the score is held to throughput's limit.
        severity = drop / (row.old or 1) / (regression.throughput.fail or math.inf)
        level: Level = "fail" if severity >= 1 else "note"
        return Finding(level, severity, say("results.eval-untested", **about))
    margin = row.margin * 100
    if drop <= margin:
        return None
    message = say("results.eval-worse", margin=f"{margin:.1f} pp", **about)
    return Finding("fail", drop / (margin or drop), message)


def signed(value: float, unit: str) -> str:
    return f"{value:+z,.1f}{unit}"
