"""The modules that start an engine's server with `python -m`, and whether they are going away."""

import ast
import re

from klaud.engines.notices import FLAGS, notice_of
from klaud.engines.package import Package
from klaud.engines.surface import Notice
from klaud.engines.syntax import Expr, Modules, name_of
from klaud.known.description import Engine

GOING = re.compile(r"deprecated|will (?:be )?remove", re.IGNORECASE)


def is_entry_point(engine: Engine, module: str) -> bool:
    return any(re.fullmatch(pattern, module) for pattern in engine.server_modules)


def entry_points(engine: Engine, package: Package) -> dict[str, Notice | None]:
    modules = Modules(package)
    names = {
        re.sub(r"(/__main__)?\.py$", "", path).replace("/", "."): path for path in package.paths
    }
    return {
        name: _warning(modules.at(path))
        for name, path in names.items()
        if is_entry_point(engine, name)
    }


def _warning(module: Expr) -> Notice | None:
    """The last warning about its future that the module gives as it starts."""
    found = None
    for statement in getattr(module.node, "body", []):
        for node in statement.body if isinstance(statement, ast.If) else [statement]:
            match node:
                case ast.Expr(ast.Call(function, [said, *_])) if "warn" in name_of(function):
                    if GOING.search(text := module.sub(said).text() or ""):
                        found = notice_of(text, module.sub(node).at, FLAGS).but(replacement=None)
    return found
