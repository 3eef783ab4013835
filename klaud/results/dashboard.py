"""Reads published results from the InferenceX dashboard."""

from difflib import SequenceMatcher
from typing import Any
from urllib.parse import urlencode, urlsplit

import aiohttp

from klaud.config.results import BaselineSource
from klaud.errors import ServiceError
from klaud.recipes.yamlread import at

TIMEOUT = aiohttp.ClientTimeout(total=60)
MOST_NAMES = 40


class Dashboard:
    """A client of the dashboard's API. Its methods raise ServiceError in an outage."""

    def __init__(self, source: BaselineSource, session: aiohttp.ClientSession) -> None:
        self._base, self._known, self._session = source.url.rstrip("/"), source.models, session
        self.sources: list[str] = []
        """The addresses that gave rows."""

    async def benchmarks(self, prefix: str) -> list[Any] | None:
        """The rows of the model with this prefix. None if the dashboard has no name for it.

        It is asked by display name and answers with prefixes, so names are tried until one fits.
        """
        known = self._known.get(prefix)
        rows = await self._benchmarks_of(prefix, known) if known else None
        if not rows:
            for name in await self._names(prefix):
                if name != known and (found := await self._benchmarks_of(prefix, name)):
                    return found
        return rows

    async def _benchmarks_of(self, prefix: str, name: str) -> list[Any] | None:
        url = f"{self._base}/benchmarks?{urlencode({'model': name})}"
        if (rows := await self._rows(url)) is None:
            return None
        if own := _of(prefix, rows):
            self.sources.append(url)
        return own

    async def evaluations(self, prefix: str) -> list[Any]:
        if (rows := await self._rows(url := f"{self._base}/evaluations")) is not None:
            self.sources.append(url)
        return _of(prefix, rows or [])

    async def _names(self, prefix: str) -> list[str]:
        """The model names that the API's description lists, those most like `prefix` first."""
        description = await self._get(
            f"{self._base.rpartition('/')[0]}/openapi.json", 400, 401, 403, 404
        )
        route = f"{urlsplit(self._base).path}/benchmarks"
        names = [
            str(name)
            for parameter in at(description, ["paths", route, "get", "parameters"]) or ()
            if at(parameter, ["name"]) == "model"
            for name in at(parameter, ["schema", "enum"]) or ()
        ]
        names.sort(key=lambda name: -SequenceMatcher(None, prefix, name.lower()).ratio())
        return names[:MOST_NAMES]

    async def _rows(self, url: str) -> list[Any] | None:
        rows = await self._get(url, 400)
        if rows is None or isinstance(rows, list):
            return rows
        raise ServiceError("The results dashboard did not answer with a list of rows.")

    async def _get(self, url: str, *unknown: int) -> Any:
        """Fetch a route. Return None if the dashboard says that it has no such thing."""
        try:
            async with self._session.get(url, timeout=TIMEOUT) as reply:
                if reply.status in unknown:
                    return None
                if reply.status != 200:
                    raise ServiceError(
                        f"The results dashboard answered with status {reply.status}."
                    )
                return await reply.json(content_type=None)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise ServiceError(
                f"The results dashboard did not answer: {type(error).__name__}"
            ) from None


def _of(prefix: str, rows: list[Any]) -> list[Any]:
    return [row for row in rows if at(row, ["model"]) == prefix]
