"""Asks the configured source which clusters have room."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import aiohttp

from klaud.capacity.status import Unusable, bare, room_in
from klaud.config.lifecycle import Capacity
from klaud.github.client import GitHub
from klaud.github.errors import Refused
from klaud.messages import Message, say

KEY = "KLAUD_CAPACITY_KEY"
TIMEOUT = aiohttp.ClientTimeout(total=30)


@dataclass(frozen=True)
class Reading:
    config: Capacity
    room: dict[str, bool]
    problem: Message | None = None

    def lack(self, clusters: Iterable[str]) -> Message | None:
        """Say why work must wait, unless every one of these clusters has room."""
        if self.config.source == "none":
            return None
        if self.problem:
            return say("capacity.unreadable", problem=self.problem)
        for cluster in clusters:
            names = self.names_of(cluster)
            if not names:
                return say("capacity.unlisted", cluster=cluster)
            if not all(self.room[name] for name in names):
                return say("capacity.busy", cluster=cluster)
        return None

    def names_of(self, cluster: str) -> list[str]:
        """Return the source's names for a cluster. A bare GPU name can mean several."""
        names = [bare(name) for name in self.config.clusters.get(cluster, [cluster])]
        if all(name in self.room for name in names):
            return names
        if cluster.startswith("cluster:") or cluster in self.config.clusters:
            return []
        return [name for name in self.room if name.startswith(f"{bare(cluster)}-")]


async def read(config: Capacity, session: aiohttp.ClientSession, github: GitHub) -> Reading:
    if config.source == "none":
        return Reading(config, {})
    if config.source == "runners":
        try:
            return Reading(config, await _idle_runners(github))
        except Refused:
            return Reading(config, {}, say("capacity.no-right"))
    try:
        content = await _fetch(str(config.url), session)
        with suppress(Unusable):
            return Reading(config, room_in(content, github.now))
        # A long step leaves GitHub's time behind, and then a fresh reply seems to be early.
        await github.repository()
        return Reading(config, room_in(content, github.now))
    except Unusable as error:
        return Reading(config, {}, error.why)


async def _fetch(url: str, session: aiohttp.ClientSession) -> bytes:
    key = os.environ.get(KEY, "").strip()
    headers = {"authorization": f"Bearer {key}"} if key else {}
    try:
        # A redirect could take the key elsewhere.
        async with session.get(
            url, headers=headers, allow_redirects=False, timeout=TIMEOUT
        ) as reply:
            if reply.status != 200:
                raise Unusable(say("capacity.refused", status=reply.status))
            return await reply.read()
    except (aiohttp.ClientError, TimeoutError, ValueError):
        raise Unusable(say("capacity.silent")) from None


async def _idle_runners(github: GitHub) -> dict[str, bool]:
    """Tell for each label whether a runner that carries it is online and idle."""
    path = f"/repos/{github.http.access.repository}/actions/runners"
    room: dict[str, bool] = {}
    for runner in await github.http.items(path, "runners"):
        idle = runner["status"] == "online" and not runner["busy"]
        for name in (bare(label["name"]) for label in runner["labels"]):
            room[name] = idle or room.get(name, False)
    return room
