"""Where GitHub is and who klaud is there, from the environment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from klaud.errors import InputError


@dataclass(frozen=True)
class App:
    id: str
    private_key: str = field(repr=False)


@dataclass(frozen=True)
class Access:
    repository: str
    api_url: str
    graphql_url: str
    token: str = field(default="", repr=False)
    app: App | None = None
    server_url: str = "https://github.com"

    @property
    def pulls_url(self) -> str:
        return f"{self.server_url}/{self.repository}/pull"

    @classmethod
    def from_environment(cls, env: Mapping[str, str]) -> "Access":
        repository = env.get("GITHUB_REPOSITORY", "").strip()
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository, re.ASCII):
            raise InputError("Set GITHUB_REPOSITORY to the repository's owner/name.")
        app, token = _app(env), env.get("GITHUB_TOKEN", "").strip()
        if not token and not app:
            raise InputError(
                "Set GITHUB_TOKEN, or KLAUD_APP_ID and KLAUD_APP_PRIVATE_KEY. In klaud's workflow, "
                "the token comes from the secret KLAUD_TOKEN."
            )
        if not re.fullmatch(r"[!-~]*", token):
            raise InputError("GITHUB_TOKEN holds a space or a character that no token has.")
        api_url = _url(env, "GITHUB_API_URL", "https://api.github.com")
        # Enterprise Server has REST at /api/v3 and GraphQL at /api/graphql.
        graphql_url = _url(env, "GITHUB_GRAPHQL_URL", f"{api_url.removesuffix('/v3')}/graphql")
        site = api_url.removesuffix("/api/v3").replace("://api.", "://")
        return cls(
            repository, api_url, graphql_url, token, app, _url(env, "GITHUB_SERVER_URL", site)
        )


def _app(env: Mapping[str, str]) -> App | None:
    app_id, key = (env.get(name, "").strip() for name in ("KLAUD_APP_ID", "KLAUD_APP_PRIVATE_KEY"))
    if not app_id and not key:
        return None
    # Falling back on a token here would act under a login that nobody meant.
    if not app_id or not key:
        raise InputError("Set both KLAUD_APP_ID and KLAUD_APP_PRIVATE_KEY, or neither.")
    return App(app_id, key)


def _url(env: Mapping[str, str], name: str, default: str) -> str:
    url = (env.get(name, "").strip() or default).rstrip("/")
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/\S*)?", url):
        raise InputError(f"{name} must be a URL that starts with https://")
    return url
