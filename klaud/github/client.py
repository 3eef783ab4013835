"""One repository on GitHub."""

from datetime import datetime

import aiohttp

from klaud.github.access import Access
from klaud.github.actions import Actions
from klaud.github.git import Git
from klaud.github.pulls import Pulls
from klaud.github.transport import Pace, Transport, unless
from klaud.values import Value


class Repository(Value):
    default_branch: str
    html_url: str


class GitHub:
    def __init__(self, session: aiohttp.ClientSession, access: Access, pace: Pace) -> None:
        self.http = Transport(session, access, pace)
        self.git = Git(self.http)
        self.pulls = Pulls(self.http)
        self.actions = Actions(self.http)
        self._login: str | None = None

    @property
    def now(self) -> datetime:
        return self.http.now

    async def repository(self) -> Repository:
        return Repository(**await self.http.get(f"/repos/{self.http.access.repository}"))

    async def login(self) -> str:
        """The name that klaud's writes appear under."""
        if self._login is None:
            self._login = await self._ask_login()
        return self._login

    async def _ask_login(self) -> str:
        if app := self.http.access.app:
            return f"{(await self.http.get_as_app(app, '/app'))['slug']}[bot]"
        if user := await unless(self.http.get("/user"), 403):
            return str(user["login"])
        # Installation tokens may not read /user, and GraphQL may leave out the suffix.
        viewer = (await self.http.graphql("query { viewer { login } }"))["viewer"]["login"]
        return f"{viewer.removesuffix('[bot]')}[bot]"
