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

    @classmethod
    def from_environment(cls, env: Mapping[str, str]) -> "Access":
        repository = env.get("GITHUB_REPOSITORY", "")
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
            raise InputError("Set GITHUB_REPOSITORY to the repository's owner/name.")
        app_id, key = env.get("KLAUD_APP_ID"), env.get("KLAUD_APP_PRIVATE_KEY")
        app = App(app_id, key) if app_id and key else None
        token = env.get("GITHUB_TOKEN", "").strip()
        if not token and not app:
            raise InputError("Set GITHUB_TOKEN, or KLAUD_APP_ID and KLAUD_APP_PRIVATE_KEY.")
        api_url = (env.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
        # Enterprise Server has REST at /api/v3 and GraphQL at /api/graphql.
        graphql_url = env.get("GITHUB_GRAPHQL_URL") or f"{api_url.removesuffix('/v3')}/graphql"
        return cls(repository, api_url, graphql_url, token, app)
