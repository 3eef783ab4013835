"""Where TensorRT-LLM declares its flags, and the keys of its option file."""

import ast
from collections.abc import Iterator

from klaud.engines.notices import FLAGS, notice_of
from klaud.engines.package import Package, Unreadable
from klaud.engines.schemas import Schemas, keys_looked_up, pops_by_name
from klaud.engines.surface import Flag, Surface
from klaud.engines.syntax import Expr, Modules, name_of, strings_in
from klaud.messages import say

SERVE = "tensorrt_llm/commands/serve.py"
LLM_ARGS = "tensorrt_llm/llmapi/llm_args.py"
MERGER = "update_llm_args_with_extra_dict"
OPTION_FLAG = "--extra_llm_api_options"


def read(package: Package, ref: str) -> Surface:
    modules, schemas = Modules(package), Schemas()
    serve, arguments = modules.at(SERVE), modules.at(LLM_ARGS)
    declared = list(_options(serve.sub(ast.Name("serve")).follow()))
    classes = (arguments.sub(ast.Name(name)).follow() for name in ("TorchLlmArgs", "LlmArgs"))
    options = next(filter(None, (schemas.name_for([one]) for one in classes)), None)
    if not options:
        raise Unreadable(say("preflight.why-no-flags", file=LLM_ARGS))
    # The server takes a few keys out of the file before the engine sees it.
    schema = schemas.found[options]
    merger = arguments.sub(ast.Name(MERGER)).follow()
    handled = sorted({*schema.handled, *_keys_taken(serve), *keys_looked_up(merger.node)})
    flags = [flag for flag in declared if flag]
    return Surface(
        engine="trt",
        ref=ref,
        flags=tuple(f.but(schema_name=options) if OPTION_FLAG in f.names else f for f in flags),
        complete=all(declared),
        abbreviates=False,
        schemas=schemas.found | {options: schema.but(handled=tuple(handled))},
        option_flag=OPTION_FLAG,
        lists_variables=False,
    )


def _keys_taken(module: Expr) -> Iterator[str]:
    """The keys that a module looks up, itself or through a function that is given the key."""
    yield from keys_looked_up(module.node)
    helpers = {name for name, node in module.scope.bound.items() if pops_by_name(node)}
    for node in ast.walk(module.node):
        if isinstance(node, ast.Call) and name_of(node.func) in helpers:
            yield from filter(str.isidentifier, strings_in(node))


def _options(command: Expr) -> Iterator[Flag | None]:
    """The options that decorate a click command. None stands for a decorator that may add some."""
    for node in getattr(command.node, "decorator_list", []):
        kind = name_of(getattr(node, "func", node))
        names = command.sub(ast.List(node.args)).strings() if isinstance(node, ast.Call) else None
        if kind.endswith("option") and names:
            yield _flag(command.sub(node), names)
        elif kind not in ("command", "argument", "pass_context"):
            yield None


def _flag(call: Expr, names: list[str]) -> Flag:
    given = call.keywords()
    # `--x/--no-x` declares a switch and its opposite.
    spelled = [name.partition("/") for name in names if name.startswith("-")]
    negations = tuple(opposite.strip() for _, _, opposite in spelled if opposite)
    is_switch = negations or ("is_flag" in given and given["is_flag"].is_true())
    said = strings_in(given["help"].node) if "help" in given else []
    marks = [*said[1:], given["status"].text() if "status" in given else None]
    is_deprecated = "deprecated" in marks or "deprecated" in given
    return Flag(
        names=tuple(name.strip() for name, _, _ in spelled),
        negations=negations,
        dest=next((name for name in names if name.isidentifier()), spelled[0][0].lstrip("-")),
        takes="nothing" if is_switch else "value",
        choices=_choices(given["type"]) if "type" in given else None,
        notice=notice_of("".join(said[:1]), call.at, FLAGS) if is_deprecated else None,
        at=call.at,
    )


def _choices(kind: Expr) -> tuple[str, ...] | None:
    """Read the values of `Choice([…])`, or of `ChoiceWithAlias([…], {…})` with its aliases."""
    if not isinstance(kind.node, ast.Call) or "Choice" not in name_of(kind.node.func):
        return None
    found = kind.sub(ast.List([ast.Starred(one) for one in kind.node.args])).strings()
    return tuple(found) if found else None
