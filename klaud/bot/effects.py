"""Effects that are unsafe to repeat. Each can be performed, and looked for afterwards.

Both give the record as it stands once the effect has happened, so a pass that finds an
interrupted pass's effect ends up where that pass would have.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from klaud.bot.context import Context
from klaud.bot.observe import dispatched_run
from klaud.bot.policy.labels import sweep_label
from klaud.bot.stages.dispatch import dispatch
from klaud.github.pulls import PullRequest
from klaud.records.attempt import Attempt, Purpose, Rerun, RunRef
from klaud.records.bump import Bump, Intent, Post
from klaud.records.desk import Reply
from klaud.report import posts
from klaud.report.render import render
from klaud.triage.failure import RunTriage


@dataclass(frozen=True)
class Effect:
    perform: Callable[[Context, Bump, Intent], Awaitable[Bump]]
    find: Callable[[Context, Bump, Intent], Awaitable[Bump | None]]


async def _open_pull(context: Context, candidate: Bump, intent: Intent) -> Bump:
    pull = await context.github.pulls.open_draft(
        candidate.branch,
        context.repository.default_branch,
        posts.title(candidate, context.settings),
        posts.body(candidate, context.settings),
    )
    return _opened(candidate, pull, intent)


async def _find_pull(context: Context, candidate: Bump, intent: Intent) -> Bump | None:
    pull = await context.github.pulls.from_branch(candidate.branch)
    return _opened(candidate, pull, intent) if pull else None


def _opened(candidate: Bump, pull: PullRequest, intent: Intent) -> Bump:
    opened = candidate.but(pr=pull.number, pr_url=pull.url).advanced(intent.at, pr=str(pull.number))
    return opened.attempting(Attempt(purpose=Purpose.SMOKE))


async def _dispatch(context: Context, candidate: Bump, intent: Intent) -> Bump:
    run_id = await dispatch(context, candidate)
    url = f"{context.repository.html_url}/actions/runs/{run_id}"
    launched = _launched(candidate, intent)
    return launched.following(RunRef(id=run_id, attempt=1, url=url)) if run_id else launched


async def _find_dispatch(context: Context, candidate: Bump, intent: Intent) -> Bump | None:
    if run := await dispatched_run(context, candidate, intent.at):
        return _launched(candidate, intent).following(RunRef(id=run.id, attempt=1, url=run.url))
    return None


async def _add_label(context: Context, candidate: Bump, intent: Intent) -> Bump:
    await context.github.pulls.add_label(_pr(candidate), sweep_label(candidate, context.settings))
    return _launched(candidate, intent)


async def _find_label(context: Context, candidate: Bump, intent: Intent) -> Bump | None:
    pull = await context.github.pulls.get(_pr(candidate))
    return _launched(candidate, intent) if pull.labels & context.settings.sweep.labels else None


def _launched(candidate: Bump, intent: Intent) -> Bump:
    launched = candidate.with_attempt(launched_at=intent.at, head=candidate.head)
    return launched.but(triggered_at=intent.at, wait=None, steering=candidate.steering.restarted())


async def _rerun(context: Context, candidate: Bump, intent: Intent) -> Bump:
    await context.github.actions.rerun_failed(_run(candidate).id)
    return _ran_again(candidate, intent)


async def _find_rerun(context: Context, candidate: Bump, intent: Intent) -> Bump | None:
    run = await context.github.actions.run(_run(candidate).id)
    return _ran_again(candidate, intent) if run and run.attempt > _run(candidate).attempt else None


def _ran_again(candidate: Bump, intent: Intent) -> Bump:
    attempt, run = candidate.attempt, _run(candidate)
    again = candidate.with_attempt(
        reruns=(
            *attempt.reruns,
            Rerun(
                at=intent.at,
                failures=attempt.triage.failures,
                kind="retry" if attempt.triage.failures else "resume",
            ),
        ),
        run=run.but(attempt=run.attempt + 1),
        examined="",
        triage=RunTriage(),
    )
    return again.noting(attempt=str(run.attempt + 1)).but(
        triggered_at=intent.at,
        wait=None,
        steering=candidate.steering.restarted(),
        cancelled={other: at for other, at in candidate.cancelled.items() if other != run.id},
    )


def _text(context: Context, candidate: Bump, key: str) -> str | None:
    if notice := candidate.steering.notices.get(key):
        reply = Reply(key=key, number=_pr(candidate), at=context.now, lines=(notice,))
        text = render("reply.md.j2", context.settings.report, reply=reply)
        return f"{posts.marker(candidate, key)}\n{text}"
    return posts.comments(candidate, context.settings).get(key)


async def _comment(context: Context, candidate: Bump, intent: Intent) -> Bump:
    text = _text(context, candidate, intent.key)
    assert text, "only a comment that the record calls for is posted"
    comment = await context.github.pulls.comment(_pr(candidate), text)
    return posted(candidate, intent.key, comment.id, text)


async def _find_comment(context: Context, candidate: Bump, intent: Intent) -> Bump | None:
    """Anyone can copy a marker, so the author must match too."""
    wanted = _text(context, candidate, intent.key)
    marker = posts.marker(candidate, intent.key)
    for comment in await context.github.pulls.comments(_pr(candidate)):
        same = comment.body.startswith(marker) or comment.body == wanted
        if same and comment.author == await context.github.login():
            return posted(candidate, intent.key, comment.id, comment.body)
    return None


def posted(candidate: Bump, key: str, post_id: int, text: str) -> Bump:
    return candidate.but(posts=candidate.posts | {key: Post.of(post_id, text)})


def _pr(candidate: Bump) -> int:
    assert candidate.pr, "only a bump with a pull request gets here"
    return candidate.pr


def _run(candidate: Bump) -> RunRef:
    assert candidate.attempt.run, "only a followed run is run again"
    return candidate.attempt.run


EFFECTS = {
    "pull": Effect(_open_pull, _find_pull),
    "dispatch": Effect(_dispatch, _find_dispatch),
    "label": Effect(_add_label, _find_label),
    "rerun": Effect(_rerun, _find_rerun),
    "comment": Effect(_comment, _find_comment),
}
