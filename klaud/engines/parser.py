"""What one version of an engine does with one flag or variable."""

from dataclasses import dataclass
from typing import Literal

from klaud.engines.findings import Item
from klaud.engines.surface import Flag, Notice, Surface

Problem = Literal["absent", "ambiguous", "refused", "choice", "needs-value", "takes-no-value"]


@dataclass(frozen=True)
class Reading:
    surface: Surface
    problem: Problem | None = None
    flag: Flag | None = None
    spelling: str = ""
    """The declared name that the item was taken for."""
    notice: Notice | None = None

    @property
    def is_known(self) -> bool:
        return self.problem not in ("absent", "ambiguous")

    @property
    def is_negated(self) -> bool:
        return bool(self.flag and self.spelling not in self.flag.names)


def parse(surface: Surface, item: Item) -> Reading:
    return _parse_flag(surface, item) if item.is_flag else _parse_variable(surface, item)


def _parse_flag(surface: Surface, item: Item) -> Reading:
    matches = surface.matches(item.name)
    if len(matches) != 1:
        return Reading(surface, "ambiguous" if matches else "absent")
    flag = surface.spellings[matches[0]]
    problem: Problem | None = None
    notice = flag.notice
    if flag.is_refused:
        problem = "refused"
    elif surface.flexible and "." in item.name:
        pass  # The value belongs to a key of a JSON argument.
    elif item.bare and flag.takes == "value":
        problem = "needs-value"
    elif item.value is not None and flag.takes == "nothing":
        problem = "takes-no-value"
    elif item.value in flag.removed_choices:
        problem, notice = "choice", flag.removed_choices[item.value]
    elif item.value is not None and not _is_choice(flag, item.value):
        problem, notice = "choice", None
    return Reading(surface, problem, flag, matches[0], notice)


def _is_choice(flag: Flag, value: str) -> bool:
    def spelled(word: str) -> str:
        return word.lower().replace("-", "_") if flag.folds else word

    if flag.choices is None:
        return True
    return set(map(spelled, value.split())) <= set(map(spelled, flag.choices))


def _parse_variable(surface: Surface, item: Item) -> Reading:
    notice = surface.variable_notice(item.name)
    if notice and notice.fatal:
        spared = notice.tolerated and item.value in (None, *notice.tolerated)
        return Reading(surface, "absent" if spared else "refused", notice=notice)
    forwarded = notice and notice.replacement
    read = item.name in surface.variables and not (notice and notice.inert)
    return Reading(surface, None if read or forwarded else "absent", notice=notice)
