"""Looks items up in two sources that a person names."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from klaud.engines.findings import Finding, Findings, Item
from klaud.engines.library import Library
from klaud.engines.origin import COMMIT, version_of
from klaud.engines.package import Unreadable
from klaud.engines.readers import READERS
from klaud.engines.surface import Surface
from klaud.errors import InputError
from klaud.known.description import Engine
from klaud.known.engines import ENGINES, SOURCES
from klaud.messages import Message, say

ALIASES = {name: one.name for one in ENGINES.values() for name in (one.title.lower(), one.backend)}
ITEM = re.compile(r"(--?[A-Za-z][^\s=]*|[A-Za-z_][\w.]*)(=.*)?", re.DOTALL)


async def look_up(
    name: str, old: str, new: str, texts: Sequence[str], library: Library
) -> Findings:
    """One finding for each item, in order."""
    if bad := [text for text in texts if not ITEM.fullmatch(text)]:
        raise InputError(f"{bad[0]!r} is not a --flag, a --flag=value or a VARIABLE")
    for flag, word in pairwise(texts):
        if flag.startswith("-") and "=" not in flag and word.isidentifier() and not word.isupper():
            raise InputError(f"Join a flag to its value: {flag}={word}")
    items = [Item.parse(text) for text in texts]
    unknown = tuple(Finding(item=text, change="unknown") for text in texts)
    engine = SOURCES.get(ALIASES.get(name.lower(), name.lower()))
    if not engine or engine.name not in READERS:
        note = say("preflight.other", engine=name)
        return Findings(engine=name, items=unknown, notes=(note,))
    sources = [_source(engine, old), _source(engine, new)]
    notes: list[Message] = []
    before, after = [await _surface(engine, source, library, notes) for source in sources]
    if not after:
        return Findings(engine=engine.name, items=unknown, notes=tuple(notes))
    if all(isinstance(source, Surface) for source in sources):
        # Two sources on disk need no network.
        comparison = library.comparison(after, before)
    else:
        comparison = await library.compare(engine, after, before, items)
    found = tuple(map(comparison.finding, items))
    return Findings(engine=engine.name, items=found, notes=tuple(notes))


def _source(engine: Engine, given: str) -> Surface | str:
    """What is on disk, or else the ref to fetch."""
    path = Path(given)
    try:
        if given and path.is_dir():
            return READERS[engine.name].read(path)
        if path.is_file():
            with path.open("rb") as file:
                return READERS[engine.name].read(file)
    except (Unreadable, OSError) as error:
        raise InputError(f"{given} is not a source of {engine.name}: {error}") from None
    if version := version_of(given):
        return str(version)
    if COMMIT.fullmatch(given):
        return given
    raise InputError(f"{given!r} is not a version, a commit, a wheel or a folder")


async def _surface(
    engine: Engine, source: Surface | str, library: Library, notes: list[Message]
) -> Surface | None:
    if isinstance(source, Surface):
        return source
    try:
        return await library.surface(engine, source)
    except Unreadable as error:
        notes.append(say("preflight.unreadable", source=source, why=error.why))
        return None
