"""Finds what the new engine takes in place of an item, and whether that means the same."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from klaud.engines.findings import Item
from klaud.engines.keys import keys_of
from klaud.engines.parser import Reading, parse
from klaud.engines.surface import Surface
from klaud.known.engines import SOURCES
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
    """Find the item's replacement in `surfaces`, which run from the newest to the oldest."""
    readings = [parse(surface, item) for surface in surfaces]
    working = next(
        (reading for reading in (*readings[1:], readings[0]) if not reading.problem), None
    )
    for reading in readings if hops < LONGEST_CHAIN else []:
        named = _named(item, reading, surfaces[0])
        if not named:
            continue
        if not item.is_flag and named[0].is_flag:
            return _by_flags(item, named, reading, surfaces[0])
        fix = tuple(_carrying(item, one) for one in named)
        first = Replacement(named, fix, reading, _caveat(item, named, reading, working))
        if found := _accepted(first, surfaces, hops):
            return _checked(found, item, working, surfaces[0])
    return None


def namesake(variable: Item, new: Surface) -> Item | None:
    """Guess the flag that has a retired variable's name, as `--a-b` for `VLLM_A_B`."""
    prefix = next(filter(variable.name.startswith, SOURCES[new.engine].prefixes), None)
    name = "--" + plain(variable.name.removeprefix(prefix or ""))
    if not prefix or name not in new.spellings or variable.value is None:
        return None
    flag = _as_flag(variable, Item(name=name), new)
    return flag if flag and not parse(new, flag).problem else None


def _by_flags(
    variable: Item, named: tuple[Item, ...], advice: Reading, new: Surface
) -> Replacement | None:
    """Follow advice that names flags in place of a variable."""
    if not all(parse(new, Item(name=one.name)).is_known for one in named):
        return None
    flags = [_as_flag(variable, one, new) for one in named]
    fix = tuple(flag for flag in flags if flag and not parse(new, flag).problem)
    carries = len(fix) == len(named) and not (advice.notice and advice.notice.converts)
    shifts = (shift_in_meaning(variable.name, one.name) for one in named if one.value is None)
    caveat = next(filter(None, shifts), None) if carries else say("preflight.converts")
    return Replacement(named, fix, advice, caveat)


def _as_flag(variable: Item, named: Item, new: Surface) -> Item | None:
    """The flag that says what the variable said. A fixed value or a switch needs it to be on."""
    flag = new.flag(named.name)
    is_switch = flag is not None and flag.takes == "nothing"
    if named.value is None and not is_switch:
        return named.but(value=variable.value) if variable.value is not None else None
    return named.but(bare=is_switch) if (variable.value or "").lower() in ("1", "true") else None


def _named(item: Item, reading: Reading, new: Surface) -> tuple[Item, ...]:
    """What one version's source offers in place of the item."""
    text = reading.notice.replacement if reading.notice and reading.problem != "choice" else None
    if text and reading.schema:
        above = reading.key.rpartition(".")[0]
        return (Item(name=f"{above}.{text}{item.name.removeprefix(reading.key)}"),)
    if text:
        named = tuple(map(Item.parse, re.split(r" (?=--)", text)))
    elif item.is_flag and reading.surface is not new and not reading.is_negated:
        named = _other_name(item, reading.surface, new)
    else:
        return ()
    if reading.is_negated:
        switches = all(one.value is None for one in named)
        return tuple(Item(name=f"--no-{one.name[2:]}") for one in named if switches)
    key = item.name.partition(".")[2]
    return tuple(one.but(name=f"{one.name}.{key}") for one in named) if key else named


def _other_name(item: Item, old: Surface, new: Surface) -> tuple[Item, ...]:
    """The flag's longest name that is left, if the one in use is gone or means another flag."""
    flag = old.flag(item.name)
    kept = [name for name in flag.names if name in new.spellings] if flag else []
    if not kept:
        return ()
    name = max(kept, key=len)
    is_same = new.spellings.get(old.matches(item.name)[0]) == new.spellings[name]
    return () if is_same or new.spellings[name].is_refused else (Item(name=name),)


def _carrying(item: Item, target: Item) -> Item:
    return target if target.value is not None else item.but(name=target.name)


def _accepted(found: Replacement, surfaces: Sequence[Surface], hops: int) -> Replacement | None:
    """The replacement as the new engine takes it. It may have been replaced in its turn."""
    named: list[Item] = []
    fix: list[Item] = []
    caveat = found.caveat
    for name, carried in zip(found.named, found.fix, strict=True):
        reading = parse(surfaces[0], carried)
        exact = not name.is_flag or surfaces[0].normal(name.name) in surfaces[0].spellings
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
    """Why the replacement may not mean the same, going by the advice and by the names."""
    if advice.notice and advice.notice.converts:
        return say("preflight.converts")
    for target in named:
        if target.value is None:
            if caveat := shift_in_meaning(_in_full(item, advice), target.name):
                return caveat
        elif not _is_switch(item, working):
            return say("preflight.converts")
    return None


def _in_full(item: Item, reading: Reading) -> str:
    """The item's name, with its flag spelled out if it was abbreviated."""
    flag, dot, keys = item.name.partition(".")
    matches = reading.surface.matches(flag) if item.is_flag else []
    return (matches[0] if len(matches) == 1 else flag) + dot + keys


def shift_in_meaning(old: str, new: str) -> Message | None:
    """Why a value cannot move from one name to the other, going by the names alone."""
    if is_negative(old) != is_negative(new):
        return say("preflight.inverts")
    return say("preflight.unit") if _units(old) != _units(new) else None


def similar_choice(value: str, choices: Sequence[str]) -> str | None:
    """Guess the one choice that respells or extends the value, if there is just one."""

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
    """The replacement, with a caveat if the new parser would refuse its value."""
    fix, caveat = [], found.caveat
    switch = _is_switch(item, working)
    for one in found.fix:
        one = one.but(bare=True) if switch and one.value is None else one
        reading = parse(new, one)
        if reading.problem == "choice" and reading.notice and reading.notice.replacement:
            one = one.but(value=reading.notice.replacement)
        elif (
            reading.problem
            or (one.value is None and not switch and _narrows(working, reading))
            or any(parse(new, key).problem for key in keys_of(one) or ())
        ):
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
