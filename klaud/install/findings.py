"""What `klaud doctor` says of one thing that it checked."""

from collections.abc import Iterable
from typing import Literal

from klaud.messages import Message
from klaud.values import Value

Status = Literal["ok", "warn", "fail"]


class Finding(Value):
    check: str
    status: Status
    message: Message

    @property
    def fix(self) -> Message | None:
        """The message `KEY-fix`, which every warning and failure has."""
        return None if self.status == "ok" else self.message.but(key=f"{self.message.key}-fix")


def ok(check: str, message: Message) -> Finding:
    return Finding(check=check, status="ok", message=message)


def warn(check: str, message: Message) -> Finding:
    """A finding that lets klaud run, but not as well as it could."""
    return Finding(check=check, status="warn", message=message)


def fail(check: str, message: Message) -> Finding:
    """A finding that stops klaud from doing its work until it is fixed."""
    return Finding(check=check, status="fail", message=message)


def some(names: Iterable[str], most: int = 8) -> str:
    every = list(names)
    return ", ".join(every[:most]) + (f" (+{len(every) - most})" if len(every) > most else "")
