"""What GitHub says of the token and the repository, read with PyGithub. Nothing is written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

import github

from klaud.config.load import CONFIG_PATH
from klaud.errors import KlaudError
from klaud.github.access import Access
from klaud.github.transport import signed, this_repository_only
from klaud.messages import Message, say

T = TypeVar("T")

Kind = Literal["app", "installation", "classic", "fine-grained"]


class Shut(KlaudError):
    """The credentials do not open the repository, so nothing more can be checked."""

    def __init__(self, why: Message) -> None:
        super().__init__(str(why))
        self.why = why


@dataclass(frozen=True)
class Account:
    login: str
    kind: Kind
    granted: dict[str, str]
    """An App's permissions. GitHub does not tell those of other tokens."""
    scopes: list[str]
    """A classic token's."""
    can_push: bool
    """The user's right, which a fine-grained token may not share."""
    unreadable: list[str]
    """The permissions whose plainest read was refused."""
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
    """Each one's state, by path. None if they may not be listed."""
    labels: list[str] | None


def look(access: Access) -> tuple[Account, Remote]:
    try:
        return _look(access)
    except github.BadCredentialsException:
        raise Shut(say("doctor.bad-token")) from None
    except github.GithubException as error:
        why = f"{error.status} {error.message or _message(error.data)}".strip()
        raise Shut(say("doctor.refused", why=why)) from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        # Besides the network's errors: whatever comes of a server that is not GitHub.
        raise Shut(say("doctor.no-answer", url=access.api_url, why=type(error).__name__)) from None


def _look(access: Access) -> tuple[Account, Remote]:
    login, granted, token = _sign_in(access)
    with _client(access, github.Auth.Token(token)) as client:
        repo = _unless(lambda: client.get_repo(access.repository), 404)
        if repo is None:
            raise Shut(say("doctor.no-repository", name=access.repository))
        facts = repo.raw_data
        branch = facts["default_branch"]
        login = login or _login(client)
        # Enterprise Server answers 404 where it has no rate limit.
        limits = _unless(lambda: client.requester.requestJsonAndCheck("GET", "/rate_limit"), 404)
        scopes = client.requester.oauth_scopes
        kind: Kind = "fine-grained" if scopes is None else "classic"
        if login.endswith("[bot]"):
            kind = "app" if access.app else "installation"
        workflows = _unless(lambda: {w.path: w.state for w in repo.get_workflows()}, 403)
        config = _unless(lambda: repo.get_contents(CONFIG_PATH), 403, 404)
        reads = {
            "actions": workflows,
            "contents": _unless(lambda: repo.get_git_ref(f"heads/{branch}").ref, 403),
            "pull_requests": _unless(lambda: repo.get_pulls().get_page(0), 403),
        }
        labels = _unless(lambda: [label.name for label in repo.get_labels()], 403)
    account = Account(
        login,
        kind,
        granted,
        scopes or [],
        facts.get("permissions", {}).get("push", True),
        [permission for permission, reply in reads.items() if reply is None],
        limits[1]["resources"]["core"]["remaining"] if limits else None,
    )
    remote = Remote(
        access.repository,
        branch,
        facts.get("private", False),
        facts.get("archived", False),
        facts.get("has_issues", True),
        None if config is None or isinstance(config, list) else config.sha,
        workflows,
        labels,
    )
    return account, remote


def _sign_in(access: Access) -> tuple[str, dict[str, str], str]:
    """An App's login and permissions, and the token to go on with."""
    if not access.app:
        return "", {}, access.token
    auth = github.Auth.AppAuthToken(signed(access.app))
    with _client(access, auth) as client:
        ask = client.requester.requestJsonAndCheck
        app = _unless(lambda: ask("GET", "/app")[1], 401, 404)
        if app is None:
            raise Shut(say("doctor.bad-app", id=access.app.id))
        found = _unless(lambda: ask("GET", f"/repos/{access.repository}/installation")[1], 404)
        if found is None:
            raise Shut(say("doctor.not-installed", app=app["slug"], name=access.repository))
        grant = f"/app/installations/{found['id']}/access_tokens"
        token = ask("POST", grant, input=this_repository_only(access))[1]["token"]
    return f"{app['slug']}[bot]", found["permissions"], token


def _client(access: Access, auth: github.Auth.Auth) -> github.Github:
    return github.Github(
        auth=auth,
        base_url=access.api_url,
        per_page=100,
        retry=None,
        seconds_between_requests=None,
        seconds_between_writes=None,
    )


def _login(client: github.Github) -> str:
    if login := _unless(lambda: client.get_user().login, 403):
        return login
    # Installation tokens may not read /user, and GraphQL may leave out the suffix.
    _, reply = client.requester.graphql_query("query { viewer { login } }", {})
    return f"{reply['data']['viewer']['login'].removesuffix('[bot]')}[bot]"


def _unless(request: Callable[[], T], *statuses: int) -> T | None:
    try:
        return request()
    except github.RateLimitExceededException:
        raise
    except github.GithubException as error:
        if error.status in statuses:
            return None
        raise


def _message(data: object) -> str:
    return str(data.get("message", ""))[:200] if isinstance(data, dict) else ""
