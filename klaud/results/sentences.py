"""Builds the sentences that hold numbers and lists."""

from collections.abc import Sequence
from functools import reduce

from klaud.messages import Message, say
from klaud.results.limits import Series, signed


def joined(sentences: Sequence[Message]) -> Message:
    return reduce(lambda one, other: say("results.and", one=one, other=other), sentences)


def listed(items: Sequence[Message]) -> Message:
    return reduce(lambda one, other: say("results.comma", one=one, other=other), items)


def percent(value: float) -> str:
    return f"{round(value, 1):g}%"


def amount(value: float, unit: str) -> str:
    return percent(value) if unit == "%" else f"{value:,.6g} {unit}".strip()


def each_measurement(series: Series) -> Message:
    """Lists the new image's measurements, each as its change or, with no baseline, its value."""
    items = [
        say(
            f"results.in-{sample.run}",
            figure=signed(series.change(value), "%")
            if series.old
            else amount(value, series.metric.unit),
        )
        for sample in series.row.samples
        if (value := series.read(sample)) is not None
    ]
    return say("results.measured", each=listed(items))
