"""Remedies for a flag, a value or a variable that the engine refuses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from klaud.engines import notices
from klaud.engines.findings import Item
from klaud.engines.fixes import Fixer, Unfixable
from klaud.engines.replacements import shift_in_meaning, similar_choice
from klaud.engines.surface import Surface
from klaud.recipes.edits import DropSetting, Edit, RenameSetting, SetSetting
from klaud.recipes.family import Setting
from klaud.recipes.protected import plain, same_setting
from klaud.records.attempt import Repair
from klaud.remedies.changes import display_name, named, rename_edit, same_value
from klaud.remedies.diagnosis import Diagnosis, Recipes
from klaud.triage.failure import Failure

FLAG = r"(?<![\w-])--[A-Za-z][\w.-]*(?<!\.)"
UNRECOGNIZED = re.compile(r"(?:unrecognized (?:arguments?|option)|no such option):? (.*)", re.I)
# TensorRT-LLM takes its settings as keywords.
BAD_KEYWORDS = re.compile(r"(?:got invalid argument|arguments .* cannot be used with [\w ]+): (.*)")
BAD_VARIABLE = re.compile(r"unknown .{0,20}variables?\b(.*)", re.IGNORECASE)
AMBIGUOUS = re.compile(rf"ambiguous option: ({FLAG})\S* could match (.*)")
BAD_CHOICE = re.compile(r"argument (\S+): invalid choice: '([^']*)' \(choose from ([^)]*)")
_GONE = r"(?:is|was|has been) (?P<rest>(?:removed|renamed|deprecated|replaced|no longer).*)"
CONDITION = re.compile(r"^no longer \w+ (with|when)\b[^.;]*")
RETIRED = re.compile(rf"(?P<name>{notices.NAMED.pattern})\W? (?:[a-z]+ ){{0,2}}{_GONE}")
RETIRED_CHOICE = re.compile(rf"(?P<name>--\S+): \W?(?P<value>[\w.+-]+)\W? {_GONE}")
NEW_CHOICE = re.compile(r"\b(?:[Uu]se|renamed to) \W?(\w[\w.+-]*?)\W?(?: instead)?\.?$")
NO_SOURCE = Surface(engine="", ref="", flags=())


@dataclass(frozen=True)
class Refusal:
    setting: Setting
    edits: Sequence[Edit] = ()
    """The edits that the error alone suggests."""
    is_sure: bool = False
    """False if the edits are a guess, which the engine's source may correct."""


def refused_by_engine(failure: Failure, recipes: Recipes) -> list[str]:
    """Name the flags, values and variables of these recipes that the failure's log refuses.

    If there is any, the commit itself explains the failure and no second run is needed.
    """
    found = refusals(Diagnosis([failure], recipes))
    return list(dict.fromkeys(display_name(refusal.setting) for refusal in found))


def refusals(diagnosis: Diagnosis) -> list[Refusal]:
    """Return the settings that the error names."""
    found: dict[Setting, Refusal] = {}
    for line in diagnosis.lines:
        for refusal in _read(line, diagnosis.suspects):
            found.setdefault(refusal.setting, refusal)
    return list(found.values())


def refused(
    diagnosis: Diagnosis, from_source: Mapping[Setting, Sequence[Edit]]
) -> Iterator[Repair]:
    """Yield the repair for the refused settings. Edits in `from_source` overrule the error's."""
    edits: list[Edit] = []
    guessed = False
    for refusal in refusals(diagnosis):
        if refusal.setting in from_source:
            edits += from_source[refusal.setting]
        elif refusal.edits:
            edits += refusal.edits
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
        yield from _drops(settings, "flag", re.findall(FLAG, found[1]))
    elif found := BAD_KEYWORDS.search(line):
        yield from _drops(settings, "flag", re.findall(r"\w+", found[1]))
    elif found := AMBIGUOUS.search(line):
        meant = _intended_flag(found[1], re.findall(FLAG, found[2]))
        for setting in named(settings, "flag", found[1]):
            edits = [rename_edit(setting, meant, settings)] if meant else []
            yield Refusal(setting, edits, is_sure=bool(meant))
    elif found := BAD_CHOICE.search(line):
        choice = similar_choice(found[2], re.findall(r"[\w.:+-]+", found[3]))
        yield from _choice_refusals(settings, found[1], found[2], choice, is_sure=False)
    elif not re.search("(?i)error|exception|fatal", line) or re.search("(?i)warn", line):
        # Engines remark on old settings that they still take, whatever else then fails.
        return
    elif found := BAD_VARIABLE.search(line):
        yield from _drops(settings, "variable", notices.NAMED.findall(found[1]))
    elif found := RETIRED_CHOICE.search(line):
        advice = NEW_CHOICE.search(found["rest"].strip())
        choice = advice[1] if advice else None
        yield from _choice_refusals(
            settings, found["name"], found["value"], choice, is_sure=bool(choice)
        )
    elif found := RETIRED.search(line):
        kind = "flag" if found["name"].startswith("-") else "variable"
        for setting in named(settings, kind, found["name"]):
            yield _retired(setting, found["name"], found["rest"], settings)


def _drops(settings: Sequence[Setting], kind: str, names: Sequence[str]) -> Iterator[Refusal]:
    for name in names:
        yield from (Refusal(s, [DropSetting(setting=s)]) for s in named(settings, kind, name))


def _choice_refusals(
    settings: Sequence[Setting], flags: str, old: str, new: str | None, *, is_sure: bool
) -> Iterator[Refusal]:
    for setting in settings:
        # The error spells out a flag that the recipe may have abbreviated.
        is_it = any(plain(flag).startswith(plain(setting.name)) for flag in flags.split("/"))
        if setting.kind == "flag" and is_it and setting.value == old:
            yield Refusal(setting, [SetSetting(setting=setting, value=new)] if new else [], is_sure)


def _retired(setting: Setting, name: str, text: str, settings: Sequence[Setting]) -> Refusal:
    """Follow the error's advice, unless the successor takes its value in another sense."""
    notice = notices.notice_of(
        text, "", notices.FLAGS if setting.kind == "flag" else notices.VARIABLE
    )
    if not notice.replacement:
        advises = notices.points_elsewhere(CONDITION.sub("", text), name)
        return Refusal(setting, [] if advises else [DropSetting(setting=setting)])
    successors = [Item.parse(word) for word in notice.replacement.split()]
    carrying = [one.name for one in successors if one.value is None]
    if notice.converts or any(shift_in_meaning(name, other) for other in carrying):
        return Refusal(setting)
    if len(successors) == len(carrying) == 1:
        return Refusal(setting, [rename_edit(setting, carrying[0], settings)], is_sure=True)
    if same_value(setting.value, "true") and not setting.computed:
        fix = [one.but(bare=one.value is None) for one in successors]
        with suppress(Unfixable):
            return Refusal(setting, Fixer(NO_SOURCE, settings).edits(setting, fix), is_sure=True)
    return Refusal(setting)


def _intended_flag(flag: str, matches: Sequence[str]) -> str | None:
    """Return the flag's full name, or its `-decode` form if it was split by phase."""
    fitting = [m for m in matches if same_setting(flag, m) or plain(m) == f"{plain(flag)}-decode"]
    return fitting[0] if len(fitting) == 1 else None
