"""Sentences as values: a key into templates/messages and its arguments.

Decisions give reasons as messages, so no decision holds prose and both languages say the same.
In a text, `{count:job|jobs}` gives the first form when `count` is 1 and the second otherwise.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Literal

import yaml

from klaud.values import Value

Language = Literal["en", "zh"]
TRANSLATED = "translated"


def catalogue() -> dict[str, dict[Language, str]]:
    """Every message. The key `wait.run` is the entry `run` of `wait.yml`."""
    return {key: texts for topic in _topics() for key, texts in _messages_on(topic).items()}


@cache
def _topics() -> dict[str, Traversable]:
    folder = files("klaud.templates") / "messages"
    return {file.name.removesuffix(".yml"): file for file in folder.iterdir()}


@cache
def _messages_on(topic: str) -> dict[str, dict[Language, str]]:
    """The messages of one file. A command needs few of the files, so each is read on first use."""
    file = _topics().get(topic)
    entries = yaml.load(file.read_bytes(), yaml.CSafeLoader) if file else {}
    return {f"{topic}.{key}": texts for key, texts in entries.items()}


class _Argument(str):
    def __format__(self, spec: str) -> str:
        one, bar, many = spec.partition("|")
        return (one if self == "1" else many) if bar else super().__format__(spec)


class Message(Value):
    key: str
    args: dict[str, "str | int | Message"] = {}

    def text(self, language: Language = "en", quote: Callable[[str], str] = str) -> str:
        """The sentence, with `quote` applied to each string argument: those are untrusted."""

        def spell(arg: str | int | Message) -> str:
            if isinstance(arg, Message):
                return arg.text(language, quote)
            return quote(arg) if isinstance(arg, str) else str(arg)

        if self.key == TRANSLATED:
            return spell(self.args.get(language) or next(iter(self.args.values()), ""))
        # A stored message may come from a release that had other keys or other placeholders.
        if not (texts := _messages_on(self.key.partition(".")[0]).get(self.key)):
            return " ".join([quote(self.key), *map(spell, self.args.values())])
        spelled = {name: _Argument(spell(arg)) for name, arg in self.args.items()}
        return texts[language].format_map(defaultdict(lambda: _Argument("…"), spelled))

    def includes(self, other: "Message") -> bool:
        """Whether `other` is this message or a part of it."""
        parts = (arg for arg in self.args.values() if isinstance(arg, Message))
        return self == other or any(part.includes(other) for part in parts)

    def __str__(self) -> str:
        return self.text()


def say(key: str, /, **args: str | int | Message) -> Message:
    return Message(key=key, args=args)


def translated(texts: Mapping[Language, str]) -> Message:
    """A message that brings its own text in each language, as a triage rule does."""
    return Message(key=TRANSLATED, args={str(language): text for language, text in texts.items()})
