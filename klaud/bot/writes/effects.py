"""Effects that are unsafe to repeat. Each can be performed, and looked for afterwards.

Both give the record as it stands once the effect has happened, so a pass that finds an
interrupted pass's effect ends up where that pass would have.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from klaud.bot.context import Context
from klaud.bot.observe import dispatched_run
from klaud.bot.policy.labels import sweep_label
from klaud.bot.writes.comments import own_comment, upsert
from klaud.bot.writes.dispatch import dispatch
from klaud.github.errors import CannotRerun
from klaud.github.pulls import PullRequest
from klaud.records.attempt import Rerun, RunRef
from klaud.records.bump import Bump, Intent, Post
from klaud.records.desk import Reply
from klaud.report import posts
from klaud.report.render import render


@dataclass(frozen=True)
class Effect:
    perform: Callable[[Context, Bump, Intent], Awaitable[Bump]]
    find: Callable[[Context, Bump, Intent], Awaitable[Bump | None]]


async def _open_pull(context: Context, bump: Bump, intent: Intent) -> Bump:
    pull = await context.github.pulls.open_draft(
        bump.branch,
        context.repository.default_branch,
        posts.title(bump, context.settings),
        posts.body(bump, context.settings),
    )
    return _opened(bump, pull)


async def _find_pull(context: Context, bump: Bump, intent: Intent) -> Bump | None:
    pull = await context.github.pulls.from_branch(bump.branch)
    return _opened(bump, pull) if pull else None


def _opened(bump: Bump, pull: PullRequest) -> Bump:
    return bump.but(pr=pull.number, pr_url=pull.url)


async def _dispatch(context: Context, bump: Bump, intent: Intent) -> Bump:
    run_id = await dispatch(context, bump)
    url = f"{context.repository.html_url}/actions/runs/{run_id}"
    launched = _launched(bump, intent)
    return launched.following(RunRef(id=run_id, attempt=1, url=url)) if run_id else launched


async def _find_dispatch(context: Context, bump: Bump, intent: Intent) -> Bump | None:
    if run := await dispatched_run(context, bump, intent.at):
        return _launched(bump, intent).following(RunRef(id=run.id, attempt=1, url=run.url))
    return None


async def _add_label(context: Context, bump: Bump, intent: Intent) -> Bump:
    await context.github.pulls.add_label(_pr(bump), sweep_label(bump, context.settings))
    return _launched(bump, intent)


async def _find_label(context: Context, bump: Bump, intent: Intent) -> Bump | None:
    pull = await context.github.pulls.get(_pr(bump))
    return _launched(bump, intent) if pull.labels & context.settings.sweep.labels else None


def _launched(bump: Bump, intent: Intent) -> Bump:
    launched = bump.with_current(launched_at=intent.at, head=bump.current.head or bump.head)
    return launched.but(triggered_at=intent.at, wait=None, steering=bump.steering.restarted())


async def _rerun(context: Context, bump: Bump, intent: Intent) -> Bump:
    actions, run = context.github.actions, _run(bump).id
    try:
        await (actions.rerun_job(intent.job) if intent.job else actions.rerun_failed(run))
    except CannotRerun:
        # GitHub may refuse to rerun the failed jobs of a run in which none has failed.
        if intent.job or bump.current.triage.failures:
            raise
        await actions.rerun_all(run)
    return _ran_again(bump, intent)


async def _find_rerun(context: Context, bump: Bump, intent: Intent) -> Bump | None:
    run = await context.github.actions.run(_run(bump).id)
    return _ran_again(bump, intent) if run and run.attempt > _run(bump).attempt else None


def _ran_again(bump: Bump, intent: Intent) -> Bump:
    attempt, run, failures = bump.current, _run(bump), bump.current.triage.failures
    kind = intent.key or ("retry" if failures else "resume")
    rerun = Rerun(at=intent.at, failures=failures, kind=kind, spent=attempt.node_hours)
    again = bump.following(run.but(attempt=run.attempt + 1))
    return again.with_current(reruns=(*attempt.reruns, rerun)).but(
        triggered_at=intent.at,
        wait=None,
        steering=bump.steering.restarted(),
        cancelled={other: at for other, at in bump.cancelled.items() if other != run.id},
    )


def _text(context: Context, bump: Bump, key: str) -> str | None:
    if notice := bump.steering.notices.get(key):
        reply = Reply(key=key, number=_pr(bump), at=context.now, lines=(notice,))
        text = render("reply.md.j2", context.settings.report, reply=reply)
        return f"{posts.marker(bump, key)}\n{text}"
    return posts.comments(bump, context.settings).get(key)


async def _comment(context: Context, bump: Bump, intent: Intent) -> Bump:
    text = _text(context, bump, intent.key)
    assert text, "only a comment that the record calls for is posted"
    return posted(bump, intent.key, await upsert(context.github, _pr(bump), None, text), text)


async def _find_comment(context: Context, bump: Bump, intent: Intent) -> Bump | None:
    """A command for another bot has no marker, and is known by its whole text."""
    github, marker = context.github, posts.marker(bump, intent.key)
    comments, text = await github.pulls.comments(_pr(bump)), _text(context, bump, intent.key)
    found = await own_comment(github, comments, marker)
    found = found or await own_comment(github, [one for one in comments if one.body == text], "")
    return posted(bump, intent.key, found.id, found.body) if found else None


def posted(bump: Bump, key: str, post_id: int, text: str) -> Bump:
    return bump.but(posts=bump.posts | {key: Post.of(post_id, text)})


def _pr(bump: Bump) -> int:
    assert bump.pr, "only a bump with a pull request gets here"
    return bump.pr


def _run(bump: Bump) -> RunRef:
    assert bump.current.run, "only a followed run is run again"
    return bump.current.run


EFFECTS = {
    "pull": Effect(_open_pull, _find_pull),
    "dispatch": Effect(_dispatch, _find_dispatch),
    "label": Effect(_add_label, _find_label),
    "rerun": Effect(_rerun, _find_rerun),
    "comment": Effect(_comment, _find_comment),
}
