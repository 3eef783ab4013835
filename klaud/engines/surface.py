"""What one version of an engine accepts: its flags, their choices and its variables."""

from functools import cached_property
from typing import Literal

from klaud.values import Value

OLD_PREFIX, PREFIX = "SGL_", "SGLANG_"


class Notice(Value):
    """The source's word that a flag, choice or variable is deprecated or gone."""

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
    names: tuple[str, ...]
    negations: tuple[str, ...] = ()
    """Generated spellings that mean the opposite, such as `--no-x`."""
    dest: str | None = None
    """The field that it sets."""
    takes: Literal["nothing", "value", "either"] = "value"
    choices: tuple[str, ...] | None = None
    """None where any value passes, or the list cannot be worked out."""
    folds: bool = False
    """A parser of the engine's own sees the value before the choices do."""
    removed_choices: dict[str, Notice] = {}
    notice: Notice | None = None
    at: str = ""

    @property
    def is_refused(self) -> bool:
        return bool(self.notice and self.notice.fatal)


class Surface(Value):
    engine: str
    ref: str
    """A version or a commit. Empty for a folder that does not say."""
    flags: tuple[Flag, ...]
    complete: bool = True
    """False if some flags are declared in a way that klaud cannot follow."""
    flexible: bool = False
    """Underscores count as dashes, and `--flag.key` addresses a JSON key."""
    variables: tuple[str, ...] = ()
    variable_notices: dict[str, Notice] = {}
    old_prefix: Notice | None = None
    """What happens to `SGL_X` in place of `SGLANG_X`."""
    requires: dict[str, str] = {}
    """The version, or else the specifier, of each package that the engine needs."""

    @cached_property
    def spellings(self) -> dict[str, Flag]:
        return {name: flag for flag in self.flags for name in (*flag.negations, *flag.names)}

    def normal(self, name: str) -> str:
        if not self.flexible:
            return name
        if name.startswith("-O"):
            return "--optimization-level"
        return name.partition(".")[0].replace("_", "-")

    def matches(self, name: str) -> list[str]:
        """The spellings that argparse could take `name` for. More than one is an error."""
        name = self.normal(name)
        if name in self.spellings:
            return [name]
        found = [spelling for spelling in self.spellings if spelling.startswith(name)]
        # Newer Pythons accept a prefix that only one flag's own aliases share.
        return found[:1] if len({self.spellings[one].names for one in found}) == 1 else found

    def flag(self, name: str) -> Flag | None:
        found = self.matches(name)
        return self.spellings[found[0]] if len(found) == 1 else None

    def variable_notice(self, name: str) -> Notice | None:
        """The variable's own notice, or what becomes of its old prefix."""
        if name in self.variable_notices or not self.old_prefix:
            return self.variable_notices.get(name)
        current = PREFIX + name.removeprefix(OLD_PREFIX)
        if name.startswith(OLD_PREFIX) and current in self.variables:
            return self.old_prefix.but(replacement=current)
        return None
