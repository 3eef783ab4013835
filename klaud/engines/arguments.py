"""Turns argparse's `add_argument` calls into flags."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from klaud.engines.notices import DEPRECATED, FLAGS, notice_of, tidy
from klaud.engines.surface import Flag, Notice
from klaud.engines.syntax import Expr, literal_values, name_of

SWITCHES = ("store_true", "store_false", "store_const", "count", "BooleanOptionalAction")
PLAIN_TYPES = ("str", "int", "float")


@dataclass
class Argument:
    """One flag's declaration: argparse's keywords, and the field's type where it has one."""

    names: Sequence[str]
    at: str
    keywords: dict[str, Expr] = field(default_factory=dict)
    types: list[Expr] = field(default_factory=list)
    doc: str = ""
    dest: str | None = None
    switch: str = "store_true"
    """The action that a boolean field gets."""

    def flag(self) -> Flag:
        long = [name for name in self.names if name.startswith("--")]
        negated = self.action == "BooleanOptionalAction"
        parser = self.keywords.get("type") or self.keywords.get("type_parser")
        derived = (long or self.names)[0].lstrip("-").replace("-", "_")
        return Flag(
            names=tuple(self.names),
            negations=tuple(f"--no-{name[2:]}" for name in long if negated),
            dest=self._text("dest") or self.dest or derived,
            takes=self._takes(),
            choices=self._choices(),
            folds=bool(parser and name_of(parser.node) not in PLAIN_TYPES),
            notice=self._notice(),
            at=self.at,
        )

    @property
    def action(self) -> str:
        if given := self.keywords.get("action"):
            return name_of(given.node) or given.text() or "custom"
        kinds = [name_of(one.node) for one in self.types]
        if "bool" in kinds:
            return self.switch if len(kinds) == 1 or "str" not in kinds else "custom"
        return "store"

    def _text(self, keyword: str) -> str | None:
        return self.keywords[keyword].text() if keyword in self.keywords else None

    def _takes(self) -> Literal["nothing", "value", "either"]:
        action = self.action
        if "nargs" in self.keywords:
            return "value" if self._text("nargs") == "+" else "either"
        if action in SWITCHES or "StoreTrue" in action or "StoreConst" in action:
            return "nothing"
        return "value" if action in ("store", "append") or "type" in self.keywords else "either"

    def _choices(self) -> tuple[str, ...] | None:
        given = self.keywords.get("choices")
        found = given.strings() if given else literal_values(self.types)
        return tuple(dict.fromkeys(found)) if found else None

    def _notice(self) -> Notice | None:
        error, text = self._text("error_message"), self._text("help") or self.doc
        marked = "Deprecated" in self.action or self._text("deprecated") == "True"
        if not (marked or DEPRECATED.search(text)):
            return None
        notice = notice_of(
            error or text, self.at, FLAGS, fatal=bool(error) or self._always_raises()
        )
        if new_flag := self._text("new_flag"):
            # With a placeholder, the value has to be worked out from other settings.
            return notice.but(replacement=None if "<" in new_flag else tidy(new_flag))
        # This action only prints its warning.
        inert = self.action == "DeprecatedAction" and not notice.fatal
        return notice.but(inert=True) if inert else notice

    def _always_raises(self) -> bool:
        action = self.keywords.get("action")
        call = action.follow().inside().scope.bound.get("__call__") if action else None
        return any(isinstance(statement, ast.Raise) for statement in getattr(call, "body", []))


def declared_flags(module: Expr) -> Iterator[Flag | None]:
    """The flags that a module's functions add. None stands for one whose name is computed."""
    for function in module.functions():
        for call, names in calls(function):
            yield Argument(names, call.at, call.keywords()).flag() if names else None


def calls(function: Expr) -> Iterator[tuple[Expr, list[str] | None]]:
    """Each `add_argument` call, and its option strings if they are constant."""
    for node in ast.walk(function.node):
        if isinstance(node, ast.Call) and name_of(node.func) == "add_argument":
            names = function.sub(ast.List(node.args)).strings()
            if names is None and (looped := _looped(function, node)):
                yield from ((function.sub(node), [name]) for name in looped)
            elif names is None or any(name.startswith("-") for name in names):
                yield function.sub(node), names


def _looped(function: Expr, call: ast.Call) -> list[str] | None:
    """The flags of `for flag, kind in [("--a", str), …]: add_argument(flag, …)`."""
    for loop in ast.walk(function.node):
        match loop:
            case ast.For(iter=ast.List(rows) | ast.Tuple(rows)) if call in ast.walk(loop):
                firsts = [row.elts[0] if isinstance(row, ast.Tuple) else row for row in rows]
                names = function.sub(ast.List(firsts)).strings() or []
                return names if all(name.startswith("--") for name in names) else None
    return None
