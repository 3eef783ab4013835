"""Turns a recipe's settings into the items that its engine receives, and fixes back into edits."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from klaud.engines.findings import Finding, Item
from klaud.engines.notices import points_elsewhere
from klaud.engines.parser import parse
from klaud.engines.replacements import namesake, similar_choice
from klaud.engines.surface import Surface
from klaud.messages import Message, say
from klaud.recipes.edits import DropSetting, RenameSetting, SetSetting
from klaud.recipes.family import Setting
from klaud.recipes.formats.script import option_parents

Tuning = SetSetting | RenameSetting | DropSetting


class Unfixable(Exception):
    def __init__(self, why: Message) -> None:
        super().__init__(why)
        self.why = why


def is_passed(setting: Setting, surface: Surface) -> bool:
    """Tell whether the engine receives the setting. A flag that is switched off is not sent."""
    if _is_option(setting, surface):
        return True
    in_file = option_parents(setting) == ()
    return not setting.omitted and not (in_file and (setting.value or "").lower() == "false")


def item_of(setting: Setting, surface: Surface) -> Item:
    # The keys of a JSON value can be read even if a script computes some of its values.
    is_seen = not setting.computed or (setting.value or "").startswith("{")
    given = Item(name="", value=setting.value if is_seen else None, computed=setting.computed)
    if setting.kind == "variable":
        return given.but(name=setting.name)
    parents = option_parents(setting)
    if _is_option(setting, surface):
        name = ".".join([surface.option_flag or "", *(parents or ()), setting.name])
        return given.but(name=name, value=_as_words(given.value))
    if setting.is_verbatim and parents is None:
        head = setting.name.partition(".")[0]
        is_short = setting.dashes == "-" or f"-{head}" in surface.spellings
        is_short |= surface.flexible and bool(re.fullmatch(r"O\d?", head))
        bare = setting.value is None and not setting.computed
        return given.but(name=("-" if is_short else "--") + setting.name, bare=bare)
    # A launcher, or the engine's `--config`, turns each key into a flag and each list into words.
    first, *keys = [*(parents or ()), setting.name]
    name = ".".join(
        [f"--{first}" if surface.option_flag else f"--{first.replace('_', '-')}", *keys]
    )
    is_true = given.value == "True" or (parents == () and given.value == "true")
    if not keys and (is_true or setting.omitted):
        return Item(name=name, bare=not setting.omitted)
    return given.but(name=name, value=_as_words(given.value))


def _is_option(setting: Setting, surface: Surface) -> bool:
    """Whether the setting is a key of the engine's option file, and so no flag."""
    flag = surface.spellings.get(surface.option_flag or "")
    if not flag or setting.kind != "flag":
        return False
    if setting.is_verbatim or setting.dashes:
        return option_parents(setting) is not None
    is_key = surface.schemas[flag.schema_name or ""].key(setting.name)
    return bool(is_key) or f"--{setting.name}" not in surface.spellings


def _as_words(value: str | None) -> str | None:
    """A list becomes its elements. One that is not written as JSON stays unseen."""
    if not value or not value.startswith(("[", "- ")):
        return value
    with suppress(ValueError):
        return " ".join(map(str, json.loads(value)))
    return None


@dataclass(frozen=True)
class Fixer:
    surface: Surface
    settings: Sequence[Setting]
    """All that the family's recipes hold."""
    new_flag: Callable[[Setting, str], Setting] | None = None
    """Where a flag of this name goes for the worker that has this variable."""

    def edits(self, setting: Setting, fix: Sequence[Item], part: str | None = None) -> list[Tuning]:
        """The edits that pass `fix` in place of the setting, or of this one key of its value.

        Raises Unfixable.
        """
        item = item_of(setting, self.surface)
        target = Item.parse(part) if part else item
        is_key = _is_option(setting, self.surface) or option_parents(setting)
        if is_key or target.name != item.name:
            return _key_edits(setting, item, target, fix)
        if not item.is_flag and any(one.is_flag for one in fix):
            return self._variable_to_flags(setting, fix)
        wanted = [one for one in fix if not self._is_set(one, setting)]
        if not wanted:
            return [DropSetting(setting=setting)]
        first, *more = wanted
        name = self._spelled(first, setting)
        edits: list[Tuning] = []
        if first.name != item.name:
            plain = not more and first.value == item.value
            places = (setting, *self._switched_off(setting, plain))
            edits += [RenameSetting(setting=place, to=name) for place in places]
        if first.value != item.value:
            renamed = setting.but(name=name) if edits else setting
            edits.append(SetSetting(setting=renamed, value=first.value or "true"))
        for one in more:
            added = setting.sibling(setting.section, setting.kind, self._spelled(one, setting))
            edits.append(_set(added, one))
        return edits

    def guess(self, finding: Finding) -> tuple[Item, ...] | None:
        """What a repair would try once a run had failed, where the source advises nothing."""
        item = Item.parse(finding.item)
        if finding.replacement or finding.fix is not None or finding.reassigned or item.is_module:
            return None
        if finding.change == "removed" and (flag := namesake(item, self.surface)):
            return (flag,)
        if not finding.fatal or points_elsewhere(finding.quote, item.name):
            return None
        reading = parse(self.surface, item)
        if reading.problem in ("absent", "refused"):
            return ()
        choices = reading.flag.choices if reading.flag and reading.problem == "choice" else None
        value = similar_choice(item.value or "", choices or ())
        return (item.but(value=value),) if value and not finding.quote else None

    def _variable_to_flags(self, setting: Setting, fix: Sequence[Item]) -> list[Tuning]:
        # A flag would reach every launch, where the variable was set in only one branch.
        if not self.new_flag or setting.conditional or setting.item is not None:
            raise Unfixable(say("preflight.in-branch"))
        edits: list[Tuning] = [DropSetting(setting=setting)]
        for one in fix:
            place = self.new_flag(setting, one.name.lstrip("-"))
            if not self._is_set(one, place.but(name="")):
                edits.append(_set(place, one))
        return edits

    def _is_set(self, target: Item, setting: Setting) -> bool:
        """Whether the same worker already gets it, under any spelling."""
        for other in self.settings:
            if (other.file, other.role, other.kind) != (setting.file, setting.role, setting.kind):
                continue
            is_beside = other.section == setting.section or not setting.section
            given = item_of(other, self.surface)
            if is_beside and other.name != setting.name and self._same(given, target):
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
        """The variants that turn the flag off, which must go on doing so under its new name."""
        found = [
            other
            for other in self.settings
            if other.omitted
            and (other.file, other.role, other.name) == (setting.file, setting.role, setting.name)
        ]
        if found and not plain:
            raise Unfixable(say("preflight.conflict", name=setting.name))
        return found

    def _spelled(self, item: Item, like: Setting) -> str:
        name = item.name.lstrip("-")
        underscores = item.is_flag and "_" in like.name and "-" not in like.name
        return name.replace("-", "_") if underscores and not like.is_verbatim else name


def _set(place: Setting, item: Item) -> SetSetting:
    if item.value is None and not item.bare:
        raise Unfixable(say("preflight.converts"))
    return SetSetting(setting=place, value=item.value or "true")


def _key_edits(setting: Setting, whole: Item, key: Item, fix: Sequence[Item]) -> list[Tuning]:
    """Edits to one key of an option file, or of a mapping that YAML spells out."""
    *parents, name = [setting.name, *key.name.removeprefix(whole.name).split(".")[1:]]
    if parents and setting.is_verbatim:
        raise Unfixable(say("preflight.in-json"))
    if parents:
        setting = setting.but(section=(*setting.section, *parents), name=name, value=key.value)
    if not fix:
        return [DropSetting(setting=setting)]
    above, _, new_name = fix[0].name.rpartition(".")
    if len(fix) > 1 or above != key.name.rpartition(".")[0]:
        raise Unfixable(say("preflight.converts"))
    edits: list[Tuning] = [RenameSetting(setting=setting, to=new_name)] if new_name != name else []
    if fix[0].value != key.value:
        edits.append(_set(setting.but(name=new_name), fix[0]))
    return edits
