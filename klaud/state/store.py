"""The state branch: one JSON file per live bump, and the ledger, each written by compare-and-swap.

A write names the blob that it replaces, so of two passes that read one record only one can change
it. Ended records move to `archive/`, which no pass lists.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from klaud.errors import KlaudError
from klaud.github.errors import Forbidden, Protected, ReadOnly, Refused, Unanswered
from klaud.github.git import Git, blob_id
from klaud.records.bump import FORMAT, Bump
from klaud.records.ledger import Ledger
from klaud.records.state import BRANCH, LEDGER, LIVE, State, path_of
from klaud.state.encoding import Unreadable, decode, encode, is_old
from klaud.values import Value

TRIES = 5
# GitHub lists 1,000 files of a folder.
MOST_LIVE = 990
NOTICE = "klaud keeps its records on this branch. Do not merge it.\n"


class Stale(KlaudError):
    """Another pass changed the record first."""


class Unwritable(KlaudError):
    """GitHub lets klaud store nothing, so no bump can move."""


@lru_cache(maxsize=MOST_LIVE)
def _decode_bump(path: str, content: bytes) -> Bump:
    bump = decode(Bump, path, content)
    if path != path_of(bump.family.name):
        raise Unreadable(f"{path} on {BRANCH} holds another family's record. Delete it.")
    return bump


class Store:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._blobs: dict[str, str] = {}
        self._contents: dict[str, bytes] = {}
        self._has_branch = False

    async def load(self) -> State:
        listing = await self._git.folder(LIVE, BRANCH)
        self._has_branch = listing is not None or bool(await self._git.head(BRANCH))
        self._blobs = dict(listing or {})
        self._contents = {sha: await self._content(sha) for sha in self._blobs.values()}
        state = State(exists=self._has_branch)
        for path, sha in self._blobs.items():
            try:
                if path == LEDGER:
                    state.ledger = decode(Ledger, path, self._contents[sha])
                else:
                    state.bumps.append(_decode_bump(path, self._contents[sha]))
            except Unreadable as error:
                state.unreadable[path] = str(error)
        return state

    async def migrate(self, state: State) -> None:
        """Rewrite older records. The ledger goes first, so an older klaud opens nothing new."""
        contents = {path: self._contents[sha] for path, sha in self._blobs.items()}
        records: dict[str, Value] = {path_of(one.family.name): one for one in state.bumps}
        old = [path for path in (LEDGER, *records) if is_old(contents.get(path, b""))]
        if old and state.has_ledger:
            for path in dict.fromkeys([LEDGER, *old]):
                with suppress(Stale):
                    content = encode(records.get(path, state.ledger))
                    await self._swap(path, content, f"Move to state format {FORMAT}")

    async def save(self, bump: Bump) -> None:
        message = f"{bump.family.name}: {bump.outcome or bump.stage}"
        path = path_of(bump.family.name)
        if path not in self._blobs and sum(p.startswith(LIVE) for p in self._blobs) > MOST_LIVE:
            raise KlaudError(f"{MOST_LIVE} bumps are open, the limit. Merge or close some.")
        await self._swap(path, encode(bump), message)

    async def archive(self, bump: Bump) -> None:
        path = f"archive/{bump.timeline[0].began:%Y-%m-%d}/{bump.id}.json"
        message = f"{bump.family.name}: archive"
        await self.keep(path, encode(bump), message)
        await self._swap(path_of(bump.family.name), None, message)

    async def keep(self, path: str, content: bytes, message: str) -> None:
        """Stores a file that never changes. If it exists, an earlier pass stored it."""
        try:
            await self._swap(path, content, message)
        except Stale:
            return

    async def kept(self, path: str) -> bytes | None:
        """What `keep` stored."""
        sha = await self._current(path)
        return await self._content(sha) if sha else None

    async def update_ledger(self, change: Callable[[Ledger], Ledger]) -> Ledger:
        """Applies `change` to the newest ledger. It may be called more than once."""
        for _ in range(TRIES):
            sha = self._blobs.get(LEDGER)
            before = decode(Ledger, LEDGER, await self._content(sha)) if sha else Ledger()
            after = change(before)
            try:
                if after != before:
                    await self._swap(LEDGER, encode(after), "Update the ledger")
            except Stale:
                self._remember(LEDGER, await self._current(LEDGER))
            else:
                return after
        raise Stale(f"{LEDGER} keeps changing")

    async def _swap(self, path: str, content: bytes | None, message: str) -> None:
        """Replace the file as last read with `content`, or delete it. A dry run only remembers."""
        wanted = None if content is None else blob_id(content)
        try:
            with suppress(ReadOnly):
                await self._ensure_branch()
                await self._write(path, content, wanted, message)
        except (Protected, Forbidden) as refusal:
            fix = "Give it `contents: write`, and exempt that branch from protection and rulesets."
            raise Unwritable(f"klaud cannot write to {BRANCH}: {refusal}. {fix}") from None
        self._remember(path, wanted)
        if wanted and content:
            self._contents[wanted] = content

    async def _write(
        self, path: str, content: bytes | None, wanted: str | None, message: str
    ) -> None:
        expected = self._blobs.get(path)
        for tries_left in reversed(range(TRIES)):
            try:
                if content is not None:
                    await self._git.put(BRANCH, path, content, message, expected)
                elif expected:
                    await self._git.remove(BRANCH, path, message, expected)
                break
            except (Refused, Unanswered) as error:
                if isinstance(error, Refused) and error.status not in (404, 409, 422):
                    raise
                # 409 also means that some other file changed at the same moment.
                current = await self._current(path)
                if current == wanted:
                    break
                if current != expected:
                    raise Stale(f"Another pass changed {path}") from None
                if not tries_left:
                    raise

    def _remember(self, path: str, sha: str | None) -> None:
        self._blobs.pop(path, None)
        if sha:
            self._blobs[path] = sha

    async def _current(self, path: str) -> str | None:
        return (await self._git.folder(path.rpartition("/")[0], BRANCH) or {}).get(path)

    async def _content(self, sha: str) -> bytes:
        return self._contents.get(sha) or await self._git.blob(sha)

    async def _ensure_branch(self) -> None:
        if not self._has_branch and not await self._git.head(BRANCH):
            root = await self._git.commit("Start klaud's state", {"README.md": NOTICE})
            await self._git.create_branch(BRANCH, root)
        self._has_branch = True
