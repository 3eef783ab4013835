"""Branches, pull requests, labels and comments, and the events that they fire."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from klaud.sandbox.clock import Clock
from klaud.sandbox.gitstore import GitStore

MAIN = "main"
MAINTAINER = "maintainer"
READER = "reader"
"""A user without write access."""


@dataclass
class Comment:
    id: int
    number: int
    author: str
    body: str
    created_at: datetime
    updated_at: datetime


@dataclass
class Issue:
    number: int
    author: str
    title: str
    body: str
    created_at: datetime
    is_open: bool = True


@dataclass
class Pull:
    number: int
    author: str
    title: str
    body: str
    branch: str
    head: str
    draft: bool
    created_at: datetime
    updated_at: datetime
    labels: list[str] = field(default_factory=list)
    reviewers: list[str] = field(default_factory=list)
    """The logins and team slugs that were asked for a review."""
    closed_at: datetime | None = None
    merged: bool = False
    from_fork: bool = False
    computed_for: tuple[str, str] | None = None
    """The commits for which GitHub has worked out `mergeable`."""

    @property
    def is_open(self) -> bool:
        return self.closed_at is None


Listener = Callable[[str, Pull, str | None], None]
"""Is called with the action (`labeled`, `synchronize`…), the pull request and the label."""


class Pulls:
    """The repository's pull requests. Routes and tests change them through the same methods."""

    def __init__(self, git: GitStore, clock: Clock) -> None:
        self._git, self._clock = git, clock
        self.all: dict[int, Pull] = {}
        self.issues: dict[int, Issue] = {}
        self._issue_numbers = itertools.count(1)
        self.comments: dict[int, Comment] = {}
        self.listeners: list[Listener] = []
        self.numbers = itertools.count(101)
        self._comment_ids = itertools.count(7001)
        self._merges: dict[tuple[str, str], str | None] = {}

    @property
    def main(self) -> str:
        return self._git.head(MAIN) or ""

    def open(self, branch: str, title: str, body: str, author: str, draft: bool = False) -> Pull:
        head, now = self._git.head(branch) or "", self._clock.now
        pull = Pull(next(self.numbers), author, title, body, branch, head, draft, now, now)
        self.all[pull.number] = pull
        self._fire("opened", pull)
        return pull

    def open_issue(self, title: str, body: str, author: str = MAINTAINER) -> Issue:
        issue = Issue(next(self._issue_numbers), author, title, body, self._clock.now)
        self.issues[issue.number] = issue
        return issue

    def open_from(self, branch: str) -> Pull | None:
        return next((p for p in self.all.values() if p.branch == branch and p.is_open), None)

    def move_branch(self, branch: str, commit: str | None) -> None:
        """Move or delete a branch. Deleting a pull request's branch closes it."""
        self._git.move(branch, commit)
        pull = self.open_from(branch)
        if pull and not commit:
            self.close(pull)
        elif pull and commit and commit != pull.head:
            pull.head = commit
            self._fire("synchronize", pull)

    def push(self, branch: str, files: Mapping[str, bytes | None], message: str = "Edit") -> str:
        """Commit files to a branch as a maintainer."""
        commit = self._git.commit_files(branch, files, message, MAINTAINER, self._clock.now)
        self.move_branch(branch, commit)
        return commit

    def conflicts(self, pull: Pull) -> bool:
        return self._merged_tree(pull) is None

    def mergeable(self, pull: Pull) -> bool | None:
        """Return None when first asked after either side has moved, as GitHub does."""
        known, pull.computed_for = pull.computed_for, (self.main, pull.head)
        return not self.conflicts(pull) if pull.is_open and known == pull.computed_for else None

    def label(self, pull: Pull, name: str) -> None:
        if name not in pull.labels:
            pull.labels.append(name)
            self._fire("labeled", pull, name)

    def unlabel(self, pull: Pull, name: str) -> None:
        pull.labels.remove(name)
        self._fire("unlabeled", pull, name)

    def set_draft(self, pull: Pull, draft: bool) -> None:
        if pull.draft != draft:
            pull.draft = draft
            self._fire("converted_to_draft" if draft else "ready_for_review", pull)

    def close(self, pull: Pull) -> None:
        if pull.is_open:
            pull.closed_at = self._clock.now
            self._fire("closed", pull)

    def merge(self, pull: Pull) -> None:
        tree = self._merged_tree(pull)
        if not tree:
            raise ValueError(f"#{pull.number} conflicts")
        parents, message = [self.main, pull.head], f"Merge #{pull.number}"
        self._git.move(
            MAIN, self._git.add_commit(tree, parents, message, MAINTAINER, self._clock.now)
        )
        pull.merged = True
        self.close(pull)

    def comment(self, number: int, body: str, author: str = MAINTAINER) -> Comment:
        now = self._clock.now
        comment = Comment(next(self._comment_ids), number, author, body, now, now)
        self.comments[comment.id] = comment
        return comment

    def thread(self, number: int) -> list[Comment]:
        return [comment for comment in self.comments.values() if comment.number == number]

    def _merged_tree(self, pull: Pull) -> str | None:
        sides = self.main, pull.head
        if sides not in self._merges:
            self._merges[sides] = self._git.merged_tree(*sides)
        return self._merges[sides]

    def _fire(self, action: str, pull: Pull, label: str | None = None) -> None:
        pull.updated_at = self._clock.now
        for listener in list(self.listeners):
            listener(action, pull, label)
