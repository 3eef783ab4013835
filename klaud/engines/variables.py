"""Finds the environment variables that an engine reads, and those that it only complains of."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from klaud.engines.notices import GONE, VARIABLE_OR_FLAGS, notice_of
from klaud.engines.package import Unreadable
from klaud.engines.surface import Notice
from klaud.engines.syntax import Expr, Modules, name_of, strings_in

NAME = re.compile(r"[A-Z][A-Z0-9]*_[A-Z0-9_]+")
COMPLAINTS = ("warn", "warning", "warning_once", "error", "info", "info_once", "print")
NEARBY = 500


@dataclass
class Variables:
    read: set[str] = field(default_factory=set)
    notices: dict[str, Notice] = field(default_factory=dict)

    def read_registry(self, module: Expr) -> None:
        """The tables and helper calls in which the engine lists what it has retired."""
        for node in ast.walk(module.node):
            match node:
                case (
                    ast.Assign(targets=[ast.Name(name)], value=table)
                    | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as table)
                ) if re.search("deprecated|removed", name, re.IGNORECASE):
                    for old, entry in module.sub(table).entries().items():
                        self.notices[old] = _from_entry(entry, "removed" in name.lower())
                case ast.Call(ast.Name(name), [ast.Constant(), *_]) if "deprecated" in name:
                    self.notices |= _from_helper(module.sub(node), node)
                case ast.Call(function, [ast.Constant(str(name)), *_]):
                    if name_of(function) in ("getenv", "get") and NAME.fullmatch(name):
                        self.read.add(name)

    def read_elsewhere(self, modules: Modules, registry: str, prefix: str) -> None:
        """Names with the engine's prefix that any other file holds as a string, or uses."""
        pattern = re.compile(rb"""(%b[A-Z]*_[A-Z0-9_]*[A-Z0-9])["']""" % prefix.encode())
        # A registry may compute its keys, which then show only where they are used.
        attribute = re.compile(rb"envs\.(%b[A-Z]*_[A-Z0-9_]+)" % prefix.encode())
        listed = self.read | self.notices.keys()
        complaints: dict[str, Notice] = {}
        for path in modules.package.paths:
            if path == registry or re.search(r"/tests?/", path):
                continue
            content = modules.package.read(path)
            self.read |= {name.decode() for name in attribute.findall(content)} - listed
            for found in pattern.finditer(content):
                name = found[1].decode()
                if name in listed or content[found.start() - 1] != content[found.end() - 1]:
                    continue
                # Parsing every file would take minutes, so only suspects are parsed.
                after = content[found.end() : found.end() + NEARBY].decode(errors="replace")
                line = content.count(b"\n", 0, found.start()) + 1
                if GONE.search(after) and (notice := _complaint(modules, path, line)):
                    complaints[name] = notice
                else:
                    self.read.add(name)
        self.notices |= {name: one for name, one in complaints.items() if name not in self.read}


def _from_entry(entry: Expr, fatal: bool) -> Notice:
    if (text := entry.text()) is not None:
        if NAME.fullmatch(text):
            return Notice(replacement=text, fatal=fatal, at=entry.at)
        return notice_of(text, entry.at, VARIABLE_OR_FLAGS, fatal=fatal)
    given = {name: value.text() for name, value in entry.keywords().items()}
    notice = notice_of(given.get("note") or "", entry.at, VARIABLE_OR_FLAGS, fatal=fatal)
    replacement = given.get("replacement") or notice.replacement
    return notice.but(replacement=replacement, converts="transform" in given)


def _from_helper(call: Expr, node: ast.Call) -> dict[str, Notice]:
    """A call such as `_print_deprecated_env(old, new)`, whose order differs between versions."""
    helper = call.sub(node.func).follow().node
    if not isinstance(helper, ast.FunctionDef):
        return {}
    given = dict(zip((one.arg for one in helper.args.args), map(call.sub, node.args), strict=False))
    texts = {role: value.text() or "" for role, value in (given | call.keywords()).items()}
    new = next((text for role, text in texts.items() if "new" in role), None)
    old = next((text for text in texts.values() if text != new and NAME.fullmatch(text)), None)
    advice = " ".join(text for text in texts.values() if " " in text)
    notice = notice_of(advice, call.at, VARIABLE_OR_FLAGS)
    return {old: notice.but(replacement=new or notice.replacement)} if old else {}


def _complaint(modules: Modules, path: str, line: int) -> Notice | None:
    """The notice, if this line is the test of an `if` that does nothing but warn or raise."""
    try:
        module = modules.at(path)
    except Unreadable:
        return None
    for node in ast.walk(module.node):
        if isinstance(node, ast.If) and node.lineno <= line < node.body[0].lineno:
            text = " ".join(text for one in node.body for text in _sentences(one))
            if _only_complains(node.body) and GONE.search(text):
                tolerated = list(_tolerated(node.body))
                stops = any(isinstance(one, ast.Raise) for one in node.body)
                # Under `and`, the error also depends on something that a recipe does not show.
                certain = not isinstance(node.test, ast.BoolOp) and (stops or bool(tolerated))
                if name_of(getattr(node.test, "func", None)) == "get_bool_env_var":
                    tolerated += ["0", "false", "False"]
                notice = notice_of(text, module.sub(node).at, VARIABLE_OR_FLAGS, fatal=certain)
                return notice.but(tolerated=tuple(tolerated))
    return None


def _sentences(statement: ast.stmt) -> list[str]:
    """Return the text that the statement prints, without the constants that it tests."""
    if isinstance(statement, ast.If):
        return [text for one in statement.body + statement.orelse for text in _sentences(one)]
    return strings_in(statement)


def _only_complains(body: Iterable[ast.stmt]) -> bool:
    def complains(statement: ast.stmt) -> bool:
        match statement:
            case ast.If(body=then, orelse=otherwise):
                return _only_complains(then + otherwise)
            case ast.Expr(ast.Call(function)):
                return name_of(function) in COMPLAINTS
        return isinstance(statement, ast.Raise | ast.Continue | ast.Pass)

    return all(map(complains, body))


def _tolerated(body: Iterable[ast.stmt]) -> Iterator[str]:
    """The values spared by `if value != "1": raise`."""
    for statement in body:
        match statement:
            case ast.If(ast.Compare(_, [ast.NotEq() | ast.NotIn()], [spared]), [ast.Raise()]):
                yield from strings_in(spared)
