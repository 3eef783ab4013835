"""Reads a green run's results and sets them beside the baseline."""

from collections.abc import Sequence

from klaud.bot.context import Context
from klaud.bot.state.store import BRANCH
from klaud.github.actions import Job, Run
from klaud.github.git import blob_id
from klaud.records.bump import Bump
from klaud.report.chart import draw
from klaud.results.collect import collect, format_for
from klaud.results.comparison import Comparison
from klaud.results.expected import Expected
from klaud.results.matching import compare
from klaud.results.measurements import Baseline


async def assess(context: Context, candidate: Bump, run: Run, jobs: Sequence[Job]) -> Comparison:
    family, settings = candidate.family, context.settings
    full = candidate.attempt.phase == "sweep"
    form = format_for(settings, family.name, family.points)
    expected = Expected(
        points=family.points,
        demanded=family.points if full else family.smoke_points,
        image=str(candidate.image.with_digest(candidate.digest)),
        head=candidate.attempt.head,
        jobs=jobs,
        full=full,
    )
    smokes = [a.comparison for a in candidate.attempts if a.phase == "smoke" and a.comparison]
    comparison = compare(
        expected,
        await collect(context.github, run, form),
        candidate.baseline or Baseline(image=family.image),
        form,
        settings,
        smoke=smokes[-1] if full and smokes else None,
    )
    if not full or comparison.gaps or context.dry_run:
        return comparison
    chart = draw(comparison, form.axes, settings.report.languages)
    return comparison.but(chart=await _keep_chart(context, candidate, chart) if chart else None)


async def _keep_chart(context: Context, candidate: Bump, chart: bytes) -> str:
    """Gives its address. Named by content, it is safe to store twice and never stale in a cache."""
    path = f"charts/{candidate.timeline[0].began:%Y-%m}/{candidate.id}-{blob_id(chart)[:8]}.svg"
    await context.services.store.keep(path, chart, f"{candidate.family.name}: chart")
    # This form also works in a private repository, for whoever may read it.
    return f"{context.repository.html_url}/blob/{BRANCH}/{path}?raw=true"
