"""Finds the Dynamo build that goes with a version of an engine."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass

from packaging.version import Version

from klaud.engines.origin import version_of
from klaud.engines.requirements import declared_in
from klaud.known.engines import ENGINES
from klaud.values import Value

PACKAGE = "ai-dynamo"
REPOSITORY, PROJECT = "ai-dynamo/dynamo", "pyproject.toml"
PAIRED = {name: engine.package for name, engine in ENGINES.items() if engine.package}
"""The engines that Dynamo can declare a version of, with their packages."""
FIRST_DATE = 2000_00_00


class Declaration(Value):
    """The one version of each engine that a build asks for, by package."""

    pins: dict[str, str] = {}

    @classmethod
    def of(cls, content: bytes, path: str = "METADATA") -> "Declaration":
        """Read a wheel's metadata, or a commit's `pyproject.toml`."""
        declared = declared_in(path, content, extras=True).items()
        return cls(pins={k: v for k, v in declared if k in PAIRED.values() and version_of(v)})

    def version(self, engine: str) -> Version | None:
        return version_of(self.pins.get(PAIRED[engine]))


@dataclass(frozen=True)
class Pairing:
    companion: Version
    engine: Version


@dataclass(frozen=True)
class Search:
    """A search of Dynamo's builds by the engine version that each declares.

    A release can declare an older engine than its own dev builds did. So releases and dated dev
    builds, which are each in order, are bisected apart.
    """

    engine: str
    versions: Sequence[Version]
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

    async def untried(self, wanted: Version, tried: Collection[str]) -> str | None:
        failed = set(map(version_of, tried))
        builds = (pairing.companion for pairing in await self.ranked(wanted))
        return next((str(build) for build in builds if build not in failed), None)

    async def pairing(self, version: Version) -> Pairing | None:
        declared = (await self.declaration(version)).version(self.engine)
        return Pairing(version, declared) if declared else None

    def _rows(self) -> tuple[list[Version], list[Version]]:
        """Releases, and dated dev builds. An undated one is made from a branch, for one model."""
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
