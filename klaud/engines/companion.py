"""Finds the Dynamo build that goes with a version of an engine."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass

from packaging.metadata import parse_email
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from klaud.engines.origin import version_of
from klaud.known.engines import ENGINES
from klaud.values import Value

PACKAGE = "ai-dynamo"
PAIRED = {name: engine.package for name, engine in ENGINES.items() if engine.package}
"""The engines that Dynamo can declare a version of, with their packages."""
FIRST_DATE = 2000_00_00


class Declaration(Value):
    """The one version of each engine that a build asks for, by package."""

    pins: dict[str, str] = {}

    @classmethod
    def of(cls, metadata: bytes) -> "Declaration":
        pins = {}
        for line in parse_email(metadata)[0].get("requires_dist", []):
            try:
                requirement = Requirement(line)
            except InvalidRequirement:
                continue
            name = canonicalize_name(requirement.name)
            exact = [one.version for one in requirement.specifier if one.operator == "=="]
            if exact and name in PAIRED.values():
                pins[str(name)] = exact[0]
        return cls(pins=pins)

    def version(self, engine: str) -> Version | None:
        return version_of(self.pins.get(PAIRED[engine]))


@dataclass(frozen=True)
class Pairing:
    companion: Version
    engine: Version


@dataclass(frozen=True)
class Search:
    """Dynamo's version order misleads: a release can pair with an older engine than its own dev
    builds. Releases alone are in order, and so are dated dev builds, so each row is bisected."""

    engine: str
    versions: Collection[Version]
    declaration: Callable[[Version], Awaitable[Declaration]]

    async def best(self, wanted: Version) -> Pairing | None:
        """The build that declares `wanted`, or else the nearest lower version."""
        found = []
        for row in self._rows():
            below, _ = await self._bisect(row, wanted)
            if below and below.engine == wanted:
                return below
            found += [below] if below else []
        return max(found, key=lambda pairing: pairing.engine, default=None)

    async def ranked(self, wanted: Version) -> list[Pairing]:
        """The builds worth trying: exact, then nearest lower, then nearest higher."""
        sides = [await self._bisect(row, wanted) for row in self._rows()]
        below = sorted((b for b, _ in sides if b), key=lambda one: one.engine, reverse=True)
        return below + sorted((a for _, a in sides if a), key=lambda one: one.engine)

    async def pairing(self, version: Version) -> Pairing | None:
        declared = (await self.declaration(version)).version(self.engine)
        return Pairing(version, declared) if declared else None

    def _rows(self) -> tuple[list[Version], list[Version]]:
        """Undated dev builds are made for one model, from a branch."""
        finals = sorted(version for version in self.versions if not version.is_prerelease)
        dated = [version for version in self.versions if (version.dev or 0) > FIRST_DATE]
        return finals, sorted(dated, key=lambda version: (version.dev, version))

    async def _bisect(
        self, row: list[Version], wanted: Version
    ) -> tuple[Pairing | None, Pairing | None]:
        """The last build that declares at most `wanted`, and the first that declares more."""
        below = above = None
        while row:
            middle = len(row) // 2
            pairing = await self.pairing(row[middle])
            if not pairing:
                row = row[:middle] + row[middle + 1 :]
            elif pairing.engine <= wanted:
                below, row = pairing, row[middle + 1 :]
            else:
                above, row = pairing, row[:middle]
        return below, above
