"""Between a recipe's settings and the items that its engine receives, in both directions."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from klaud.engines.findings import Finding, Item
from klaud.engines.notices import points_elsewhere
from klaud.engines.parser import parse
from klaud.engines.replacements import heir
from klaud.engines.surface import Surface
from klaud.messages import Message, say
from klaud.recipes.edits import DropSetting, RenameSetting, SetSetting
from klaud.recipes.family import Setting

Tuning = SetSetting | RenameSetting | DropSetting


class Unfixable(Exception):
    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


def item_of(setting: Setting, surface: Surface) -> Item:
    value = None if setting.computed else setting.value
    if setting.kind == "variable":
        return Item(name=setting.name, value=value)
    if setting.is_verbatim:
        dashes = "-" if f"-{setting.name.partition('.')[0]}" in surface.spellings else "--"
        bare = setting.value is None and not setting.computed
        return Item(name=dashes + setting.name, value=value, bare=bare)
    # The launcher turns each key into a flag, and each list into words.
    name = f"--{setting.name.replace('_', '-')}"
    if value == "True" or setting.omitted:
        return Item(name=name, bare=not setting.omitted)
    with suppress(ValueError):
        if isinstance(words := json.loads(value or ""), list):
            value = " ".join(map(str, words))
    return Item(name=name, value=value)


@dataclass(frozen=True)
class Fixer:
    surface: Surface
    settings: Sequence[Setting]
    """All that the family's recipes hold."""

    def edits(self, setting: Setting, fix: Sequence[Item]) -> list[Tuning]:
        """What makes the recipe pass `fix` in place of the setting. Raises Unfixable."""
        item = item_of(setting, self.surface)
        wanted = [one for one in fix if not self._is_set(one, setting)]
        if not wanted:
            return [DropSetting(setting=setting)]
        first, *more = wanted
        name = _spelled(first, setting)
        edits: list[Tuning] = []
        if first.name != item.name:
            plain = not more and first.value == item.value
            places = (setting, *self._switched_off(setting, plain))
            edits += [RenameSetting(setting=place, to=name) for place in places]
        if first.value != item.value:
            renamed = setting.but(name=name) if edits else setting
            edits.append(SetSetting(setting=renamed, value=first.value or "true"))
        for one in more:
            if one.value is None and not one.bare:
                raise Unfixable(say("preflight.converts"))
            added = setting.sibling(setting.section, setting.kind, _spelled(one, setting))
            edits.append(SetSetting(setting=added, value=one.value or "true"))
        return edits

    def guess(self, setting: Setting, finding: Finding) -> tuple[Item, ...] | None:
        """What a repair would try once a run had failed, where the source advises nothing."""
        item = item_of(setting, self.surface)
        if finding.replacement or points_elsewhere(finding.quote, item.name):
            return None
        reading = parse(self.surface, item)
        if reading.problem in ("absent", "refused"):
            return ()
        choices = reading.flag.choices if reading.flag and reading.problem == "choice" else None
        value = heir(item.value or "", choices or ())
        return (item.but(value=value),) if value and not finding.quote else None

    def _is_set(self, target: Item, setting: Setting) -> bool:
        """Whether the same worker already gets it, under any spelling."""
        for other in self.settings:
            place = (other.file, other.section, other.role, other.kind)
            if place != (setting.file, setting.section, setting.role, setting.kind):
                continue
            given = item_of(other, self.surface)
            if other.name != setting.name and self._same(given, target):
                unseen = other.computed and other.value != setting.value
                if other.omitted or unseen or given.value != target.value:
                    raise Unfixable(say("preflight.conflict", name=given.name))
                return True
        return False

    def _same(self, one: Item, other: Item) -> bool:
        if one.name == other.name or not one.is_flag or "." in one.name:
            return one.name == other.name
        flag = self.surface.flag(one.name)
        return flag is not None and flag == self.surface.flag(other.name)

    def _switched_off(self, setting: Setting, plain: bool) -> list[Setting]:
        """A variant that turns the flag off must go on doing so under its new name."""
        found = [
            other
            for other in self.settings
            if other.omitted
            and (other.file, other.role, other.name) == (setting.file, setting.role, setting.name)
        ]
        if found and not plain:
            raise Unfixable(say("preflight.conflict", name=setting.name))
        return found


def _spelled(item: Item, like: Setting) -> str:
    name = item.name.lstrip("-")
    underscores = item.is_flag and "_" in like.name and "-" not in like.name
    return name.replace("-", "_") if underscores and not like.is_verbatim else name
