"""`klaud compare`: the result tables, from files."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from klaud.cli.families import no_family
from klaud.cli.options import Json, Repo
from klaud.cli.output import print_line
from klaud.errors import InputError

if TYPE_CHECKING:
    from klaud.config.settings import Settings
    from klaud.recipes.family import Family
    from klaud.results.comparison import Comparison

SOURCE = "A result file, a downloaded artifact, or a folder of either."


def compare(
    results: Annotated[list[Path], typer.Argument(metavar="RESULTS", help=SOURCE)],
    baseline: Annotated[
        list[Path], typer.Option(metavar="FILE", help=f"{SOURCE} May be given more than once.")
    ],
    family: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Expect this family's points, as the checkout has them."),
    ] = None,
    old_image: Annotated[
        str | None, typer.Option(metavar="IMAGE", help="Use only baseline rows that name it.")
    ] = None,
    new_image: Annotated[
        str | None, typer.Option(metavar="IMAGE", help="Accept only results that name it.")
    ] = None,
    repo: Repo = Path(),
    as_json: Json = False,
) -> None:
    """Set result files beside a baseline, in the tables that the bot would post."""
    from klaud.config.load import CONFIG_PATH, load_settings, parse_settings
    from klaud.report import posts, runs
    from klaud.results.offline import compare_files

    configured = (repo / CONFIG_PATH).exists() or not repo.is_dir()
    settings = load_settings(repo) if configured else parse_settings("preset: inferencex")
    chosen = _family(family, repo, settings) if family else None
    comparison = compare_files(baseline, results, settings, chosen, old_image, new_image)
    if as_json:
        _print_json(comparison, runs.verdict(comparison))
    elif sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(posts.comparison(comparison, settings)))
    else:
        for line in posts.comparison(comparison, settings).splitlines():
            print_line(line)


def _family(name: str, repo: Path, settings: "Settings") -> "Family":
    from klaud.recipes.files import Checkout
    from klaud.recipes.layouts import layout_for

    files = Checkout(repo)
    families = layout_for(settings, files).families(files)
    if name not in families:
        raise no_family(name, list(families))
    if families[name].problem:
        raise InputError(f"{families[name].file}: {name}: {families[name].problem}")
    return families[name]


def _print_json(comparison: "Comparison", verdict: str) -> None:
    from klaud.cli.tool_models import CompareOutput

    points = [
        row.model_dump(include={"label", "new", "old", "flags", "errors", "remeasure"})
        | {"percent": {metric: row.percent(metric) for metric in row.new}}
        for row in comparison.rows
    ]
    absent = [
        {"label": label, "reason": remark.reason}
        for remark in (*comparison.unproven, *comparison.uncompared)
        for label in remark.points
    ]
    units = {metric.name: metric.unit for metric in comparison.columns}
    copied = "evals", "dataset_assumed", "gaps", "regressions", "notes", "footnotes"
    fields = {"verdict": verdict, "units": units, "points": points, "not_available": absent}
    fields |= {name: getattr(comparison, name) for name in copied}
    CompareOutput.model_validate(fields).show()
