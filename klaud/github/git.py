"""Refs, commits, trees and files."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from klaud.errors import KlaudError
from klaud.github.errors import Forbidden, NeedsWorkflowsPermission, NotFound, Refused
from klaud.github.transport import Transport, unless
from klaud.values import Value

LINK = "120000"
MOST_LISTED = 1000
WORKFLOWS = ".github/workflows/"
NO_COMMIT = "0" * 40
UPDATE_REFS = (
    "mutation($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }"
)


class Entry(Value):
    sha: str
    mode: str


def blob_id(content: bytes) -> str:
    """The id that git gives these bytes."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class Git:
    def __init__(self, transport: Transport) -> None:
        self._http = transport
        self._repo = f"/repos/{transport.access.repository}"
        self._made: set[str] = set()

    async def head(self, branch: str) -> str | None:
        raw = await unless(self._http.get(f"{self._repo}/git/ref/heads/{quote(branch)}"), 404)
        return str(raw["object"]["sha"]) if raw else None

    async def entries(self, commit: str) -> dict[str, Entry]:
        """Every file of a commit, by path. Symbolic links are left out."""
        return await self._entries(commit, "")

    async def _entries(self, tree: str, folder: str) -> dict[str, Entry]:
        raw = await self._http.get(f"{self._repo}/git/trees/{tree}", recursive=1)
        found: dict[str, Entry] = {}
        if raw["truncated"]:
            # GitHub cuts a listing at 7 MB or 100,000 entries, so ask for each subfolder alone.
            raw = await self._http.get(f"{self._repo}/git/trees/{tree}")
            if raw["truncated"]:
                raise KlaudError(
                    f"The folder /{folder} is larger than GitHub lists (7 MB or 100,000 entries)."
                )
            for one in raw["tree"]:
                if one["type"] == "tree":
                    found |= await self._entries(one["sha"], f"{folder}{one['path']}/")
        files = (one for one in raw["tree"] if one["type"] == "blob" and one["mode"] != LINK)
        return found | {folder + one["path"]: Entry(**one) for one in files}

    async def descends(self, repository: str, ref: str, commit: str) -> bool | None:
        """Whether a ref of any repository contains a commit. None if GitHub cannot say."""
        path = f"/repos/{repository}/compare/{quote(commit)}...{quote(ref)}"
        # Only the first page carries the diff, which runs to megabytes.
        raw = await unless(self._http.get(path, per_page=1, page=2), 403, 404, 422)
        return raw["status"] in ("ahead", "identical") if raw else None

    async def commits(
        self, repository: str, base: str, head: str, most: int
    ) -> list[tuple[str, str]]:
        """The id and subject of the first commits between two refs of any repository."""
        path = f"/repos/{repository}/compare/{quote(base)}...{quote(head)}"
        raw = await unless(self._http.get(path, per_page=most, page=1), 403, 404, 422)
        listed = raw["commits"] if raw else []
        return [(one["sha"], one["commit"]["message"].partition("\n")[0]) for one in listed]

    async def blob(self, sha: str) -> bytes:
        raw = await self._http.get(f"{self._repo}/git/blobs/{sha}")
        return base64.b64decode(raw["content"])

    async def commit(
        self,
        message: str,
        files: Mapping[str, str],
        parents: Sequence[str] = (),
        on: str | None = None,
        modes: Mapping[str, str] | None = None,
    ) -> str:
        """A commit that holds the files of commit `on` with `files` written over them."""
        tree: dict[str, Any] = {
            "tree": [
                {
                    "path": path,
                    "mode": (modes or {}).get(path, "100644"),
                    "type": "blob",
                    "content": text,
                }
                for path, text in files.items()
            ]
        }
        if on:
            base = await self._http.get(f"{self._repo}/git/commits/{on}")
            tree["base_tree"] = base["tree"]["sha"]
        try:
            made = await self._http.write("POST", f"{self._repo}/git/trees", tree)
        except (Forbidden, NotFound) as error:
            # GitHub does not name the permission here, and answers a classic token with 404.
            if any(path.startswith(WORKFLOWS) for path in files):
                raise NeedsWorkflowsPermission(error.status, str(error)) from None
            raise
        data = {"message": message, "tree": made["sha"], "parents": list(parents)}
        sha = str((await self._http.write("POST", f"{self._repo}/git/commits", data))["sha"])
        self._made.add(sha)
        return sha

    async def create_branch(self, branch: str, commit: str) -> bool:
        """Creates a branch. Returns False if it exists already."""
        data = {"ref": f"refs/heads/{branch}", "sha": commit}
        try:
            await self._point_at(commit, "POST", f"{self._repo}/git/refs", data)
        except Refused:
            # Other faults share the status of "already exists".
            if await self.head(branch) is None:
                raise
            return False
        return True

    async def fast_forward(self, branch: str, commit: str) -> None:
        path = f"{self._repo}/git/refs/heads/{quote(branch)}"
        await self._point_at(commit, "PATCH", path, {"sha": commit, "force": False})

    async def _point_at(self, commit: str, method: str, path: str, data: object) -> None:
        try:
            await self._http.write(method, path, data)
        except Forbidden as error:
            # A token that could make the commit may write contents, which leaves one permission.
            if commit in self._made:
                raise NeedsWorkflowsPermission(error.status, str(error)) from None
            raise

    async def delete_branch(self, branch: str, heads: Sequence[str]) -> None:
        """Deletes the branch only if it is at one of these commits, at that very moment."""
        if (head := await self.head(branch)) not in heads:
            return
        update = {"name": f"refs/heads/{branch}", "beforeOid": head, "afterOid": NO_COMMIT}
        repository = (await self._http.get(self._repo))["node_id"]
        wanted = {"repositoryId": repository, "refUpdates": [update | {"force": True}]}
        try:
            await self._http.graphql(UPDATE_REFS, input=wanted)
        except Refused:
            # The error does not say whether the guard failed or the server lacks the mutation.
            if await self.head(branch) == head:
                path = f"{self._repo}/git/refs/heads/{quote(branch)}"
                await unless(self._http.write("DELETE", path), 404, 422)

    async def folder(self, path: str, branch: str) -> dict[str, str] | None:
        """The blob id of each file in a folder, by path. None if there is no such folder."""
        raw = await unless(self._http.get(f"{self._repo}/contents/{quote(path)}", ref=branch), 404)
        # GitHub cuts a long listing short without a word.
        if raw and len(raw) >= MOST_LISTED and (head := await self.head(branch)):
            files = (await self.entries(head)).items()
            return {name: one.sha for name, one in files if name.rpartition("/")[0] == path}
        return raw and {one["path"]: one["sha"] for one in raw if one["type"] == "file"}

    async def put(
        self, branch: str, path: str, content: bytes, message: str, replacing: str | None
    ) -> None:
        """Writes a file, if its blob is still `replacing`. None means that it must be absent."""
        encoded = base64.b64encode(content).decode()
        data = {"branch": branch, "message": message, "content": encoded}
        if replacing:
            data["sha"] = replacing
        await self._http.write("PUT", f"{self._repo}/contents/{quote(path)}", data)

    async def remove(self, branch: str, path: str, message: str, replacing: str) -> None:
        data = {"branch": branch, "message": message, "sha": replacing}
        await self._http.write("DELETE", f"{self._repo}/contents/{quote(path)}", data)
