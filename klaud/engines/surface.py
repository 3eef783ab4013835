"""What one version of an engine accepts: its flags, their keys and choices, and its variables."""

from functools import cached_property
from typing import Literal

from klaud.values import Value

OLD_PREFIX, PREFIX = "SGL_", "SGLANG_"


class Notice(Value):
    """The source's statement that a flag, key, choice or variable is deprecated or gone."""

    text: str = ""
    replacement: str | None = None
    """Only where the source names a direct one: `--a`, `--a=value`, `--a --b`, or a name."""
    fatal: bool = False
    tolerated: tuple[str, ...] = ()
    """Values that a fatal notice lets through."""
    inert: bool = False
    """Setting it does nothing."""
    converts: bool = False
    """The replacement does not take the value as it is."""
    at: str = ""
    """`path#Lline`, from the package's parent folder."""


class Flag(Value):
    """A flag, or a key inside a structured flag."""

    names: tuple[str, ...]
    negations: tuple[str, ...] = ()
    """Generated spellings that mean the opposite, such as `--no-x`."""
    dest: str | None = None
    """The field that it sets."""
    takes: Literal["nothing", "value", "either"] = "value"
    choices: tuple[str, ...] | None = None
    """None where any value passes, or the list cannot be worked out."""
    folds: bool = False
    """The engine converts the value before comparing it, so case and dashes may not matter."""
    unless: str | None = None
    """A neighbouring key that allows values beyond the choices, such as a plugin's path."""
    removed_choices: dict[str, Notice] = {}
    schema_name: str | None = None
    """The schema that lists its keys, if its value is a mapping that klaud can see into."""
    notice: Notice | None = None
    at: str = ""

    @property
    def is_refused(self) -> bool:
        return bool(self.notice and self.notice.fatal)


class Schema(Value):
    """The keys of a config class, or of a union of them."""

    keys: tuple[Flag, ...]
    strict: bool = False
    """Any other key stops the engine."""
    complete: bool = True
    """False if it inherits from a class, or drops keys by a list, that klaud cannot read."""
    handled: tuple[str, ...] = ()
    """Keys that the engine's code looks for itself before the class sees them."""

    def key(self, name: str) -> Flag | None:
        spellings = {name, name.replace("-", "_")}
        return next((key for key in self.keys if spellings & set(key.names)), None)


class Surface(Value):
    engine: str
    ref: str
    """A version or a commit. Empty for a folder that does not say."""
    flags: tuple[Flag, ...]
    complete: bool = True
    """False if some flags are declared in a way that klaud cannot follow."""
    flexible: bool = False
    """Underscores count as dashes, and `--flag.key` addresses a JSON key."""
    abbreviates: bool = True
    """A unique prefix of a flag is taken for that flag."""
    schemas: dict[str, Schema] = {}
    option_flag: str | None = None
    """The flag whose file holds options that are not flags. Its schema lists them."""
    variables: tuple[str, ...] = ()
    lists_variables: bool = True
    """False if klaud read too few files to know the engine's variables."""
    variable_notices: dict[str, Notice] = {}
    old_prefix: Notice | None = None
    """What happens to `SGL_X` in place of `SGLANG_X`."""
    entry_points: dict[str, Notice | None] = {}
    """The modules that `python -m` can start as its server."""
    requires: dict[str, str] = {}
    """The version, or else the specifier, of each package that the engine needs."""

    @cached_property
    def spellings(self) -> dict[str, Flag]:
        return {name: flag for flag in self.flags for name in (*flag.negations, *flag.names)}

    def normal(self, name: str) -> str:
        """The flag's name as the parser sees it, without any keys."""
        head, dot, _ = name.partition(".")
        # `--config.key` stands for a key of the option file, in versions without `--config` too.
        if dot and head == "--config" and self.option_flag:
            return self.option_flag
        if not self.flexible:
            return head
        # vLLM's `-O3` was `--compilation-config 3`, and is now `--optimization-level 3`.
        if head.startswith("-O"):
            return "-O" if dot or "-O" in self.spellings else "--optimization-level"
        return head.replace("_", "-")

    def matches(self, name: str) -> list[str]:
        """The spellings that the parser could take `name` for. More than one is an error."""
        name = self.normal(name)
        if name in self.spellings:
            return [name]
        found = [one for one in self.spellings if self.abbreviates and one.startswith(name)]
        # Newer Pythons accept a prefix that only one flag's own aliases share.
        return found[:1] if len({self.spellings[one].names for one in found}) == 1 else found

    def flag(self, name: str) -> Flag | None:
        found = self.matches(name)
        return self.spellings[found[0]] if len(found) == 1 else None

    def is_option_flag(self, flag: Flag) -> bool:
        return self.option_flag in flag.names

    def variable_notice(self, name: str) -> Notice | None:
        """The variable's own notice, or what becomes of its old prefix."""
        if name in self.variable_notices or not self.old_prefix:
            return self.variable_notices.get(name)
        current = PREFIX + name.removeprefix(OLD_PREFIX)
        if name.startswith(OLD_PREFIX) and current in self.variables:
            return self.old_prefix.but(replacement=current)
        return None
