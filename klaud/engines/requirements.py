"""The versions of other packages that a package asks for."""

import tomllib
from collections.abc import Iterable
from itertools import chain

from packaging.metadata import parse_email
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name


def declared_in(path: str, content: bytes, *, extras: bool = False) -> dict[str, str]:
    """Read a wheel's `METADATA`, a `pyproject.toml` or a requirements file.

    Each package maps to its version if that is exact, and otherwise to its specifier.
    """
    text = content.decode(errors="replace")
    if path.endswith("METADATA"):
        return _versions(parse_email(content)[0].get("requires_dist", []), extras)
    if not path.endswith(".toml"):
        return _versions((line.partition("#")[0] for line in text.splitlines()), extras)
    try:
        project = tomllib.loads(text).get("project", {})
    except tomllib.TOMLDecodeError:
        return {}
    optional = project.get("optional-dependencies", {}).values() if extras else ()
    return _versions(chain(project.get("dependencies", []), *optional), extras)


def _versions(lines: Iterable[str], extras: bool) -> dict[str, str]:
    found: dict[str, str] = {}
    for line in lines:
        try:
            requirement = Requirement(line.strip())
        except InvalidRequirement:
            continue
        if extras or "extra" not in str(requirement.marker):
            exact = [one.version for one in requirement.specifier if one.operator == "=="]
            name = canonicalize_name(requirement.name)
            found.setdefault(name, exact[0] if exact else str(requirement.specifier))
    return found
