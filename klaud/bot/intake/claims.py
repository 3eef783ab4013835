"""Families that someone else is working on: in an open pull request, or by another bot's claim."""

import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from glob import escape, has_magic
from os.path import commonprefix
from urllib.parse import quote

import structlog

from klaud.bot.context import Context
from klaud.bot.shared import Shared
from klaud.bot.source import Base
from klaud.config.lifecycle import Claims
from klaud.errors import ServiceError
from klaud.github.errors import Refused
from klaud.github.pulls import PullRequest
from klaud.messages import Message, say
from klaud.recipes.changelog import fill
from klaud.recipes.family import Family
from klaud.records.desk import Footprint

# One that edits the config takes six requests, and a first pass may find hundreds.
MOST_READ = 100

log = structlog.get_logger()


@dataclass(frozen=True)
class Claim:
    reason: Message
    url: str | None = None


@dataclass(frozen=True)
class Claimed:
    config: Claims
    root: str
    """The layout's folder, which another bot's names leave out."""
    edited: dict[str, PullRequest]
    """By family."""
    pulls: dict[str, PullRequest]
    """Those whose branch could be a claim, by branch."""
    branches: dict[str, str]
    """The link of each branch that could be a claim."""
    complete: bool

    def on(self, family: Family) -> Claim | None:
        if pull := self.edited.get(family.name):
            return Claim(say("steer.edited", pr=pull.number), pull.url)
        if branch := self._match(self.config.pulls, family, self.pulls):
            pull = self.pulls[branch]
            return Claim(say("steer.claimed-pull", pr=pull.number), pull.url)
        if branch := self._match(self.config.branches, family, self.branches):
            return Claim(say("steer.claimed-branch", branch=branch), self.branches[branch])
        return None if self.complete else Claim(say("steer.reading-pulls"))

    def _match(self, globs: list[str], family: Family, names: Collection[str]) -> str | None:
        file = family.file.removeprefix(self.root)
        key = fill(self.config.key, {"file": file, "family": family.name})
        digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]
        for template in globs if names else []:
            glob = fill(template, {"family": escape(family.name), "hash": digest})
            if not has_magic(glob):
                if glob in names:
                    return glob
            elif found := next((name for name in names if fnmatchcase(name, glob)), None):
                return found
        return None


async def read_claims(context: Context, shared: Shared) -> Claimed:
    config = context.settings.claims
    own = {candidate.branch for candidate in context.state.candidates}
    theirs = [
        pull
        for pull in shared.pulls.values()
        if pull.base == context.repository.default_branch
        if pull.from_fork or pull.branch not in own
    ]
    footprints = await _footprints(context, theirs)
    branches = []
    if config.branches:
        branches = await context.github.pulls.branches(_stem(config.branches))
    stems = tuple(_stem([glob]) for glob in config.pulls)
    return Claimed(
        config,
        root=context.base.layout.root,
        edited={
            name: shared.pulls[number]
            for number, footprint in footprints.items()
            for name in footprint.families
        },
        pulls={p.branch: p for p in theirs if not p.from_fork and p.branch.startswith(stems)},
        branches={name: f"{context.repository.html_url}/tree/{quote(name)}" for name in branches},
        complete=len(footprints) == len(theirs),
    )


def _stem(globs: list[str]) -> str:
    """What every name that these match starts with."""
    return commonprefix([re.split(r"[{*?\[]", glob)[0] for glob in globs])  # noqa: RUF071


async def _footprints(context: Context, pulls: list[PullRequest]) -> dict[int, Footprint]:
    """Worked out once for each head, and kept on the ledger."""
    stored = context.state.ledger.desk.footprints
    known = {
        pull.number: stored[pull.number]
        for pull in pulls
        if pull.number in stored and stored[pull.number].head == pull.head
    }
    unread = [pull for pull in pulls if pull.number not in known]
    try:
        for pull in unread[:MOST_READ]:
            known[pull.number] = Footprint(head=pull.head, families=await _edited(context, pull))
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
        # Anyone can open one, so no config, however broken, may keep klaud from opening bumps.
        log.info("pull request not understood", pr=pull.number, error=str(error)[:200])
    return tuple(sorted(names))


async def sides(context: Context, pull: PullRequest) -> tuple[Base, Base]:
    """Where the pull request's branch left the default branch, and its head."""
    source, base = context.services.source, context.base
    fork_point = await context.github.pulls.merge_base(base.commit, pull.head)
    before = base if fork_point == base.commit else await source.at(fork_point)
    return before, await source.at(pull.head)
