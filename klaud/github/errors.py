"""The three ways a request fails, by what the caller may conclude."""

from klaud.errors import KlaudError, ServiceError


class Refused(KlaudError):
    """GitHub said no. A write had no effect."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class RateLimited(ServiceError):
    """GitHub said later. A write had no effect."""

    def __init__(self, seconds: float) -> None:
        super().__init__("GitHub's rate limit is used up")
        self.seconds = seconds


class Unanswered(ServiceError):
    """No usable reply. A write may or may not have happened: look before repeating it."""
