"""Everything that the sandbox simulates, in one place."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from klaud.config.load import CONFIG_PATH, merged, parse_settings
from klaud.images.reference import Image
from klaud.recipes.family import Family, Point
from klaud.sandbox import numbers
from klaud.sandbox.benchmarks import Cluster
from klaud.sandbox.catalogue import Build, Catalogue
from klaud.sandbox.clock import Clock
from klaud.sandbox.gitstore import GitStore
from klaud.sandbox.installation import Installation
from klaud.sandbox.limits import Limits
from klaud.sandbox.numbers import Numbers
from klaud.sandbox.pulls import MAIN, MAINTAINER, Pulls
from klaud.sandbox.quirks import Quirks
from klaud.sandbox.runs import Runs
from klaud.sandbox.workflows import Workflows

REPOSITORY = "example/benchmarks"
BOT = "klaud-bot"
START = datetime(2026, 9, 11, tzinfo=UTC)


@dataclass(frozen=True)
class Call:
    """One request to GitHub."""

    method: str
    path: str
    login: str
    at: datetime

    @property
    def is_write(self) -> bool:
        return self.method != "GET"


@dataclass(frozen=True)
class Mishap:
    """An error reply in place of the real one."""

    status: int
    applied: bool = False
    """Whether the request took effect all the same."""
    headers: Mapping[str, str] = field(default_factory=dict)
    message: str = "Server Error"


class World:
    def __init__(self, folder: Path, url: str, files: Mapping[str, bytes], config: Any = None):
        """`files` become the default branch, with `config` merged over their klaud.yml."""
        self.url = self.blob_url = url
        self.checkout = folder / "checkout"
        self.clock = Clock(START)
        self.git = GitStore(folder / "origin.git")
        self.pulls = Pulls(self.git, self.clock)
        self.runs = Runs(self.clock, lambda: self.quirks)
        self.catalogue = Catalogue()
        self.cluster = Cluster(self.catalogue)
        self.quirks = Quirks()
        self.limits = Limits()
        self.logins = {
            "sandbox-bot": BOT,
            "sandbox-maintainer": MAINTAINER,
            "sandbox-reader": "reader",
        }
        """Each token's login."""
        self.installation = Installation(self.clock, self.logins)
        self.capacity: dict[str, Any] = {}
        """What each capacity source answers, by name."""
        self.baseline: Callable[[Family, Point], Numbers]
        """What the dashboard has published for a point."""
        self.baseline = lambda family, point: numbers.numbers_for(point, new=False)
        self.statuses: dict[str, dict[str, str]] = {}
        """What services outside Actions report: by commit, the state of each context."""
        self.calls: list[Call] = []
        self.mishap: Callable[[Call], Mishap | None] = lambda call: None
        self.meanwhile: Callable[[Call], Awaitable[object]] | None = None
        """Awaited before each request is served, so that something can happen mid-pass."""
        self.witness: Callable[[Any, Any], Awaitable[object]] | None = None
        """Is called with each aiohttp request and its reply."""
        self.down: set[str] = set()
        """Services that answer 503: `registry`, `dashboard`, `index`."""

        # The bot finds the stand-ins through ordinary settings.
        services = {
            "images": {"mirrors": {"*": url}},
            "baseline": {"url": f"{url}/dashboard"},
            "preflight": {"index": f"{url}/_index/simple", "upstream": f"{url}/_upstream"},
        }
        written = merged(merged(yaml.safe_load(files[CONFIG_PATH]), config or {}), services)
        text = yaml.safe_dump(written, sort_keys=False)
        self.settings = parse_settings(text)
        self.first_commit = self.pulls.push(MAIN, {**files, CONFIG_PATH: text.encode()}, "Start")
        self.git.clone(self.checkout)
        self.workflows = Workflows(self.settings, self.git, self.pulls, self.runs, self.cluster)
        self.pulls.listeners.append(self.workflows.on_pull)

        self.families = self.workflows.families(self.pulls.main)
        """The families as they were at the start, when the dashboard published them."""
        for family in self.families.values():
            self.cluster.baseline_images[family.name] = family.image
            if Image.find(family.image):
                self.catalogue.publish(family.image, Build(START - timedelta(days=40)))

    def release(self, image: str, **behaviour: Any) -> Build:
        """Publishes an image that came out three days ago."""
        return self.catalogue.publish(image, Build(self.clock.now - timedelta(days=3), **behaviour))

    def read(self, path: str, ref: str = MAIN) -> str:
        return self.git.read(self.git.resolve(ref) or "", path).decode()

    def published(self, *, evals: bool) -> list[dict[str, Any]]:
        """The dashboard's rows."""
        run = f"{self.url}/{REPOSITORY}/actions/runs/4000"
        origin = {"date": "2026-08-12", "run_url": run if evals else f"{run}/attempts/1"}
        if evals:
            return [origin | numbers.dashboard_eval_row(point) for point in self._evaluated]
        return [
            origin | numbers.dashboard_row(point, family.image, self.baseline(family, point))
            for family in self.families.values()
            for point in family.points
            if not numbers.is_video(point)
        ]

    @cached_property
    def _evaluated(self) -> list[Point]:
        families = self.families.values()
        return [p for one in families for p in self.workflows.evaluated(self.first_commit, one)]

    def environment(self, token: str = "sandbox-bot") -> dict[str, str]:
        return {
            "GITHUB_API_URL": self.url,
            "GITHUB_GRAPHQL_URL": f"{self.url}/graphql",
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_TOKEN": token,
        }
