"""Pull requests and issues, with their labels and comments."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from klaud.github.transport import Transport, unless
from klaud.values import Value


class PullRequest(Value):
    number: int
    node_id: str
    url: str
    author: str
    title: str
    is_open: bool
    merged: bool
    draft: bool
    mergeable: bool | None
    """None while GitHub computes it, and in listings."""
    branch: str
    base: str
    """The branch that it merges into."""
    head: str
    from_fork: bool
    labels: frozenset[str]
    updated_at: datetime

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> "PullRequest":
        return cls(
            number=raw["number"],
            node_id=raw["node_id"],
            url=raw["html_url"],
            author=_login(raw["user"]),
            title=raw["title"],
            is_open=raw["state"] == "open",
            merged=raw["merged_at"] is not None,
            draft=raw.get("draft", False),
            mergeable=raw.get("mergeable"),
            branch=raw["head"]["ref"],
            base=raw["base"]["ref"],
            head=raw["head"]["sha"],
            from_fork=(raw["head"]["repo"] or {}).get("id") != raw["base"]["repo"]["id"],
            labels=frozenset(label["name"] for label in raw["labels"]),
            updated_at=raw["updated_at"],
        )


class Comment(Value):
    id: int
    number: int
    """Its issue or pull request."""
    url: str
    author: str
    body: str
    created_at: datetime
    updated_at: datetime

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> "Comment":
        return cls(
            id=raw["id"],
            number=raw["issue_url"].rpartition("/")[2],
            url=raw["html_url"],
            author=_login(raw["user"]),
            body=raw.get("body") or "",
            created_at=raw["created_at"],
            updated_at=raw["updated_at"],
        )


class Issue(Value):
    number: int
    author: str
    body: str
    is_open: bool

    @classmethod
    def parse(cls, raw: dict[str, Any]) -> "Issue":
        return cls(
            number=raw["number"],
            author=_login(raw["user"]),
            body=raw.get("body") or "",
            is_open=raw["state"] == "open",
        )


def _login(user: dict[str, Any] | None) -> str:
    return str(user["login"]) if user else "ghost"


class Pulls:
    def __init__(self, transport: Transport) -> None:
        self._http = transport
        self._repo = f"/repos/{transport.access.repository}"

    async def get(self, number: int) -> PullRequest:
        return PullRequest.parse(await self._http.get(f"{self._repo}/pulls/{number}"))

    async def find(self, number: int) -> PullRequest | None:
        """The pull request, or None if the number is an issue's."""
        return await unless(self.get(number), 404)

    async def files(self, number: int) -> list[str]:
        found = await self._http.items(f"{self._repo}/pulls/{number}/files")
        return [raw["filename"] for raw in found]

    async def merge_base(self, base: str, head: str) -> str:
        raw = await self._http.get(f"{self._repo}/compare/{base}...{head}", per_page=1)
        return str(raw["merge_base_commit"]["sha"])

    async def branches(self, prefix: str) -> list[str]:
        found = await self._http.get(f"{self._repo}/git/matching-refs/heads/{quote(prefix)}")
        return [raw["ref"].removeprefix("refs/heads/") for raw in found]

    async def all_open(self) -> list[PullRequest]:
        found = await self._http.items(f"{self._repo}/pulls", state="open")
        return [PullRequest.parse(raw) for raw in found]

    async def recently_closed(self, count: int = 100) -> list[PullRequest]:
        """One page of the closed and merged ones, the most recently updated first."""
        found = await self._http.get(
            f"{self._repo}/pulls", state="closed", sort="updated", direction="desc", per_page=count
        )
        return [PullRequest.parse(raw) for raw in found]

    async def from_branch(self, branch: str) -> PullRequest | None:
        head = f"{self._http.access.repository.partition('/')[0]}:{branch}"
        found = await self._http.items(f"{self._repo}/pulls", head=head, state="all")
        return PullRequest.parse(found[0]) if found else None

    async def open_draft(self, branch: str, base: str, title: str, body: str) -> PullRequest:
        data = {"head": branch, "base": base, "title": title, "body": body, "draft": True}
        return PullRequest.parse(await self._http.write("POST", f"{self._repo}/pulls", data))

    async def describe(self, number: int, title: str, body: str) -> None:
        data = {"title": title, "body": body}
        await self._http.write("PATCH", f"{self._repo}/pulls/{number}", data)

    async def close(self, number: int) -> None:
        await self._http.write("PATCH", f"{self._repo}/pulls/{number}", {"state": "closed"})

    async def set_draft(self, pull: PullRequest, draft: bool) -> None:
        name = "convertPullRequestToDraft" if draft else "markPullRequestReadyForReview"
        call = f"{name}(input: {{pullRequestId: $id}}) {{ pullRequest {{ isDraft }} }}"
        await self._http.graphql(f"mutation($id: ID!) {{ {call} }}", id=pull.node_id)

    async def request_reviewers(
        self, number: int, logins: Sequence[str], teams: Sequence[str] = ()
    ) -> None:
        """Asks people and teams to review. GitHub refuses all if one is not a collaborator."""
        slugs = [team.rpartition("/")[2] for team in teams]
        data = {"reviewers": list(logins), "team_reviewers": slugs}
        await self._http.write("POST", f"{self._repo}/pulls/{number}/requested_reviewers", data)

    async def add_label(self, number: int, label: str) -> None:
        await self._http.write("POST", f"{self._repo}/issues/{number}/labels", {"labels": [label]})

    async def remove_label(self, number: int, label: str) -> None:
        path = f"{self._repo}/issues/{number}/labels/{quote(label, safe='')}"
        await unless(self._http.write("DELETE", path), 404)

    async def comments(self, number: int) -> list[Comment]:
        found = await self._http.items(f"{self._repo}/issues/{number}/comments")
        return [Comment.parse(raw) for raw in found]

    async def comment(self, number: int, body: str) -> Comment:
        path = f"{self._repo}/issues/{number}/comments"
        return Comment.parse(await self._http.write("POST", path, {"body": body}))

    async def edit_comment(self, comment_id: int, body: str) -> None:
        """Edits a comment. If someone deleted it, nothing happens."""
        path = f"{self._repo}/issues/comments/{comment_id}"
        await unless(self._http.write("PATCH", path, {"body": body}), 404)

    async def comments_since(self, since: datetime) -> list[Comment]:
        """The repository's comments that were made or edited since then, oldest first."""
        stamp = f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        found = await self._http.items(f"{self._repo}/issues/comments", since=stamp)
        return sorted(map(Comment.parse, found), key=lambda comment: comment.id)

    async def may_write(self, login: str) -> bool:
        """Ask whether a user has write access. A comment's `author_association` does not tell."""
        path = f"{self._repo}/collaborators/{quote(login)}/permission"
        raw = await unless(self._http.get(path), 404)
        return bool(raw and raw["permission"] in ("admin", "write"))

    async def issue(self, number: int) -> Issue | None:
        """The issue, or None if it was deleted."""
        raw = await unless(self._http.get(f"{self._repo}/issues/{number}"), 404, 410)
        return Issue.parse(raw) if raw else None

    async def issues_by(self, login: str) -> list[Issue]:
        """The open issues that this account made."""
        found = await self._http.items(f"{self._repo}/issues", creator=login)
        return [Issue.parse(raw) for raw in found if "pull_request" not in raw]

    async def open_issue(self, title: str, body: str) -> Issue:
        data = {"title": title, "body": body}
        return Issue.parse(await self._http.write("POST", f"{self._repo}/issues", data))

    async def edit_issue(self, number: int, body: str) -> None:
        await self._http.write("PATCH", f"{self._repo}/issues/{number}", {"body": body})
