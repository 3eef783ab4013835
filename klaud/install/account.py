"""Reads what GitHub says of the token and the repository, through the client that a pass uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote

from klaud.config.load import CONFIG_PATH
from klaud.errors import KlaudError
from klaud.github.client import GitHub
from klaud.github.errors import NotFound, RateLimited, Refused, Unanswered
from klaud.github.transport import Transport, unless
from klaud.messages import Message, say

Kind = Literal["app", "installation", "classic", "fine-grained"]


class NoAccess(KlaudError):
    """The credentials do not open the repository, so nothing more can be checked."""

    def __init__(self, why: Message) -> None:
        super().__init__(str(why))
        self.why = why


@dataclass(frozen=True)
class Account:
    login: str
    kind: Kind
    granted: Mapping[str, str]
    """An App's permissions. GitHub does not tell those of other tokens."""
    scopes: list[str]
    """A classic token's scopes."""
    can_push: bool
    """Whether the user may push. A fine-grained token may have fewer rights than its user."""
    unreadable: list[str]
    """The permissions for which a simple read was refused."""
    requests_left: int | None


@dataclass(frozen=True)
class Remote:
    name: str
    default_branch: str
    private: bool
    archived: bool
    has_issues: bool
    config_blob: str | None
    workflows: dict[str, str] | None
    """The state of each workflow, by path. None if the token may not list them."""
    labels: list[str] | None
    rules: dict[str, list[str]] = field(default_factory=dict)
    """By branch, the kinds of ruleset rule that apply to it and that klaud may not bypass."""
    lacks_runner: bool = False
    """It is on Enterprise Server, and klaud saw no variable that names a runner."""


async def look(github: GitHub, branches: list[str]) -> tuple[Account, Remote]:
    """Read the account and its rights on `branches`. Raises NoAccess if it cannot."""
    try:
        return await _look(github, branches)
    except (Refused, RateLimited) as error:
        if isinstance(error, Refused) and error.status == 401:
            raise NoAccess(say("doctor.bad-token")) from None
        raise NoAccess(say("doctor.refused", why=str(error))) from None
    # A server that is not GitHub, such as a proxy's login page, gives replies of any shape.
    except (Unanswered, KeyError, TypeError, AttributeError) as error:
        why = str(error) if isinstance(error, Unanswered) else say("doctor.not-github")
        raise NoAccess(say("doctor.no-answer", url=github.http.access.api_url, why=why)) from None


async def _look(github: GitHub, branches: list[str]) -> tuple[Account, Remote]:
    http, name = github.http, github.http.access.repository
    repo = f"/repos/{name}"
    granted = await _app_permissions(http)
    try:
        facts = await http.get(repo)
    except NotFound:
        raise NoAccess(say("doctor.no-repository", name=name)) from None
    branch, login = facts["default_branch"], await github.login()
    # Enterprise Server answers 404 where it has no rate limit.
    limits = await unless(http.get("/rate_limit"), 404)
    kind: Kind = "fine-grained" if http.scopes is None else "classic"
    if login.endswith("[bot]"):
        kind = "app" if http.access.app else "installation"
    workflows = await unless(http.items(f"{repo}/actions/workflows", "workflows"), 403)
    reads = {
        "actions": workflows,
        "contents": await unless(github.git.head(branch), 403),
        "pull_requests": await unless(http.get(f"{repo}/pulls", per_page=1), 403),
    }
    config = await unless(http.get(f"{repo}/contents/{CONFIG_PATH}"), 403, 404)
    labels = await unless(http.items(f"{repo}/labels"), 403)
    account = Account(
        login,
        kind,
        granted,
        http.scopes or [],
        facts.get("permissions", {}).get("push", True),
        [permission for permission, reply in reads.items() if reply is None],
        limits["resources"]["core"]["remaining"] if limits else None,
    )
    remote = Remote(
        name,
        branch,
        facts.get("private", False),
        facts.get("archived", False),
        facts.get("has_issues", True),
        config["sha"] if isinstance(config, dict) else None,
        None if workflows is None else {one["path"]: one["state"] for one in workflows},
        None if labels is None else [label["name"] for label in labels],
        {one: await _binding_rules(http, one) for one in branches},
        http.access.api_url.endswith("/api/v3")
        and not await unless(http.get(f"{repo}/actions/variables/KLAUD_RUNNER"), 403, 404),
    )
    return account, remote


async def _app_permissions(http: Transport) -> Mapping[str, str]:
    """What the App's installation on this repository may do. Empty for a token."""
    app, name = http.access.app, http.access.repository
    if not app:
        return {}
    known = await unless(http.get_as_app(app, "/app"), 401, 404)
    if known is None:
        raise NoAccess(say("doctor.bad-app", id=app.id))
    installation = await unless(http.get_as_app(app, f"/repos/{name}/installation"), 404)
    if installation is None:
        raise NoAccess(say("doctor.not-installed", app=known["slug"], name=name))
    return dict(installation["permissions"])


async def _binding_rules(http: Transport, branch: str) -> list[str]:
    """The kinds of rule on a branch, which need not exist, that this token may not bypass."""
    repo = f"/repos/{http.access.repository}"
    rules = await unless(http.items(f"{repo}/rules/branches/{quote(branch)}"), 403, 404) or []
    bypassed = set()
    for number in {rule["ruleset_id"] for rule in rules}:
        ruleset = await unless(http.get(f"{repo}/rulesets/{number}"), 403, 404) or {}
        if ruleset.get("current_user_can_bypass") in ("always", "exempt"):
            bypassed.add(number)
    return sorted({rule["type"] for rule in rules if rule["ruleset_id"] not in bypassed})
