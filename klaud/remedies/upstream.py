"""What became of an engine's files and requirements between the old image and the new one."""

import difflib
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, Self
from urllib.parse import quote

from packaging.utils import canonicalize_name

from klaud.engines.advisor import Advisor
from klaud.engines.origin import git_ref, repository_url
from klaud.engines.package import Unreadable
from klaud.known.description import Engine
from klaud.known.engines import ENGINES
from klaud.messages import Message, say


@dataclass(frozen=True)
class FileChange:
    state: Literal["same", "changed", "new", "gone", "unknown"]
    added: int = 0
    removed: int = 0

    @classmethod
    def between(cls, old: bytes | None, new: bytes | None) -> Self:
        if old is None or new is None:
            return cls("unknown" if old is new else "new" if old is None else "gone")
        matcher = difflib.SequenceMatcher(a=old.splitlines(), b=new.splitlines())
        kept = sum(block.size for block in matcher.get_matching_blocks())
        added, removed = len(new.splitlines()) - kept, len(old.splitlines()) - kept
        return cls("changed" if added or removed else "same", added, removed)

    @property
    def differs(self) -> bool:
        return self.state in ("changed", "new", "gone")

    @property
    def sentence(self) -> Message:
        return say(f"notes.file-{self.state}", added=self.added, removed=self.removed)


@dataclass(frozen=True)
class Versions:
    """The engine's source in both images. A ref is None if its image does not name one."""

    advisor: Advisor
    engine: Engine
    old: str | None = None
    new: str | None = None

    @classmethod
    async def of(cls, advisor: Advisor) -> Self | None:
        """Return None for an engine that klaud does not know."""
        family = advisor.family
        if family.engine not in ENGINES:
            return None
        old = new = None
        if advisor.library.config.enabled:
            old = await advisor.old_ref()
            new = await advisor.library.ref_if_known(family, advisor.target)
        return cls(advisor, ENGINES[family.engine], old, new)

    async def change(self, path: str) -> FileChange:
        """Compare one file, whose path starts at the engine's module."""
        read = self.advisor.library.file
        if self.old and self.new:
            with suppress(Unreadable):
                old, new = [await read(self.engine, ref, path) for ref in (self.old, self.new)]
                # Every file is missing from a version that upstream does not have.
                lacking = self.old if old is None else self.new if new is None else None
                marker = f"{self.engine.module}/__init__.py"
                if not lacking or await read(self.engine, lacking, marker) is not None:
                    return FileChange.between(old, new)
        return FileChange("unknown")

    async def requirement(self, package: str) -> tuple[str | None, str | None] | None:
        """Return what the old and the new engine require of a package, if both can be read."""
        old, new = await self.advisor.old_surface(), await self.advisor.surface()
        if not (old and old.requires and new and new.requires):
            return None
        name = canonicalize_name(package)
        return old.requires.get(name), new.requires.get(name)

    def history_url(self, path: str) -> str | None:
        """Return the page of the commits that changed a file, newest first."""
        if not self.new:
            return None
        site = repository_url(self.advisor.library.config.upstream, self.engine)
        return f"{site}/commits/{git_ref(self.new)}/{quote(self.engine.folder + path)}"
