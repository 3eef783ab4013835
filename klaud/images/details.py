"""What a registry says of an image, or why it did not. Planning from a file needs no client."""

from datetime import datetime
from enum import StrEnum

from klaud.errors import KlaudError, ServiceError
from klaud.values import Value


class RegistryError(ServiceError):
    """The registry refused, or answered something that is not the protocol."""


class RegistryDown(RegistryError):
    """The registry did not answer, or answered with a server error. Asking again may work."""


class RegistryLimited(RegistryError):
    """The registry said to ask again after `seconds`."""

    def __init__(self, seconds: float, message: str) -> None:
        super().__init__(message)
        self.seconds = seconds


class LoginRefused(KlaudError):
    """A registry's login is wrong or unreadable. Unlike an outage, waiting does not cure it."""


class TagState(StrEnum):
    SAME = "same"
    MOVED = "moved"
    """The tag now names another image."""
    GONE = "gone"


class Details(Value):
    digest: str
    architectures: tuple[str, ...]
    labels: dict[str, str]
    environment: dict[str, str]
    created: datetime | None
