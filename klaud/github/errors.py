"""The ways a request to GitHub fails, by what the caller may conclude."""

from klaud.errors import KlaudError, ServiceError


class Refused(KlaudError):
    """GitHub said no. A write had no effect."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class NotFound(Refused):
    """The thing does not exist, has expired, or is hidden from this token."""


class Forbidden(Refused):
    """The token lacks a permission."""


class NeedsWorkflowsPermission(Forbidden):
    """The commit changes a workflow file, and the token may not do that."""


class Protected(Refused):
    """Branch protection or a ruleset forbids the write."""


class CannotRerun(Refused):
    """The run is still going, is over 30 days old, or has no job that GitHub would run again."""


class CannotCancel(Refused):
    """The run has not ended, and GitHub refuses even to force its cancellation."""


class ReadOnly(KlaudError):
    """klaud tried to write in read-only mode. Nothing was sent."""


class RateLimited(ServiceError):
    """GitHub said to ask again after `seconds`. A write had no effect."""

    def __init__(self, seconds: float, message: str = "GitHub's rate limit is used up") -> None:
        super().__init__(message)
        self.seconds = seconds


class FewRequestsLeft(RateLimited):
    """klaud stopped reading logs and artifacts, because other workflows may share the token."""

    def __init__(self, seconds: float, left: int) -> None:
        super().__init__(
            seconds,
            f"Only {left} of the token's hourly GitHub requests are left, so klaud reads no more "
            f"logs or artifacts for {round(seconds / 60)} min",
        )
        self.left = left


class Unanswered(ServiceError):
    """No usable reply. A write may or may not have happened: look before repeating it."""
