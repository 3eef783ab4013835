"""Where vLLM declares its flags and variables."""

import ast
import re
from collections.abc import Iterator

from klaud.engines.arguments import Argument, calls
from klaud.engines.package import Package
from klaud.engines.schemas import Schemas, choices_of
from klaud.engines.surface import Flag, Schema, Surface
from klaud.engines.syntax import Expr, Field, Modules, name_of, strings_in
from klaud.engines.variables import Variables

ARG_UTILS = "vllm/engine/arg_utils.py"
ENVS = "vllm/envs.py"
# The server's own flags move from folder to folder.
SERVER_FLAGS = re.compile(r"vllm/entrypoints/(?:.+/)?cli_args\.py")
CONNECTORS = "vllm/distributed/kv_transfer/kv_connector/factory.py"
NEGATABLE = "BooleanOptionalAction"
OPPOSITES = {"--enable-": "--disable-", "--disable-": "--enable-"}


def read(package: Package, ref: str) -> Surface:
    modules, schemas = Modules(package), Schemas()
    servers = [modules.at(path) for path in package.paths if SERVER_FLAGS.fullmatch(path)]
    declared = list(_from_calls(modules.at(ARG_UTILS), schemas, generates=False))
    for server in servers:
        generated = list(_from_frontend(server, schemas))
        declared += [*generated, *_from_calls(server, schemas, generates=bool(generated))]
    flags = [flag for flag in declared if flag]
    variables = _variables(modules)
    return Surface(
        engine="vllm",
        ref=ref,
        flags=tuple(map(_with_opposites, flags) if _generates_opposites(modules) else flags),
        complete=bool(servers) and all(declared),
        flexible=True,
        schemas={name: _with_connectors(one, modules) for name, one in schemas.found.items()},
        variables=tuple(sorted(variables.read)),
        variable_notices=variables.notices,
    )


def _from_frontend(server: Expr, schemas: Schemas) -> Iterator[Flag]:
    for name, field in server.sub(ast.Name("FrontendArgs")).fields().items():
        argument = _typed(Argument([f"--{name.replace('_', '-')}"], field.annotation.at), field)
        yield argument.flag().but(schema_name=schemas.name_for(argument.types))


def _from_calls(module: Expr, schemas: Schemas, *, generates: bool) -> Iterator[Flag | None]:
    """Read the flags that calls add. None stands for one whose name is computed."""
    for function in module.functions():
        found = list(calls(function))
        changes = _changes(function) if found else {}
        for call, names in found:
            if names:
                yield _from_call(call, names, changes, schemas)
            elif not generates:
                yield None


def _from_call(
    call: Expr, names: list[str], changes: dict[str, set[str]], schemas: Schemas
) -> Flag:
    """Most calls pass `**kwargs["name"]`, made by `get_kwargs` from a dataclass's field."""
    assert isinstance(call.node, ast.Call)
    argument = Argument(names, call.at, call.keywords())
    pending = [call.sub(one.value) for one in call.node.keywords if not one.arg]
    if not pending:
        return argument.flag()
    changed: set[str] = set()
    choices = None
    while pending:
        spread = pending.pop()
        changed |= changes.get(name_of(spread.node), set())
        found = spread.follow()
        match found.node:
            case ast.Dict(keys, values):
                argument.keywords |= found.entries()
                pending += [found.sub(v) for key, v in zip(keys, values, strict=True) if not key]
            case ast.Subscript(table, ast.Constant(str(name))):
                changed |= changes.get(name, set())
                match found.sub(table).follow().node:
                    case ast.Call(_, [config]) if field := found.sub(config).fields().get(name):
                        _typed(argument, field)
                        choices, _ = choices_of(name, field)
    if not argument.types and "action" not in argument.keywords:
        # With no type to go by, allow whatever a field of any type would.
        negations = tuple(f"--no-{name[2:]}" for name in names if name.startswith("--"))
        return argument.flag().but(takes="either", negations=negations)
    flag = argument.flag()
    if choices and not flag.choices and "choices" not in argument.keywords:
        # The parser takes any word, and the config class then looks it up in an enum.
        flag = flag.but(choices=tuple(choices), folds=True)
    return flag.but(
        schema_name=schemas.name_for(argument.types),
        choices=None if "choices" in changed else flag.choices,
        folds=flag.folds or "type" in changed,
        takes="either" if changed & {"nargs", "action"} else flag.takes,
    )


def _typed(argument: Argument, field: Field) -> Argument:
    argument.types, argument.doc = field.annotation.alternatives(), field.doc
    argument.switch = NEGATABLE
    return argument


def _changes(function: Expr) -> dict[str, set[str]]:
    """The keywords that statements such as `kwargs["name"]["type"] = …` replace, by name."""
    changes: dict[str, set[str]] = {}
    for node in ast.walk(function.node):
        match node:
            case (
                ast.Subscript(owner, ast.Constant(str(keyword)), ast.Store() | ast.Del())
                | ast.Call(ast.Attribute(owner, "pop"), [ast.Constant(str(keyword)), *_])
                | ast.Attribute(
                    ast.Subscript(owner, ast.Constant(str(keyword))), "append" | "extend"
                )
            ):
                key = owner.slice if isinstance(owner, ast.Subscript) else None
                name = str(key.value) if isinstance(key, ast.Constant) else name_of(owner)
                changes.setdefault(name, set()).add(keyword)
    return changes


def _with_connectors(schema: Schema, modules: Modules) -> Schema:
    """Give `kv_connector` its choices, which are the names that a factory lists."""
    key = schema.key("kv_connector")
    if not key or not modules.package.has(CONNECTORS):
        return schema
    names = tuple(
        strings_in(node)[0]
        for node in ast.walk(modules.at(CONNECTORS).node)
        if isinstance(node, ast.Call) and name_of(node.func) == "register_connector"
        if strings_in(node)
    )
    at = modules.at(CONNECTORS).at
    listed = key.but(choices=names or None, unless="kv_connector_module_path", at=at)
    return schema.but(keys=tuple(listed if one is key else one for one in schema.keys))


def _generates_opposites(modules: Modules) -> bool:
    """Whether the parser's boolean action makes `--enable-x` and `--disable-x` of each other."""
    parsers = (p for p in modules.package.paths if re.fullmatch(r"vllm/utils.*arg.*\.py", p))
    sources = map(modules.package.read, parsers)
    return any(all(f'"{prefix}"'.encode() in text for prefix in OPPOSITES) for text in sources)


def _with_opposites(flag: Flag) -> Flag:
    opposites = [
        opposite + name.removeprefix(prefix)
        for name in flag.names
        for prefix, opposite in OPPOSITES.items()
        if flag.negations and name.startswith(prefix)
    ]
    return flag.but(negations=(*flag.negations, *opposites))


def _variables(modules: Modules) -> Variables:
    variables = Variables()
    if modules.package.has(ENVS):
        envs = modules.at(ENVS)
        variables.read |= envs.sub(ast.Name("environment_variables")).entries().keys()
        variables.read_registry(envs)
    variables.read_elsewhere(modules, ENVS, "VLLM")
    return variables
