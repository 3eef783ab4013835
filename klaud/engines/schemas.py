"""Reads an engine's config classes, which list the keys that its structured arguments take."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from klaud.engines.notices import key_notice
from klaud.engines.surface import Flag, Notice, Schema
from klaud.engines.syntax import Expr, Field, name_of, strings_in

# Base classes that bring no field, and so need not be found.
EMPTY_BASES = ("BaseModel", "BaseSettings", "ABC", "Generic", "Protocol", "Struct", "object")
SEQUENCES = ("list", "List", "set", "Set", "Sequence")
WORD = re.compile(r"[\w-]+")


@dataclass
class Schemas:
    """Collects the schema of each class that a flag leads to."""

    found: dict[str, Schema] = field(default_factory=dict)

    def name_for(self, types: Sequence[Expr]) -> str | None:
        """Read the classes among a union's members. None if it has none, or takes any mapping."""
        classes = [one for one in types if not _is_enum(one) and one.fields()]
        if not classes or any(_head(one.node) in ("dict", "Dict", "Any") for one in types):
            return None
        name = "|".join(getattr(one.node, "name", "") for one in classes)
        if name not in self.found:
            # A class may hold itself, so its name is taken before its fields are read.
            self.found[name] = Schema(keys=())
            self.found[name] = self._read(classes)
        return name

    def _read(self, classes: Sequence[Expr]) -> Schema:
        declared: dict[str, list[Field]] = {}
        for one in classes:
            for name, member in one.fields().items():
                if not name.startswith("_") and _head(member.annotation.node) != "ClassVar":
                    declared.setdefault(name, []).append(member)
        lineage = [ancestor for one in classes for ancestor in _lineage(one)]
        readers = [(one, method) for one in lineage for method in _raw_readers(one)]
        tables = [_keys_listed(one, method) for one, method in readers if pops_by_name(method)]
        handled = {key for _, method in readers for key in keys_looked_up(method)}.union(*tables)
        return Schema(
            keys=tuple(self._key(name, members, declared) for name, members in declared.items()),
            strict=all(any(map(_forbids_extras, _lineage(one))) for one in classes),
            complete=all(map(_is_readable, lineage)) and all(tables),
            handled=tuple(sorted(handled)),
        )

    def _key(self, name: str, members: Sequence[Field], neighbours: Collection[str]) -> Flag:
        """One key, which several classes of a union may declare."""
        listed = [choices_of(name, member) for member in members]
        choices = [value for values, _ in listed for value in values or ()]
        first = members[0]
        given = first.default.keywords() if first.default else {}
        aliases = (given[key].node for key in ("alias", "validation_alias") if key in given)
        return Flag(
            names=(name, *(alias for node in aliases for alias in strings_in(node))),
            choices=tuple(dict.fromkeys(choices)) if all(values for values, _ in listed) else None,
            folds=any(folds for _, folds in listed),
            schema_name=self.name_for(first.annotation.alternatives()),
            notice=_notice(name, first, neighbours),
            at=first.annotation.at,
        )


def _notice(name: str, member: Field, neighbours: Collection[str]) -> Notice | None:
    """Find a deprecation in `deprecated="…"`, in a validator's warning, or in the description."""
    given = member.default.keywords() if member.default else {}
    said = {key: value.text() or "" for key, value in given.items()}
    mark = said.get("deprecated", "False")
    marked = said.get("status") == "deprecated" or mark not in ("False", "None")
    texts = (text for method in _raw_readers(member.owner) for text in strings_in(method))
    warnings = (text for text in texts if re.search(rf"\b{name}\W* is deprecated", text))
    advice = next(warnings, "") if mark in ("", "True", "False", "None") else mark
    text = advice or " ".join(filter(None, [said.get("description"), member.doc]))
    return key_notice(name, text, member.annotation.at, neighbours, marked=marked or bool(advice))


def choices_of(name: str, member: Field) -> tuple[list[str] | None, bool]:
    """The values that a field's type lists, and whether a validator converts a value first."""
    values: list[str] = []
    for one in _members(member.annotation.alternatives()):
        listed = _enum_values(one) if _is_enum(one) else one.strings()
        if listed is None:
            return None, False
        values += listed
    validators = [method for method in _methods(member.owner) if _converts(method, name)]
    # A validator may take a few more words, such as `auto`.
    tests = (
        node.test
        for one in validators
        for node in ast.walk(one)
        if isinstance(node, ast.If) and not isinstance(node.body[-1], ast.Raise)
    )
    values += [word for test in tests for word in strings_in(test) if WORD.fullmatch(word)]
    return values or None, bool(validators)


def keys_looked_up(code: ast.AST) -> Iterator[str]:
    """The names in tests such as `"name" in data`, and in `data.pop("name")` or `.get`."""
    for node in ast.walk(code):
        match node:
            case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()]) | ast.Call(
                ast.Attribute(_, "pop" | "get"), [ast.Constant(str(key)), *_]
            ) if key.isidentifier():
                yield key


def pops_by_name(code: ast.AST) -> bool:
    """Whether it takes out a key that a variable names, as in `data.pop(key)`."""
    return any(
        isinstance(node, ast.Call)
        and name_of(node.func) == "pop"
        and any(isinstance(key, ast.Name) for key in node.args[:1])
        for node in ast.walk(code)
    )


def _keys_listed(owner: Expr, method: ast.FunctionDef) -> set[str]:
    """The members of the collections that a method names or spells out."""
    keys: set[str] = set()
    for node in ast.walk(method):
        match node:
            case ast.Attribute(ast.Name("cls" | "self"), name):
                keys.update(owner.inside().sub(ast.Name(name)).strings() or ())
            case ast.Name() | ast.List() | ast.Tuple() | ast.Set() | ast.Dict():
                keys.update(owner.sub(node).strings() or ())
    return keys


def _members(types: Iterable[Expr]) -> Iterator[Expr]:
    """The types, with each list replaced by the type of its elements."""
    for one in types:
        if isinstance(one.node, ast.Subscript) and _head(one.node) in SEQUENCES:
            yield from one.sub(one.node.slice).alternatives()
        else:
            yield one


def _head(node: ast.AST) -> str:
    return name_of(node.value if isinstance(node, ast.Subscript) else node)


def _is_enum(one: Expr) -> bool:
    return any(name_of(base).endswith("Enum") for base in getattr(one.node, "bases", []))


def _enum_values(enum: Expr) -> list[str]:
    """The members' names and their short values, since engines accept one or the other."""
    values = []
    for name, node in enum.inside().scope.bound.items():
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            value = str(node.value) if isinstance(node, ast.Constant) else name.lower()
            values += [name, *([value] if WORD.fullmatch(value) and value != name.lower() else [])]
    return values


def _lineage(one: Expr) -> Iterator[Expr]:
    yield one
    for base in getattr(one.node, "bases", []):
        yield from _lineage(one.sub(base).follow())


def _is_readable(one: Expr) -> bool:
    return isinstance(one.node, ast.ClassDef) or _head(one.node) in EMPTY_BASES


def _methods(one: Expr) -> list[ast.FunctionDef]:
    return [node for node in getattr(one.node, "body", []) if isinstance(node, ast.FunctionDef)]


def _early_validators(method: ast.FunctionDef, kind: str) -> Iterator[list[str]]:
    """The strings in each decorator that runs the method before pydantic checks the type."""
    for decorator in method.decorator_list:
        if isinstance(decorator, ast.Call) and name_of(decorator.func) == kind:
            words = strings_in(decorator)
            if "before" in words or "wrap" in words:
                yield words


def _converts(method: ast.FunctionDef, name: str) -> bool:
    return any(name in words for words in _early_validators(method, "field_validator"))


def _raw_readers(one: Expr) -> Iterator[ast.FunctionDef]:
    """The methods that see the keys before pydantic does."""
    for method in _methods(one):
        is_builder = method.name in ("from_dict", "__init__")
        if is_builder or any(_early_validators(method, "model_validator")):
            yield method


def _forbids_extras(one: Expr) -> bool:
    """Whether the class, or a decorator of the engine's own, gives pydantic `extra="forbid"`."""
    if not isinstance(one.node, ast.ClassDef):
        return False
    parts: list[ast.AST] = [*one.node.decorator_list, *one.node.keywords]
    parts += [node for node in one.node.body if isinstance(node, ast.Assign | ast.ClassDef)]
    for decorator in one.node.decorator_list:
        parts.append(one.sub(getattr(decorator, "func", decorator)).follow().node)
    return any("forbid" in strings_in(part) for part in parts)
