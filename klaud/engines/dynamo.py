"""Where Dynamo declares the flags that its worker takes before the engine sees the rest."""

import ast
import re
from collections.abc import Iterator

from klaud.engines.arguments import Argument
from klaud.engines.notices import FLAGS, notice_of
from klaud.engines.package import Package
from klaud.engines.surface import Flag, Notice, Surface
from klaud.engines.syntax import Expr, Modules, name_of, strings_in
from klaud.known.description import Engine

ARGUMENT_FILES = ("args.py", "backend_args.py", "utils/trtllm_utils.py")
GROUPS = "dynamo.common.configuration.groups"
FLAG = re.compile(r"--[a-z][a-z\d-]*[a-z\d]")
REFUSAL = re.compile(rf"({FLAG.pattern}) (?:is no longer supported|(?:is|was|has been) removed)")


def marker(worker: Engine) -> str:
    return f"dynamo/{worker.backend}/main.py"


def read(worker: Engine, package: Package, ref: str) -> Surface:
    modules = Modules(package)
    paths = (f"dynamo/{worker.backend}/{name}" for name in ARGUMENT_FILES)
    own = [modules.at(path) for path in paths if package.has(path)]
    imported = {source for one in own for source, _ in one.scope.imported.values()}
    groups = (modules.named(name) for name in sorted(imported) if name.startswith(GROUPS))
    files = [*own, *filter(None, groups)]
    flags = [_for_worker(flag, worker) for one in files for flag in _declared(one)]
    # Some flags come from tables and loops. A flag that these files spell out counts as taken.
    spelled = {name for flag in flags for name in (*flag.names, *flag.negations)}
    others = {text for one in files for text in strings_in(one.node) if FLAG.fullmatch(text)}
    flags += [Flag(names=(name,), takes="either") for name in sorted(others - spelled)]
    refusals = {name: notice for one in own for name, notice in _refusals(one)}
    return Surface(
        engine=worker.name,
        ref=ref,
        flags=tuple(flag.but(notice=refusals.get(flag.names[0], flag.notice)) for flag in flags),
        abbreviates=False,
        lists_variables=False,
    )


def _declared(module: Expr) -> Iterator[Flag]:
    """Read the flags that argparse's calls and Dynamo's own wrappers of them declare."""
    for node in ast.walk(module.node):
        if not isinstance(node, ast.Call) or not name_of(node.func).endswith("_argument"):
            continue
        call = module.sub(node)
        given = call.keywords()
        named = [given[key].node for key in ("flag_name", "obsolete_flag") if key in given]
        texts = (module.sub(one).text() or "" for one in named or node.args)
        if names := list(filter(FLAG.fullmatch, texts)):
            if "negatable" in name_of(node.func):
                given["action"] = call.sub(ast.Constant("BooleanOptionalAction"))
            yield Argument(names, call.at, given).flag()


def _for_worker(flag: Flag, worker: Engine) -> Flag:
    """Drop a shared flag's notice if it says that it is for another engine's worker."""
    meant = re.search(r"[Dd]eprecated for ([\w-]+)\]", flag.notice.text if flag.notice else "")
    return flag.but(notice=None) if meant and meant[1].lower() != worker.backend else flag


def _refusals(module: Expr) -> Iterator[tuple[str, Notice]]:
    """Flags that are still declared, only so that the worker can stop and say what to use."""
    for node in ast.walk(module.node):
        match node:
            case ast.Raise(ast.Call(_, [message])):
                text = module.sub(message).text() or ""
                if refused := REFUSAL.match(text):
                    at = module.sub(node).at
                    yield refused[1], notice_of(text.partition("\n")[0], at, FLAGS, fatal=True)
