"""Reads which families other pull requests edit, and which ones another bot has claimed."""

import re
from collections.abc import Iterable
from datetime import datetime
from os.path import commonprefix
from urllib.parse import quote

import structlog

from klaud.bot.context import Context
from klaud.errors import ServiceError
from klaud.github.errors import Refused
from klaud.github.pulls import PullRequest
from klaud.recipes.source import Base
from klaud.records.desk import Footprint
from klaud.steering.claims import Claimed

# One that edits the config takes six requests, and a first pass may find hundreds.
MOST_READ = 100

log = structlog.get_logger()


async def read_claims(context: Context, pulls: Iterable[PullRequest]) -> Claimed:
    config = context.settings.claims
    own, lapsed = {bump.branch for bump in context.state.bumps}, context.now - config.lapse
    theirs = {
        pull.number: pull
        for pull in pulls
        if pull.base == context.repository.default_branch and pull.updated_at > lapsed
        if pull.from_fork or pull.branch not in own
    }
    footprints = await _footprints(context, list(theirs.values()))
    fresh = [theirs[number] for number, one in footprints.items() if (one.since or lapsed) > lapsed]
    branches = [name for name, since in (await _branches(context)).items() if since > lapsed]
    stems = tuple(_stem([glob]) for glob in config.pulls)
    return Claimed(
        config,
        root=context.base.layout.root,
        edited={name: pull for pull in fresh for name in footprints[pull.number].families},
        pulls={p.branch: p for p in fresh if not p.from_fork and p.branch.startswith(stems)},
        branches={name: f"{context.repository.html_url}/tree/{quote(name)}" for name in branches},
        complete=len(footprints) == len(theirs),
    )


async def _branches(context: Context) -> dict[str, datetime]:
    """When each claim branch was first seen. Its commit may be far older than the claim."""
    globs, stored = context.settings.claims.branches, context.state.ledger.desk.claims
    names = await context.github.pulls.branches(_stem(globs)) if globs else []
    seen = {name: stored.get(name, context.now) for name in names}
    if seen != stored:
        await context.amend(lambda ledger: ledger.with_desk(claims=seen))
    return seen


def _stem(globs: list[str]) -> str:
    """What every name that these match starts with."""
    return commonprefix([re.split(r"[{*?\[]", glob)[0] for glob in globs])  # noqa: RUF071


async def _footprints(context: Context, pulls: list[PullRequest]) -> dict[int, Footprint]:
    """The families that each pull request edits, read once for each head and then stored."""
    stored = context.state.ledger.desk.footprints
    known = {
        pull.number: stored[pull.number]
        for pull in pulls
        if (one := stored.get(pull.number)) and one.head == pull.head and one.since
    }
    unread = [pull for pull in pulls if pull.number not in known]
    try:
        for pull in unread[:MOST_READ]:
            # Anyone can open one from a fork, so those files are not even parsed.
            trusted = not pull.from_fork or await context.github.pulls.may_write(pull.author)
            names = await _edited(context, pull) if trusted else ()
            known[pull.number] = Footprint(head=pull.head, families=names, since=pull.updated_at)
    finally:
        if unread:
            await context.amend(lambda ledger: ledger.with_desk(footprints=known))
    return known


async def _edited(context: Context, pull: PullRequest) -> tuple[str, ...]:
    base, names = context.base, set[str]()
    try:
        paths = set(await context.github.pulls.files(pull.number))
        for family in base.families.values():
            if not paths.isdisjoint((*family.recipes, *family.shared_recipes)):
                names.add(family.name)
        if not paths.isdisjoint({family.file for family in base.families.values()}):
            before, after = await sides(context, pull)
            names |= {n for n, old in before.families.items() if after.families.get(n) != old}
    except ServiceError:
        raise
    except Refused as refusal:
        # No common history, or a diff too large to list.
        if refusal.status not in (404, 422):
            raise
    except Exception as error:
        # A broken config in one pull request must not keep klaud from opening bumps.
        log.info("pull request not understood", pr=pull.number, error=str(error)[:200])
    return tuple(sorted(names))


async def sides(context: Context, pull: PullRequest) -> tuple[Base, Base]:
    """The repository where the pull request's branch left the default branch, and at its head."""
    source, base = context.services.source, context.base
    fork_point = await context.github.pulls.merge_base(base.commit, pull.head)
    before = base if fork_point == base.commit else await source.at(fork_point)
    return before, await source.at(pull.head)
