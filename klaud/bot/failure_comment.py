"""Keeps one comment for each failed workflow on a pull request. It needs no state branch."""

from dataclasses import dataclass, field

from klaud.bot.context import Context
from klaud.bot.writes.comments import own_comment, upsert
from klaud.bot.writes.dispatch import rerun_once
from klaud.config.settings import Settings
from klaud.github.actions import FAILED, Job, Run, latest
from klaud.github.client import GitHub
from klaud.github.pulls import Comment, PullRequest
from klaud.messages import Message, say
from klaud.report import failures as report
from klaud.report.failures import Memo
from klaud.triage.context import cured_of, with_context
from klaud.triage.failure import RunTriage
from klaud.triage.flakes import Flakes
from klaud.triage.rerun import objection
from klaud.triage.run import triage_run


@dataclass
class Inquiry:
    """One attempt of one run, triaged at most once."""

    github: GitHub
    run: Run
    settings: Settings
    flakes: Flakes = field(default_factory=Flakes)
    _jobs: list[Job] | None = None
    _triage: RunTriage | None = None

    async def jobs(self) -> list[Job]:
        """Of every attempt up to this one: a rerun may have begun since the run was read."""
        if self._jobs is None:
            found = await self.github.actions.jobs(self.run.id)
            self._jobs = [job for job in found if job.attempt <= self.run.attempt]
        return self._jobs

    async def triage(self) -> RunTriage:
        if self._triage is None:
            github, run, jobs = self.github, self.run, await self.jobs()
            found = await triage_run(github, run, latest(jobs), self.settings)
            failures = await with_context(
                github, run, jobs, found.failures, self.settings, self.flakes
            )
            self._triage = found.but(failures=failures)
        return self._triage

    async def pull(self) -> PullRequest | None:
        run = self.run
        # A dispatched or scheduled run on the default branch is no pull request's.
        if not run.from_fork and run.branch == (await self.github.repository()).default_branch:
            return None
        pulls = await self.github.actions.pulls_of(run)
        if not pulls and run.event == "push":
            # Some repositories test a vetted pull request on a copy of its branch.
            pulls = [one for one in await self.github.pulls.all_open() if one.head == run.head]
        return min(pulls, key=lambda one: one.head != run.head, default=None)

    async def comment(self, pull: PullRequest) -> Message:
        """Posts or edits the comment, and says which. Safe to repeat."""
        run, github = self.run, self.github
        posted, memo = await self._posted(pull)
        if reason := _stays(memo, run):
            return reason
        if run.conclusion == "success" and not posted:
            return say("triage.nothing-to-say")
        jobs = latest(await self.jobs())
        flakes = memo.flakes if memo else Flakes()
        if memo and memo.run_id == run.id:
            flakes = flakes.with_cured(cured_of(memo.failures, jobs), run.updated_at)
        self.flakes = Flakes(seen=(*self.flakes.seen, *flakes.seen))
        failures = () if run.conclusion == "success" else (await self.triage()).failures
        if not failures and run.conclusion not in ("success", *FAILED):
            return say("triage.nothing-to-say")
        repository = github.http.access.repository
        body = report.comment(
            run,
            jobs,
            failures,
            flakes,
            pull=pull.number,
            repository=repository,
            settings=self.settings,
        )
        # Reading logs takes a while, and a comment has no version to guard a write.
        posted, memo = await self._posted(pull)
        if reason := _stays(memo, run):
            return reason
        if posted and posted.body == body:
            return say("triage.current")
        await upsert(github, pull.number, posted.id if posted else None, body)
        return say("triage.updated" if posted else "triage.posted", number=pull.number)

    async def rerun(self, pull: PullRequest | None) -> Message:
        """Starts the one rerun if the run qualifies, and says why if not."""
        run, actions = self.run, self.github.actions
        why = objection(run, await self.triage(), self.settings)
        if pull and pull.from_fork:
            why = say("triage.why-fork")
        if not why:
            # In a concurrency group, the rerun would cancel the newer run.
            runs = await actions.recent_runs(run.workflow, 10, branch=run.branch, event=run.event)
            newer = any(other.id > run.id and other.conclusion != "skipped" for other in runs)
            now = await actions.run(run.id)
            if newer or (pull and pull.head != run.head):
                why = say("triage.why-outdated")
            elif not now or now.attempt != run.attempt:
                why = say("triage.why-again")
        if why:
            return say("triage.no-rerun", why=why)
        if await rerun_once(self.github, run):
            return say("triage.rerun")
        return say("triage.no-rerun", why=say("triage.why-again"))

    async def _posted(self, pull: PullRequest) -> tuple[Comment | None, Memo | None]:
        comments = await self.github.pulls.comments(pull.number)
        comment = await own_comment(self.github, comments, report.marker(self.run))
        return comment, report.memo_in(comment.body) if comment else None


def _stays(memo: Memo | None, run: Run) -> Message | None:
    if memo and (memo.run_id, memo.attempt) > (run.id, run.attempt):
        return say("triage.older")
    if memo and (memo.run_id, memo.attempt, memo.finished) == (run.id, run.attempt, True):
        return say("triage.current")
    return None


async def comment_on_pull(context: Context, pull: PullRequest) -> None:
    """For each workflow, about its latest run on the pull request's head, once that has ended."""
    runs = await context.github.actions.recent_runs(None, 100, head_sha=pull.head)
    telling = [run for run in runs if run.conclusion != "skipped"]
    for run in {run.workflow: run for run in reversed(telling)}.values():
        if run.completed:
            flakes = context.state.ledger.flakes
            await Inquiry(context.github, run, context.settings, flakes).comment(pull)
