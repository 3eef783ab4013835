"""One-line summaries of a comparison: what changed, and what the verdict rests on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from klaud.messages import Message, say
from klaud.results.comparison import Comparison, EvalRow
from klaud.results.limits import signed
from klaud.results.measurements import Metric
from klaud.results.sentences import joined, listed

MOST_TASKS = 3


def changes(comparison: Comparison) -> Message:
    """What happened to throughput, latency and evals, gains included."""
    items = [
        _metric_change(metric, found)
        for metric in _leading(comparison.columns)
        if (found := _percents(comparison, metric.name))
    ]
    sentences = [say("results.changes", each=listed(items))] if items else []
    if comparison.rows and not items:
        sentences.append(say("results.not-compared"))
    if scores := list(_eval_changes(comparison.evals)):
        sentences.append(say("results.eval-changes", each=listed(scores[:MOST_TASKS])))
    return joined(sentences or [say("results.not-measured")])


def headline(comparison: Comparison) -> Message | None:
    """The median change of the leading metric, for a cell of a table."""
    for metric in _leading(comparison.columns):
        if found := _percents(comparison, metric.name):
            return say("results.change", metric=metric.title, change=signed(median(found), "%"))
    return None


def evidence(comparison: Comparison) -> Message:
    """What the verdict rests on: the points, the repeats, the controls and the baseline's age."""
    rows = comparison.rows
    if not comparison.found:
        return say("results.not-measured")
    if comparison.is_blind:
        return joined([say("results.not-compared"), *_engine_evidence(comparison)])
    controlled = [row for row in rows if row.controls]
    sentences = []
    if any(row.old for row in rows if not row.controls) or not rows:
        days = comparison.baseline_days
        key = "undated" if days is None else "recent" if days < 2 else "aged"
        sentences.append(say(f"results.baseline-{key}", days=days or 0))
        sentences += [say("results.image-assumed")] * comparison.image_assumed
    if repeated := [row for row in rows if any(one.run == "confirm" for one in row.repeats)]:
        sentences.append(say("results.repeated", count=len(repeated), total=len(rows)))
    if controlled:
        sentences.append(_control_evidence(comparison))
    elif comparison.regressions and rows:
        sentences.append(say("results.no-control"))
    if comparison.needs_confirming:
        count = sum(row.remeasure for row in rows)
        sentences.append(say("results.unconfirmed", count=count, total=len(rows)))
    return joined([*sentences, *_engine_evidence(comparison)])


def _engine_evidence(comparison: Comparison) -> list[Message]:
    if not (check := comparison.engine):
        return []
    if not check.versions:
        return [say("results.engine-unstated")]
    ran = {"engine": check.engine, "version": ", ".join(check.versions)}
    if check.verdict == "mismatch":
        return [say("results.engine-wrong", **ran)]
    if not check.matching:
        return [say("results.engine-unchecked", **ran)]
    return [say("results.engine-ran", count=check.matching, total=check.recipes, **ran)]


def _control_evidence(comparison: Comparison) -> Message:
    rows = [row for row in comparison.rows if row.controls]
    counts = {"count": len(rows), "total": len(comparison.rows)}
    for metric in _leading(comparison.columns):
        name = metric.name
        if ratios := [row.old[name] / row.published[name] for row in rows if name in row.published]:
            change = signed((median(ratios) - 1) * 100, "%")
            said = say("results.control-against", metric=metric.title, change=change, **counts)
            scaled = comparison.drift and len(rows) < comparison.compared
            return joined([said, say("results.scaled")]) if scaled else said
    return say("results.control-ran", **counts)


def _leading(columns: Sequence[Metric]) -> list[Metric]:
    """One throughput and at most two latencies. The others mostly repeat them."""
    judged = [metric for metric in columns if metric.role == "gated"]
    higher = [metric for metric in judged if metric.better == "higher"]
    higher.sort(key=lambda metric: metric.name != "total")
    return higher[:1] + [metric for metric in judged if metric.better == "lower"][:2]


def _percents(comparison: Comparison, name: str) -> list[float]:
    """Each point's change, from the median of its measurements."""
    return [
        (row.median(name) / row.old[name] - 1) * 100
        for row in comparison.rows
        if row.percent(name) is not None
    ]


def _metric_change(metric: Metric, found: Sequence[float]) -> Message:
    low, middle, high = (signed(pick, "%") for pick in (min(found), median(found), max(found)))
    if low == high or metric.better == "lower":
        return say("results.change", metric=metric.title, change=middle)
    return say("results.change-range", metric=metric.title, change=middle, low=low, high=high)


def _eval_changes(evals: Sequence[EvalRow]) -> Iterator[Message]:
    """One phrase for each task, the worst first."""
    by_task = defaultdict[str, list[EvalRow]](list)
    for row in sorted(evals, key=lambda row: (not row.flag, row.old is None, row.points or 0)):
        by_task[row.task].append(row)
    for task, (worst, *_) in by_task.items():
        if worst.points is None:
            yield say("results.task-alone", task=task, score=f"{worst.new:.1%}")
        elif worst.flag or worst.points > (worst.margin or 0) * 100:
            yield say("results.change", metric=task, change=signed(worst.points, " pp"))
        else:
            yield say("results.task-same", task=task)
