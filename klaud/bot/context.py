"""What a pass works with."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import aiohttp

from klaud.bot.actions import Action
from klaud.config.settings import Settings
from klaud.github.access import Access
from klaud.github.client import GitHub, Repository
from klaud.github.transport import Pace
from klaud.images.details import TagState
from klaud.images.registry import Registry
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.source import Base, Source
from klaud.records.bump import Bump
from klaud.records.ledger import Ledger
from klaud.records.state import State
from klaud.state.store import Store


class Services:
    """The clients of one process. They hold caches, and nothing that a restart would miss."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        access: Access,
        settings: Settings,
        checkout: Path,
        pace: Pace,
    ) -> None:
        self.session = session
        self.settings = settings
        self.pace = pace
        self.github = GitHub(session, access, pace)
        self.registry = Registry(session, settings.images.mirrors, pace.sleep, pace.monotonic)
        self.store = Store(self.github.git)
        self.source = Source(self.github.git, settings, checkout)
        self.holder = uuid.uuid4().hex[:12]
        self.on_step: Callable[[str, Action], object] = lambda family, action: None


@dataclass
class Context:
    """One pass."""

    services: Services
    repository: Repository
    base: Base
    state: State
    github: GitHub = field(init=False)
    settings: Settings = field(init=False)

    def __post_init__(self) -> None:
        self.github, self.settings = self.services.github, self.base.settings

    @classmethod
    async def open(cls, services: Services, dry_run: bool = False) -> "Context":
        services.github.http.read_only = dry_run
        repository = await services.github.repository()
        base = await services.source.latest(repository.default_branch)
        return cls(services, repository, base, await services.store.load())

    @property
    def now(self) -> datetime:
        return self.github.now

    @property
    def dry_run(self) -> bool:
        return self.github.http.read_only

    async def tag_state(self, bump: Bump) -> TagState:
        return await self.services.registry.tag_state(bump.image.with_digest(bump.digest))

    async def files(self, family: Family, *more: str) -> Files:
        return await self.services.source.files(self.base, family, *more)

    async def amend(self, change: Callable[[Ledger], Ledger]) -> None:
        """Apply `change` to the newest ledger."""
        self.state.ledger = await self.services.store.update_ledger(change)

    async def refresh_base(self) -> None:
        self.base = await self.services.source.latest(self.repository.default_branch)
        self.settings = self.base.settings
