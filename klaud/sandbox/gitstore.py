"""The real git repository behind the sandbox."""

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from dulwich.graph import can_fast_forward, find_merge_base
from dulwich.object_store import commit_tree_changes, iter_tree_contents
from dulwich.objects import Blob, Commit, Tree
from dulwich.repo import Repo

from klaud.recipes.files import matching

FILE_MODE = 0o100644
Listing = dict[str, tuple[int, str]]
"""Each file's mode and blob id, by path."""


class GitStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._repo: Any = Repo.init_bare(str(path), mkdir=True, default_branch=b"main")
        self._listings: dict[str, Listing] = {}
        # Only this object writes to the repository, so what it has read stays true.
        self._heads: dict[str, str] = {}
        self._objects = lru_cache(maxsize=4096)(self._repo.object_store.__getitem__)

    def head(self, branch: str) -> str | None:
        return self._heads.get(branch)

    def resolve(self, ref: str) -> str | None:
        return self.head(ref) or (ref if self.get(ref) else None)

    def branches(self) -> list[str]:
        return sorted(self._heads)

    def move(self, branch: str, commit: str | None) -> None:
        ref = f"refs/heads/{branch}".encode()
        if commit:
            self._repo.refs[ref] = commit.encode()
            self._heads[branch] = commit
        else:
            del self._repo.refs[ref], self._heads[branch]

    def get(self, sha: str) -> Any:
        """A blob, tree or commit, or None."""
        if len(sha) != 40 or sha.strip("0123456789abcdef"):
            return None
        try:
            return self._objects(sha.encode())
        except KeyError:
            return None

    def tree_of(self, commit: str) -> str:
        return str(self.get(commit).tree.decode())

    def lookup(self, commit: str, path: str) -> Any:
        """The blob or tree at a path, or None."""
        found = self.get(self.tree_of(commit))
        for part in filter(None, path.encode().split(b"/")):
            if not isinstance(found, Tree) or part not in found:
                return None
            found = self.get(found[part][1].decode())
        return found

    def listing(self, commit: str) -> Listing:
        if commit not in self._listings:
            entries: Any = iter_tree_contents(self._repo.object_store, self.get(commit).tree)
            self._listings[commit] = {e.path.decode(): (e.mode, e.sha.decode()) for e in entries}
        return self._listings[commit]

    def read(self, commit: str, path: str) -> bytes:
        return bytes(self.lookup(commit, path).data)

    def add_blob(self, content: bytes) -> str:
        blob = Blob.from_string(content)
        self._repo.object_store.add_object(blob)
        return blob.id.decode()

    def add_tree(self, base: str | None, changes: Mapping[str, tuple[int, str] | None]) -> str:
        """The tree `base` with files set, or removed where the change is None."""
        edits: Any = [
            (path.encode(), *((entry[0], entry[1].encode()) if entry else (None, None)))
            for path, entry in changes.items()
        ]
        tree = self.get(base).copy() if base else Tree()
        return commit_tree_changes(self._repo.object_store, tree, edits).decode()

    def add_commit(
        self, tree: str, parents: Sequence[str], message: str, author: str, at: datetime
    ) -> str:
        commit: Any = Commit()
        commit.tree, commit.parents = tree.encode(), [parent.encode() for parent in parents]
        commit.author = commit.committer = f"{author} <{author}@example.org>".encode()
        commit.author_time = commit.commit_time = int(at.timestamp())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = message.encode()
        self._repo.object_store.add_object(commit)
        return str(commit.id.decode())

    def commit_files(
        self,
        branch: str,
        files: Mapping[str, bytes | None],
        message: str,
        author: str,
        at: datetime,
    ) -> str:
        """A commit on top of the branch. The branch itself does not move."""
        parent = self.head(branch)
        changes = {
            path: None if content is None else (FILE_MODE, self.add_blob(content))
            for path, content in files.items()
        }
        tree = self.add_tree(self.tree_of(parent) if parent else None, changes)
        return self.add_commit(tree, [parent] if parent else [], message, author, at)

    def contains(self, commit: str, ancestor: str) -> bool:
        ids: Any = ancestor.encode(), commit.encode()
        return can_fast_forward(self._repo, *ids)

    def merge_base(self, one: str, other: str) -> str:
        ids: Any = [one.encode(), other.encode()]
        return find_merge_base(self._repo, ids)[0].decode()

    def changed(self, base: str, head: str) -> list[str]:
        """The paths that `head` changed since it left `base`."""
        before, after = self.listing(self.merge_base(base, head)), self.listing(head)
        return sorted(path for path in before | after if before.get(path) != after.get(path))

    def merged_tree(self, base: str, head: str) -> str | None:
        """The tree of a three-way merge, or None if it conflicts."""
        common = self.listing(self.merge_base(base, head))
        ours, theirs = self.listing(base), self.listing(head)
        changes = {}
        for path in self.changed(base, head):
            was, mine, yours = common.get(path), ours.get(path), theirs.get(path)
            if mine in (was, yours):
                changes[path] = yours
            elif was and mine and yours and (blob := self._merge_file(mine[1], was[1], yours[1])):
                changes[path] = mine[0], blob
            else:
                return None
        return self.add_tree(self.tree_of(base), changes)

    def clone(self, into: Path) -> None:
        subprocess.run(["git", "clone", "--quiet", str(self.path), str(into)], check=True)

    def _merge_file(self, *blobs: str) -> str | None:
        with tempfile.TemporaryDirectory() as folder:
            for sha in blobs:
                Path(folder, sha).write_bytes(self.get(sha).data)
            command = ["git", "merge-file", "--stdout", *blobs]
            done = subprocess.run(command, cwd=folder, capture_output=True)
        return None if done.returncode else self.add_blob(done.stdout)


class CommitFiles:
    """A commit, as the layouts read it."""

    def __init__(self, git: GitStore, commit: str) -> None:
        self._git, self._commit = git, commit

    def exists(self, path: str) -> bool:
        return path in self._git.listing(self._commit)

    def glob(self, pattern: str) -> list[str]:
        return matching(self._git.listing(self._commit), pattern)

    def read(self, path: str) -> str:
        return self._git.read(self._commit, path).decode()
