from xml.etree import ElementTree

import pytest

from klaud.report import chart
from klaud.results.inferencex import InferenceX
from tests.results.rows import compared, old, point, row

METRICS = {metric.name: metric for metric in InferenceX.metrics}


def drawn(before):
    after = [row(4), row(8, median_intvty=30, tput_per_gpu=300)]
    results = compared(before, after, points=[point(4), point(8)])
    return chart.draw(results, InferenceX.axes, ["en", "zh"])


@pytest.mark.parametrize(("before", "dots"), [([old(4), old(8)], 4), ([], 2)])
def test_it_has_a_dot_for_each_old_and_new_point_and_nothing_to_run_or_fetch(before, dots):
    svg = drawn(before)

    tags = [element.tag.rpartition("}")[2] for element in ElementTree.fromstring(svg).iter()]
    assert tags.count("circle") == dots
    assert "script" not in tags
    assert (b"Baseline" in svg) == bool(before)
    assert svg == drawn(before)


@pytest.mark.parametrize("value", [1e-9, 1, 1e14])
def test_one_point_of_any_size_can_be_drawn(value):
    results = compared([], [row(median_intvty=value, tput_per_gpu=value)])

    assert chart.draw(results, InferenceX.axes, ["zh"]).count(b"<circle") == 1


def test_there_is_none_without_both_numbers():
    results = compared([], [row(median_intvty=None)])

    assert chart.draw(results, InferenceX.axes, ["en"]) is None


@pytest.mark.parametrize(
    ("x", "line"), [("interactivity", [(9, 1), (5, 6), (1, 9)]), ("ttft", [(1, 9)])]
)
def test_the_line_joins_the_points_that_no_other_beats(x, line):
    assert chart.frontier([(1, 9), (4, 2), (5, 6), (9, 1)], METRICS[x], METRICS["total"]) == line


def luminance(colour):
    channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("page", ["#ffffff", "#0d1117"])
def test_every_colour_stands_out_on_light_and_dark(page):
    for colour in (chart.INK, *(colour for pair in chart.PAIRS for colour in pair)):
        darker, lighter = sorted([luminance(colour), luminance(page)])
        assert (lighter + 0.05) / (darker + 0.05) >= 3, colour
