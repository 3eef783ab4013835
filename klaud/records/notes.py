"""Remarks for a maintainer. They decide nothing."""

from klaud.messages import Message
from klaud.values import Value


class Note(Value):
    text: Message
    link: str | None = None
