"""Where SGLang declares its flags and variables."""

import ast
from collections.abc import Iterator

from klaud.engines.arguments import Argument, calls
from klaud.engines.notices import FLAGS, LONGEST_TEXT, notice_of
from klaud.engines.package import Package
from klaud.engines.schemas import Schemas
from klaud.engines.surface import OLD_PREFIX, Flag, Notice, Surface
from klaud.engines.syntax import Expr, Field, Modules, name_of, strings_in
from klaud.engines.variables import Variables

SERVER_ARGS = "sglang/srt/server_args.py"
ENVIRON = "sglang/srt/environ.py"
GROUPS = "sglang/srt/arg_groups/"


def read(package: Package, ref: str) -> Surface:
    modules = Modules(package)
    server = modules.at(SERVER_ARGS)
    schemas = Schemas()
    declared = [*_from_fields(server, schemas), *_from_calls(server)]
    removed = _removed_choices(modules)
    variables = _variables(modules)
    return Surface(
        engine="sglang",
        ref=ref,
        flags=tuple(f.but(removed_choices=removed.get(f.dest or "", {})) for f in declared if f),
        complete=all(declared),
        # Its own parsers read these values, and may take keys that the classes lack.
        schemas={name: one.but(complete=False) for name, one in schemas.found.items()},
        variables=tuple(sorted(variables.read)),
        variable_notices=variables.notices,
        old_prefix=_old_prefix(modules),
    )


def _from_fields(server: Expr, schemas: Schemas) -> Iterator[Flag | None]:
    """Read the flags of annotated fields. None stands for a class that is not found."""
    groups = server.scope.find("_INPUT_NAMESPACES")
    listed = getattr(groups.node, "elts", [groups.node]) if groups else []
    for node in [ast.Name("ServerArgs"), *listed]:
        group = server.sub(node).follow()
        if not isinstance(group.node, ast.ClassDef):
            yield None
        for name, field in group.fields().items():
            yield from _from_field(name, field, schemas)


def _from_field(name: str, field: Field, schemas: Schemas) -> Iterator[Flag]:
    annotation = field.annotation.follow()
    match annotation.node:
        case ast.Subscript(kind, ast.Tuple([inner, *marks])) if name_of(kind) in ("A", "Annotated"):
            pass
        case _:
            return
    for mark in map(annotation.sub, marks):
        is_arg = isinstance(mark.node, ast.Call) and name_of(mark.node.func) == "Arg"
        if not is_arg and mark.text() is None:
            continue
        keywords = mark.keywords() if is_arg else {"help": mark}
        if "action_kwargs" in keywords:
            keywords |= keywords["action_kwargs"].entries()
        if "no_cli" not in keywords or not keywords["no_cli"].is_true():
            own = keywords["cli_name"].text() if "cli_name" in keywords else None
            aliases = keywords["aliases"].strings() if "aliases" in keywords else None
            names = [own or f"--{name.replace('_', '-')}", *(aliases or [])]
            types = annotation.sub(inner).alternatives()
            flag = Argument(names, annotation.at, keywords, types, dest=name).flag()
            yield flag.but(schema_name=schemas.name_for(types))
        return


def _from_calls(server: Expr) -> Iterator[Flag | None]:
    """Read the flags that calls add. None stands for one that cannot be worked out."""
    for function in server.functions():
        loops = [node for node in ast.walk(function.node) if isinstance(node, ast.For)]
        for call, names in calls(function):
            if names:
                yield Argument(names, call.at, call.keywords()).flag()
                continue
            # A loop over a table of removed flags registers each, to stop the launch with advice.
            loop = next((one for one in loops if call.node in ast.walk(one)), None)
            table = function.sub(loop.iter).entries() if loop else {}
            if not table or "error_message" not in call.keywords():
                yield None
                continue
            for name, advice in table.items():
                notice = notice_of(advice.text() or "", advice.at, FLAGS, fatal=True)
                yield Flag(names=(name,), takes="either", notice=notice, at=advice.at)


def _removed_choices(modules: Modules) -> dict[str, dict[str, Notice]]:
    """Return the notices of removed choices, by field and then by value."""
    removed = {}
    for path in _argument_files(modules, b"\nREMOVED_CHOICES"):
        table = modules.at(path).scope.find("REMOVED_CHOICES")
        for field, choices in (table.entries() if table else {}).items():
            removed[field] = {old: _successor(new) for old, new in choices.entries().items()}
    return removed


def _successor(advice: Expr) -> Notice:
    """Read what replaces a choice: one word is a new choice, and a sentence sets conditions."""
    text = advice.text() or ""
    if text and " " not in text:
        return Notice(replacement=text, fatal=True, at=advice.at)
    return Notice(text=text[:LONGEST_TEXT], fatal=True, at=advice.at)


def _variables(modules: Modules) -> Variables:
    variables = Variables()
    if modules.package.has(ENVIRON):
        environ = modules.at(ENVIRON)
        registry = environ.sub(ast.Name("Envs")).follow().inside()
        for name, node in registry.scope.bound.items():
            if name.isupper():
                variables.read.add(name)
            alias = registry.sub(node).keywords().get("deprecated_name")
            if alias and (old := alias.text()):
                variables.notices[old] = Notice(replacement=name, at=alias.at)
        variables.read_registry(environ)
    variables.read_elsewhere(modules, ENVIRON, "SGL")
    return variables


def _old_prefix(modules: Modules) -> Notice | None:
    """Read whether the engine rewrites or refuses variables that have its old prefix."""
    for path in _argument_files(modules, f'"{OLD_PREFIX}"'.encode()):
        module = modules.at(path)
        for loop in ast.walk(module.node):
            if not isinstance(loop, ast.For) or "environ" not in map(name_of, ast.walk(loop.iter)):
                continue
            for node in ast.walk(loop):
                if isinstance(node, ast.If) and OLD_PREFIX in strings_in(node.test):
                    fatal = any(isinstance(statement, ast.Raise) for statement in node.body)
                    return Notice(fatal=fatal, at=module.sub(node).at)
    return None


def _argument_files(modules: Modules, holding: bytes) -> Iterator[str]:
    for path in modules.package.paths:
        is_near = path.startswith((SERVER_ARGS, ENVIRON, GROUPS))
        if is_near and holding in modules.package.read(path):
            yield path
