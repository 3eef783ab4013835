"""Follows the source's advice to what the new engine takes, and says if the meaning survives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from klaud.engines.findings import Item
from klaud.engines.parser import Reading, parse
from klaud.engines.surface import Surface
from klaud.messages import Message, say
from klaud.recipes.protected import is_negative, plain

LONGEST_CHAIN = 5
UNITS = {
    **dict.fromkeys(["s", "sec", "secs", "seconds"], "s"),
    **dict.fromkeys(["ms", "millis", "milliseconds"], "ms"),
    **{unit: unit for unit in ("us", "minutes", "bytes", "kb", "mb", "gb", "mib", "gib")},
    **{unit: unit for unit in ("percent", "pct")},
}


@dataclass(frozen=True)
class Replacement:
    named: tuple[Item, ...]
    """As the source gives it, without the recipe's value."""
    fix: tuple[Item, ...]
    source: Reading
    caveat: Message | None = None
    """Why the fix would change the meaning."""

    def __str__(self) -> str:
        return " ".join(map(str, self.named))


def replace(item: Item, surfaces: Sequence[Surface], hops: int = 0) -> Replacement | None:
    """`surfaces` are the new one, then older ones. The newest advice that can be followed wins."""
    readings = [parse(surface, item) for surface in surfaces]
    working = next(
        (reading for reading in (*readings[1:], readings[0]) if not reading.problem), None
    )
    for reading in readings if hops < LONGEST_CHAIN else []:
        named = _named(item, reading, surfaces[0])
        if not named:
            continue
        fix = tuple(_carrying(item, one) for one in named)
        first = Replacement(named, fix, reading, _caveat(item, named, reading, working))
        if found := _accepted(first, surfaces, hops):
            return _checked(found, item, working, surfaces[0])
    return None


def _named(item: Item, reading: Reading, new: Surface) -> tuple[Item, ...]:
    text = reading.notice.replacement if reading.notice and reading.problem != "choice" else None
    if text:
        named = tuple(map(Item.parse, re.split(r" (?=--)", text)))
    elif reading.flag and reading.surface is not new and not reading.is_negated:
        # One of a flag's several names is gone.
        kept = [name for name in reading.flag.names if name in new.spellings]
        usable = reading.spelling not in kept and kept and not new.spellings[kept[0]].is_refused
        named = (Item(name=max(kept, key=len)),) if usable else ()
    else:
        return ()
    if reading.is_negated:
        switches = all(one.value is None for one in named)
        return tuple(Item(name=f"--no-{one.name[2:]}") for one in named if switches)
    key = item.name.partition(".")[2]
    return tuple(one.but(name=f"{one.name}.{key}") for one in named) if key else named


def _carrying(item: Item, target: Item) -> Item:
    return target if target.value is not None else item.but(name=target.name)


def _accepted(found: Replacement, surfaces: Sequence[Surface], hops: int) -> Replacement | None:
    """The replacement may have been replaced in its turn."""
    named: list[Item] = []
    fix: list[Item] = []
    caveat = found.caveat
    for name, carried in zip(found.named, found.fix, strict=True):
        reading = parse(surfaces[0], carried)
        exact = not name.is_flag or reading.spelling == surfaces[0].normal(name.name)
        if exact and reading.is_known and reading.problem != "refused":
            named.append(name)
            fix.append(carried)
        elif further := replace(carried, surfaces, hops + 1):
            named += further.named if name.value is None else further.fix
            fix += further.fix
            caveat = caveat or further.caveat
        else:
            return None
    return Replacement(tuple(named), tuple(fix), found.source, caveat)


def _caveat(
    item: Item, named: tuple[Item, ...], advice: Reading, working: Reading | None
) -> Message | None:
    """What the advice and the names themselves give away."""
    if advice.notice and advice.notice.converts:
        return say("preflight.converts")
    for target in named:
        if target.value is None:
            if caveat := shift_in_meaning(advice.spelling or item.name, target.name):
                return caveat
        elif not _is_switch(item, working):
            return say("preflight.converts")
    return None


def shift_in_meaning(old: str, new: str) -> Message | None:
    """Why a value cannot move from one name to the other, going by the names alone."""
    if is_negative(old) != is_negative(new):
        return say("preflight.inverts")
    return say("preflight.unit") if _units(old) != _units(new) else None


def heir(value: str, choices: Sequence[str]) -> str | None:
    """A guess: the one choice that respells or extends the value, as `mori_low_latency` does."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    bare = letters(value)
    fitting = (
        [choice for choice in choices if letters(choice) == bare]
        or [choice for choice in choices if letters(choice).startswith(bare)]
        or [choice for choice in choices if plain(choice).endswith(f"-{plain(value)}")]
    )
    return fitting[0] if len(fitting) == 1 else None


def _checked(found: Replacement, item: Item, working: Reading | None, new: Surface) -> Replacement:
    """Passes the fix through the new parser."""
    fix, caveat = [], found.caveat
    switch = _is_switch(item, working)
    for one in found.fix:
        one = one.but(bare=True) if switch and one.value is None else one
        reading = parse(new, one)
        if reading.problem == "choice" and reading.notice and reading.notice.replacement:
            one = one.but(value=reading.notice.replacement)
        elif reading.problem or (one.value is None and not switch and _narrows(working, reading)):
            caveat = caveat or say("preflight.converts")
        fix.append(one)
    return Replacement(found.named, tuple(fix), found.source, caveat)


def _narrows(old: Reading | None, new: Reading) -> bool:
    """Whether a value that klaud cannot see must fail now, whatever it is."""
    if not old or not old.flag or not new.flag:
        return False
    if new.flag.takes == "nothing":
        return True
    before, after = old.flag.choices, new.flag.choices
    return bool(before and after and set(before).isdisjoint(after))


def _is_switch(item: Item, working: Reading | None) -> bool:
    return item.bare or bool(working and working.flag and working.flag.takes == "nothing")


def _units(name: str) -> set[str]:
    return {UNITS[word] for word in plain(name).split("-") if word in UNITS}
