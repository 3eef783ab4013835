"""How klaud is installed on the simulated repository: its App, token scopes and workflows."""

import itertools
from datetime import datetime, timedelta

from klaud.sandbox.clock import Clock

APP_ID = "4711"
APP_SLUG = "klaud-app"
APP_LOGIN = f"{APP_SLUG}[bot]"
TOKEN_MINUTES = 60


class Installation:
    def __init__(self, clock: Clock, logins: dict[str, str]) -> None:
        self.permissions = {
            "actions": "write",
            "checks": "read",
            "contents": "write",
            "issues": "write",
            "metadata": "read",
            "pull_requests": "write",
        }
        """What the App was granted."""
        self.scopes: str | None = "repo"
        """The scopes of a classic personal token. None makes it a fine-grained one."""
        self.requests_left = 5000
        self.workflow_states: dict[str, str] = {}
        """The state of each workflow that is not `active`, by file name."""
        self.missing_labels: set[str] = set()
        """Labels that the config names and nobody has created."""
        self.rules: list[str] = []
        """The kinds of rule in a ruleset that covers every branch. They are only listed."""
        self.can_bypass = "never"
        self._clock = clock
        self._logins = logins
        self._serials = itertools.count(1)

    def grant(self) -> tuple[str, datetime]:
        """Return a new installation token, and when it expires."""
        token = f"ghs_sandbox{next(self._serials)}"
        self._logins[token] = APP_LOGIN
        self._clock.after(TOKEN_MINUTES, lambda: self._logins.pop(token, None))
        return token, self._clock.now + timedelta(minutes=TOKEN_MINUTES)
