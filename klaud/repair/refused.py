"""Remedies for a flag, a value or a variable that the engine refuses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from klaud.recipes.edits import DropSetting, Edit, RenameSetting, SetSetting
from klaud.recipes.family import Setting
from klaud.recipes.protected import plain, same_setting
from klaud.records.attempt import Repair
from klaud.repair.changes import named, renaming
from klaud.repair.diagnosis import Diagnosis

FLAG = r"(?<![\w-])--[A-Za-z][\w.-]*(?<!\.)"
VARIABLE = r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b"
UNRECOGNIZED = re.compile(r"(?:unrecognized (?:arguments?|option)|no such option):? (.*)", re.I)
AMBIGUOUS = re.compile(rf"ambiguous option: ({FLAG})\S* could match (.*)")
BAD_CHOICE = re.compile(r"argument (\S+): invalid choice: '([^']*)' \(choose from ([^)]*)")
RETIRED = re.compile(
    r"removed|renamed|deprecated|replaced|no longer|unknown .{0,20}variable", re.IGNORECASE
)
SUCCESSOR = re.compile(
    rf"(?i:\b(?:use|set|pass|renamed to|replaced (?:by|with)|in favou?r of)\b)\W{{1,3}}?"
    rf"({FLAG}|{VARIABLE})(?P<value>=| (?!instead|now|going|for\b)[\w'\"<])?"
)


@dataclass(frozen=True)
class Refusal:
    setting: Setting
    edit: Edit | None
    """What the error alone suggests."""

    @property
    def is_sure(self) -> bool:
        """A drop or a new value is a guess that the engine's source may better."""
        return isinstance(self.edit, RenameSetting)


def refusals(diagnosis: Diagnosis) -> list[Refusal]:
    """The settings that the error names."""
    found: dict[Setting, Refusal] = {}
    for line in diagnosis.lines:
        for refusal in _read(line, diagnosis.suspects):
            found.setdefault(refusal.setting, refusal)
    return list(found.values())


def refused(
    diagnosis: Diagnosis, from_source: Mapping[Setting, Sequence[Edit]]
) -> Iterator[Repair]:
    """`from_source` is the engine's own word on a setting. Empty if nothing can replace it."""
    edits: list[Edit] = []
    guessed = False
    for refusal in refusals(diagnosis):
        if refusal.setting in from_source:
            edits += from_source[refusal.setting]
        elif refusal.edit:
            edits.append(refusal.edit)
            guessed |= not refusal.is_sure
    remedy = _remedy(edits)
    yield from diagnosis.answer(
        remedy, edits, costs_performance=guessed or remedy.startswith("drop"), any_hardware=True
    )


def _remedy(edits: Sequence[Edit]) -> str:
    renames = [edit for edit in edits if isinstance(edit, RenameSetting)]
    drops = [edit for edit in edits if isinstance(edit, DropSetting)]
    if renames:
        return f"rename-{renames[0].setting.kind}"
    if drops:
        return f"{'drop' if len(drops) == len(edits) else 'rename'}-{drops[0].setting.kind}"
    return "rename-value"


def _read(line: str, settings: Sequence[Setting]) -> Iterator[Refusal]:
    if found := UNRECOGNIZED.search(line):
        for flag in re.findall(FLAG, found[1]):
            yield from (Refusal(s, DropSetting(setting=s)) for s in named(settings, "flag", flag))
    elif found := AMBIGUOUS.search(line):
        meant = _meant(found[1], re.findall(FLAG, found[2]))
        for setting in named(settings, "flag", found[1]):
            yield Refusal(setting, renaming(setting, meant, settings) if meant else None)
    elif found := BAD_CHOICE.search(line):
        names = [plain(name) for name in found[1].split("/")]
        choice = _successor(found[2], re.findall(r"[\w.:+-]+", found[3]))
        for setting in settings:
            # The error spells out a flag that the recipe may have abbreviated.
            is_it = any(name.startswith(plain(setting.name)) for name in names)
            if setting.kind == "flag" and is_it and setting.value == found[2]:
                yield Refusal(
                    setting, SetSetting(setting=setting, value=choice) if choice else None
                )
    elif RETIRED.search(line) and not re.search(r"warn", line, re.IGNORECASE):
        yield from _retired(line, settings)


def _retired(line: str, settings: Sequence[Setting]) -> Iterator[Refusal]:
    successor = SUCCESSOR.search(line)
    subject = line[: successor.start()] if successor else line
    for kind, pattern in (("flag", FLAG), ("variable", VARIABLE)):
        for setting in (s for n in re.findall(pattern, subject) for s in named(settings, kind, n)):
            if not successor:
                yield Refusal(setting, DropSetting(setting=setting))
            elif re.fullmatch(pattern, successor[1]) and not successor["value"]:
                yield Refusal(setting, renaming(setting, successor[1], settings))
            else:
                # The successor takes another kind of value, so the old one cannot just move.
                yield Refusal(setting, None)


def _meant(flag: str, matches: Sequence[str]) -> str | None:
    """The flag spelled out, or, of one that was split by phase, the half for decoding."""
    fitting = [m for m in matches if same_setting(flag, m) or plain(m) == f"{plain(flag)}-decode"]
    return fitting[0] if len(fitting) == 1 else None


def _successor(value: str, choices: Sequence[str]) -> str | None:
    """The one choice that respells or extends the value: `mori` and `mori_low_latency`."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    respelled = [choice for choice in choices if letters(choice) == letters(value)]
    fitting = respelled or [c for c in choices if letters(c).startswith(letters(value))]
    return fitting[0] if len(fitting) == 1 else None
