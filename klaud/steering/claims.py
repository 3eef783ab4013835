"""Whether someone else is working on a family, given the open pull requests and claim branches."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from glob import escape, has_magic

from klaud.config.lifecycle import Claims
from klaud.github.pulls import PullRequest
from klaud.messages import say
from klaud.planning.choice import Obstacle
from klaud.recipes.changelog import fill
from klaud.recipes.family import Family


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
    """Whether every open pull request has been read."""

    def on(self, family: Family) -> Obstacle | None:
        if pull := self.edited.get(family.name):
            return Obstacle(say("steer.edited", pr=pull.number), pull.url)
        if branch := self._match(self.config.pulls, family, self.pulls):
            pull = self.pulls[branch]
            return Obstacle(say("steer.claimed-pull", pr=pull.number), pull.url)
        if branch := self._match(self.config.branches, family, self.branches):
            return Obstacle(say("steer.claimed-branch", branch=branch), self.branches[branch])
        return None if self.complete else Obstacle(say("steer.reading-pulls"))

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
