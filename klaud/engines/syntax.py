"""Works out constants from syntax trees, across modules, without running anything."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from klaud.engines.package import Package, Unreadable
from klaud.messages import say

COLLECTIONS = ("list", "tuple", "set", "frozenset", "sorted", "dict")
LONGEST_CHAIN = 30


class Modules:
    """A package's modules, each parsed when it is first needed."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self._parsed: dict[str, Expr] = {}

    def at(self, path: str) -> "Expr":
        if path not in self._parsed:
            try:
                # The engine's invalid escapes are no concern of klaud's users.
                with warnings.catch_warnings(action="ignore"):
                    tree = ast.parse(self.package.read(path))
            except (SyntaxError, ValueError):
                raise Unreadable(say("preflight.why-syntax", file=path)) from None
            self._parsed[path] = Expr(tree, Scope(self, path, tree.body))
        return self._parsed[path]

    def named(self, dotted: str) -> "Expr | None":
        stem = dotted.replace(".", "/")
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            if self.package.has(path):
                try:
                    return self.at(path)
                except Unreadable:
                    return None
        return None


class Scope:
    """The names that a module, class or function binds."""

    def __init__(
        self, modules: Modules, path: str, body: list[ast.stmt], outer: "Scope | None" = None
    ) -> None:
        self.modules, self.path, self.outer = modules, path, outer
        self.bound: dict[str, ast.AST] = {}
        self.imported: dict[str, tuple[str, str]] = {}
        self.added: dict[str, list[ast.expr]] = defaultdict(list)
        """Collections that later statements may add to each name."""
        for statement in _statements(body):
            self._bind(statement)

    def _bind(self, statement: ast.stmt) -> None:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(name)], value=value)
                | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
            ):
                if name in self.bound:
                    self.added[name].append(value)
                self.bound.setdefault(name, value)
            case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
                self.bound[name] = statement
            case ast.ImportFrom(module=module, names=names, level=level):
                parents = self.path.split("/")[:-level] if level else []
                source = ".".join([*parents, *filter(None, [module])])
                self.imported |= {one.asname or one.name: (source, one.name) for one in names}
            case ast.AugAssign(target=ast.Name(name), value=value):
                self.added[name].append(value)
            case ast.Assign(targets=[ast.Subscript(ast.Name(name), key)]):
                self.added[name].append(ast.List([key]))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method), [value])):
                if method in ("append", "add", "extend", "update"):
                    one = method in ("append", "add")
                    self.added[name].append(ast.List([value]) if one else value)

    def find(self, name: str, hops: int = 0) -> "Expr | None":
        if name in self.bound:
            return Expr(self.bound[name], self, tuple(self.added[name]))
        if name in self.imported and hops < LONGEST_CHAIN:
            source, original = self.imported[name]
            module = self.modules.named(source)
            found = module and module.scope.find(original, hops + 1)
            return found or self.modules.named(f"{source}.{original}")
        return self.outer.find(name, hops) if self.outer else None


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """List the statements that may run in this scope, without those for type checkers."""
    for statement in body:
        if isinstance(statement, ast.If):
            typing_only = name_of(statement.test) == "TYPE_CHECKING"
            yield from _statements(statement.orelse + ([] if typing_only else statement.body))
        elif isinstance(statement, ast.Try | ast.For | ast.With):
            yield from _statements(statement.body)
        else:
            yield statement


def name_of(node: ast.AST | None) -> str:
    """The last part of a plain or dotted name."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def strings_in(node: ast.AST) -> list[str]:
    return [n.value for n in ast.walk(node) if isinstance(n, ast.Constant) and type(n.value) is str]


@dataclass(frozen=True)
class Expr:
    """A node, with the scope that gives its names their meaning. What cannot be told is None."""

    node: ast.AST
    scope: Scope
    added: tuple[ast.expr, ...] = ()

    def sub(self, node: ast.AST) -> "Expr":
        return Expr(node, self.scope)

    @property
    def at(self) -> str:
        return f"{self.scope.path}#L{getattr(self.node, 'lineno', 1)}"

    def inside(self) -> "Expr":
        """Return this class or function with its own scope."""
        if isinstance(self.node, ast.ClassDef | ast.FunctionDef):
            outer = self.scope
            return Expr(self.node, Scope(outer.modules, outer.path, self.node.body, outer))
        return self

    def functions(self) -> Iterator["Expr"]:
        """List the functions of a module and of its classes, each with its own scope."""
        for statement in _statements(getattr(self.node, "body", [])):
            if isinstance(statement, ast.FunctionDef):
                yield self.sub(statement).inside()
            elif isinstance(statement, ast.ClassDef):
                yield from self.sub(statement).functions()

    def follow(self) -> "Expr":
        """What a name stands for, as far as that can be traced."""
        current = self
        for _ in range(LONGEST_CHAIN):
            found = None
            match current.node:
                case ast.Name(name):
                    found = current.scope.find(name)
                case ast.Attribute(value, name):
                    owner = current.sub(value).follow()
                    if isinstance(owner.node, ast.ClassDef | ast.Module):
                        found = owner.inside().scope.find(name)
            if not found or current.added:
                break
            current = found
        return current

    def text(self) -> str | None:
        """A constant as text. Of an f-string, its fixed parts."""
        found = self.follow()
        match found.node:
            case ast.Constant(value):
                return str(value)
            case ast.JoinedStr(parts):
                return "".join(str(p.value) if isinstance(p, ast.Constant) else "…" for p in parts)
        return None

    def is_true(self) -> bool:
        return self.text() == "True"

    def strings(self) -> list[str] | None:
        """The members of a collection, or the keys of a mapping."""
        found = self.follow()
        return _joined([found._members(), *(found.sub(more).strings() for more in found.added)])

    def _members(self) -> list[str] | None:
        match self.node:
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return _joined(self._member(part) for part in parts)
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                return _joined(self._member(key or ast.Starred(value)) for key, value in pairs)
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right) | ast.IfExp(_, left, right):
                return _joined([self.sub(left).strings(), self.sub(right).strings()])
            case ast.Subscript(kind, members) if name_of(kind) == "Literal":
                parts = members.elts if isinstance(members, ast.Tuple) else [members]
                return _joined(self.sub(part).strings() or self._member(part) for part in parts)
            case ast.Call(function, [inner]) if name_of(function) in (*COLLECTIONS, "get_args"):
                return self.sub(inner).strings()
            case ast.Call(ast.Attribute(inner, "keys" | "copy" | "items"), []):
                return self.sub(inner).strings()
            case ast.Call(ast.Name() as function, [], []):
                called = self.sub(function).follow().inside()
                match called.node:
                    case ast.FunctionDef(body=[*_, ast.Return(ast.expr() as result)]):
                        return called.sub(result).strings()
        return None

    def _member(self, node: ast.expr) -> list[str] | None:
        if isinstance(node, ast.Starred):
            return self.sub(node.value).strings()
        found = self.sub(node).follow().node
        return [str(found.value)] if isinstance(found, ast.Constant) else None

    def entries(self) -> dict[str, "Expr"]:
        """Those entries of a mapping that can be worked out."""
        found = self.follow()
        match found.node:
            case ast.Dict(keys, values):
                entries: dict[str, Expr] = {}
                for key, value in zip(keys, values, strict=True):
                    if key is None:
                        entries |= found.sub(value).entries()
                    elif name := found.sub(key).text():
                        entries[name] = found.sub(value)
                return entries
            case ast.BinOp(left, ast.BitOr(), right):
                return found.sub(left).entries() | found.sub(right).entries()
            case ast.DictComp(ast.Name(), value, [loop]):
                return dict.fromkeys(found.sub(loop.iter).strings() or [], found.sub(value))
            case ast.Call(ast.Attribute(inner, "items"), []):
                return found.sub(inner).entries()
        return {}

    def keywords(self) -> dict[str, "Expr"]:
        given = self.node.keywords if isinstance(self.node, ast.Call) else []
        return {one.arg: self.sub(one.value) for one in given if one.arg}

    def fields(self) -> dict[str, "Field"]:
        """A dataclass's fields, inherited ones included."""
        found = self.follow()
        if not isinstance(found.node, ast.ClassDef):
            return {}
        fields: dict[str, Field] = {}
        for base in found.node.bases:
            fields |= found.sub(base).fields()
        body = found.node.body
        for statement, after in zip(body, [*body[1:], None], strict=True):
            if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name):
                doc = strings_in(after) if isinstance(after, ast.Expr) else []
                default = found.sub(statement.value) if statement.value else None
                annotation = found.sub(statement.annotation)
                fields[statement.target.id] = Field(annotation, "".join(doc), default, found)
        return fields

    def alternatives(self) -> list["Expr"]:
        """The members of a union type, without None."""
        found = self.follow()
        match found.node:
            case ast.Constant(None):
                return []
            case ast.Constant(str(name)) if name.isidentifier():
                parts: list[ast.expr] = [ast.Name(name)]
            case ast.BinOp(left, ast.BitOr(), right):
                parts = [left, right]
            case ast.Subscript(kind, inner) if name_of(kind) in ("Optional", "Union"):
                parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            case ast.Subscript(kind, inner) if name_of(kind) in ("Annotated", "SkipValidation"):
                parts = [inner.elts[0] if isinstance(inner, ast.Tuple) else inner]
            case _:
                return [found]
        return [one for part in parts for one in found.sub(part).alternatives()]


@dataclass(frozen=True)
class Field:
    annotation: Expr
    doc: str
    default: Expr | None
    owner: Expr
    """The class that declares it."""


def literal_values(types: list[Expr]) -> list[str] | None:
    """The values that a union allows, if it holds nothing but Literal types."""
    return _joined(one.strings() for one in types) or None


def _joined(parts: Iterable[list[str] | None]) -> list[str] | None:
    members: list[str] = []
    for part in parts:
        if part is None:
            return None
        members += part
    return members
