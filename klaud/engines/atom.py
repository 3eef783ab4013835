"""Where ATOM declares its flags and variables."""

import ast
import re

from klaud.engines.arguments import declared_flags
from klaud.engines.package import Package
from klaud.engines.surface import Flag, Surface
from klaud.engines.syntax import Modules
from klaud.engines.variables import Variables

ARG_UTILS = "atom/model_engine/arg_utils.py"
ENVS = "atom/utils/envs.py"
SERVER = re.compile(r"atom/entrypoints/openai(?:_|/api_)server\.py")


def read(package: Package, ref: str) -> Surface:
    modules = Modules(package)
    servers = [modules.at(path) for path in package.paths if SERVER.fullmatch(path)]
    declared = [flag for one in (modules.at(ARG_UTILS), *servers) for flag in declared_flags(one)]
    flags = [flag for flag in declared if flag]
    if any("FlexibleArgumentParser" in server.scope.imported for server in servers):
        flags = [_in_both_spellings(flag) for flag in flags]
    variables = Variables()
    if package.has(ENVS):
        envs = modules.at(ENVS)
        variables.read |= envs.sub(ast.Name("environment_variables")).entries().keys()
        variables.read_registry(envs)
    variables.read_elsewhere(modules, ENVS, "ATOM")
    return Surface(
        engine="atom",
        ref=ref,
        flags=tuple(flags),
        complete=bool(servers) and all(declared),
        variables=tuple(sorted(variables.read)),
        variable_notices=variables.notices,
    )


def _in_both_spellings(flag: Flag) -> Flag:
    """Add each long flag's other spelling: later versions take dashes and underscores."""
    stems = [name[2:] for name in flag.names if name.startswith("--")]
    more = [f"--{stem.replace(old, new)}" for stem in stems for old, new in ("_-", "-_")]
    return flag.but(names=tuple(dict.fromkeys([*flag.names, *more])))
