"""Sentences as values: a key into templates/messages and its arguments.

Decisions give reasons as messages, so no decision holds prose and both languages say the same.
"""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Literal

import yaml

from klaud.values import Value

Language = Literal["en", "zh"]


@cache
def catalogue() -> dict[str, dict[Language, str]]:
    """Every message. The key `wait.run` is the entry `run` of `wait.yml`."""
    return {
        f"{file.name.removesuffix('.yml')}.{key}": texts
        for file in (files("klaud.templates") / "messages").iterdir()
        for key, texts in yaml.load(file.read_bytes(), yaml.CSafeLoader).items()
    }


class Message(Value):
    key: str
    args: dict[str, "str | int | Message"] = {}

    def text(self, language: Language = "en", quote: Callable[[str], str] = str) -> str:
        """The sentence, with `quote` applied to each string argument: those are untrusted."""

        def spell(arg: str | int | Message) -> str:
            if isinstance(arg, Message):
                return arg.text(language, quote)
            return quote(arg) if isinstance(arg, str) else str(arg)

        # A stored record may name a message that a later release has dropped.
        if self.key not in catalogue():
            return " ".join([quote(self.key), *map(spell, self.args.values())])
        return catalogue()[self.key][language].format_map(
            {name: spell(arg) for name, arg in self.args.items()}
        )

    def __str__(self) -> str:
        return self.text()


def say(key: str, /, **args: str | int | Message) -> Message:
    return Message(key=key, args=args)
