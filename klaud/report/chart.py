"""The old and the new image's curves, as an SVG that reads on light and dark pages."""

from collections.abc import Sequence
from itertools import cycle
from xml.etree.ElementTree import tostring

from klaud.messages import Language, say
from klaud.results.comparison import Comparison
from klaud.results.measurements import Metric

# The background is the page's, so each colour has a contrast above 3:1 on white and on black.
INK, GRID = "#737d89", "rgba(115, 125, 137, 0.35)"
PAIRS = (("#c9720f", "#2f81f7"), ("#d6569b", "#1f9d55"), ("#8a8f2a", "#986ee2"))
FONT = "-apple-system, 'Segoe UI', 'Noto Sans', Helvetica, Arial, sans-serif"

Dot = tuple[float, float]


def draw(results: Comparison, axes: Sequence[str], languages: Sequence[Language]) -> bytes | None:
    """Draw the chart, or return None if no point has both numbers. It is deterministic."""
    metrics = [metric for name in axes for metric in results.columns if metric.name == name]
    if len(metrics) != 2:
        return None
    x, y = metrics

    curves = list(dict.fromkeys(row.curve for row in results.rows))
    series = []
    for curve, colours in zip(curves, cycle(PAIRS), strict=False):
        for side, colour in zip(("old", "new"), colours, strict=True):
            numbers = [getattr(row, side) for row in results.rows if row.curve == curve]
            if dots := [(n[x.name], n[y.name]) for n in numbers if x.name in n and y.name in n]:
                name = " / ".join(say(f"post.{side}").text(language) for language in languages)
                name += f" {curve}" * (len(curves) > 1)
                series.append((name, colour, side == "old", dots))
    return _svg(series, x, y, languages[0]) if series else None


def frontier(dots: Sequence[Dot], x: Metric, y: Metric) -> list[Dot]:
    """The dots that no other beats on both axes. Joining all would zigzag between deployments."""
    across, up = (1 if metric.better == "higher" else -1 for metric in (x, y))
    best: list[Dot] = []
    for dot in sorted(dots, key=lambda dot: (-across * dot[0], -up * dot[1])):
        if not best or up * dot[1] > up * best[-1][1]:
            best.append(dot)
    return best


def _axis(metric: Metric, language: Language) -> str:
    title = metric.title.text(language)
    return title[:1].upper() + title[1:] + f" ({metric.unit})" * bool(metric.unit)


def _svg(
    series: list[tuple[str, str, bool, list[Dot]]], x: Metric, y: Metric, language: Language
) -> bytes:
    import pygal  # Slow to import, and needed once a bump.
    from pygal.style import Style

    style = Style(
        background="transparent",
        plot_background="transparent",
        foreground=INK,
        foreground_strong=INK,
        foreground_subtle=GRID,
        guide_stroke_color=GRID,
        major_guide_stroke_color=GRID,
        guide_stroke_dasharray="none",
        major_guide_stroke_dasharray="none",
        colors=[colour for _, colour, _, _ in series] * 2,
        opacity=1,
        stroke_width=2,
        font_family=FONT,
        label_font_size=13,
        major_label_font_size=13,
        title_font_size=14,
        legend_font_size=14,
    )
    chart = pygal.XY(
        style=style,
        width=720,
        height=345 + 12 * len(series),
        # pygal keeps room in the legend for the lines too, which have no entry.
        margin_bottom=12 - 15 * (len(series) // 2),
        explicit_size=True,
        margin=12,
        x_title=_axis(x, language),
        y_title=_axis(y, language),
        legend_at_bottom=True,
        legend_at_bottom_columns=2,
        truncate_legend=-1,
        max_scale=7,
        dots_size=4,
        range=(0, max(dot[1] for *_, dots in series for dot in dots) * 1.1),
        value_formatter=lambda value: f"{value:,.10g}",
        x_value_formatter=lambda value: f"{value:,.10g}",
        no_prefix=True,
        js=(),
    )
    chart.uuid = "klaud"
    for name, _, _, dots in series:
        chart.add(name, dots, stroke=False)
    for _, _, dashed, dots in series:
        line = {"dasharray": "6, 4"} if dashed else None
        chart.add(None, frontier(dots, x, y), show_dots=False, stroke_style=line)
    root = chart.render_tree()
    # GitHub runs no script, and pygal's comments hold today's date.
    for parent in list(root.iter()):
        parent[:] = [one for one in parent if isinstance(one.tag, str) and one.tag != "script"]
    return bytes(tostring(root, encoding="utf-8"))
