"""The real git repository behind the sandbox. It lives in memory, and is written out for git."""

import stat
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from dulwich.objects import Blob, Commit, ShaFile, Tree
from dulwich.repo import Repo

from klaud.recipes.files import matching

FILE_MODE = 0o100644
Listing = dict[str, tuple[int, str]]
"""Each file's mode and blob id, by path."""


class GitStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.mirrored = False
        """Whether the repository at `path` follows every change, so that people can fetch."""
        self._disk: Any = Repo.init_bare(str(path), mkdir=True, default_branch=b"main")
        self._objects: dict[str, ShaFile] = {}
        self._unwritten: list[ShaFile] = []
        self._heads: dict[str, str] = {}
        self._depths: dict[str, int] = {}
        self._files_of = lru_cache(maxsize=512)(self._walk)
        self._history = lru_cache(maxsize=512)(self._ancestors)

    def head(self, branch: str) -> str | None:
        return self._heads.get(branch)

    def resolve(self, ref: str) -> str | None:
        return self.head(ref) or (ref if self.get(ref) else None)

    def branches(self) -> list[str]:
        return sorted(self._heads)

    def move(self, branch: str, commit: str | None) -> None:
        if commit:
            self._heads[branch] = commit
        else:
            del self._heads[branch]
        if self.mirrored:
            self._write_out(branch)

    def get(self, sha: str) -> Any:
        """A blob, tree or commit, or None."""
        return self._objects.get(sha)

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
        return self._files_of(self.tree_of(commit))

    def read(self, commit: str, path: str) -> bytes:
        return bytes(self.lookup(commit, path).data)

    def add_blob(self, content: bytes) -> str:
        return self._add(Blob.from_string(content))

    def add_tree(self, base: str | None, changes: Mapping[str, tuple[int, str] | None]) -> str:
        """The tree `base` with files set, or removed where the change is None."""
        tree: Any = Tree()
        for name, mode, sha in self.get(base).iteritems() if base else ():
            tree[name] = mode, sha
        nested = defaultdict[str, dict[str, tuple[int, str] | None]](dict)
        own: dict[str, tuple[int, str] | None] = {}
        for path, entry in changes.items():
            first, _, rest = path.partition("/")
            (nested[first] if rest else own)[rest or first] = entry
        for folder, inner in nested.items():
            old = tree[folder.encode()][1].decode() if folder.encode() in tree else None
            new = self.add_tree(old, inner)
            own[folder] = (stat.S_IFDIR, new) if len(self.get(new)) else None
        for name, entry in own.items():
            if entry:
                tree[name.encode()] = entry[0], entry[1].encode()
            elif name.encode() in tree:
                del tree[name.encode()]
        return self._add(tree)

    def add_commit(
        self, tree: str, parents: Sequence[str], message: str, author: str, at: datetime
    ) -> str:
        commit: Any = Commit()
        commit.tree, commit.parents = tree.encode(), [parent.encode() for parent in parents]
        commit.author = commit.committer = f"{author} <{author}@example.org>".encode()
        commit.author_time = commit.commit_time = int(at.timestamp())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = message.encode()
        sha = self._add(commit)
        self._depths[sha] = 1 + max((self._depths[parent] for parent in parents), default=0)
        return sha

    def commit_files(
        self,
        branch: str,
        files: Mapping[str, bytes | None],
        message: str,
        author: str,
        at: datetime,
    ) -> str:
        """Make a commit on top of the branch, without moving the branch."""
        parent = self.head(branch)
        changes = {
            path: None if content is None else (FILE_MODE, self.add_blob(content))
            for path, content in files.items()
        }
        tree = self.add_tree(self.tree_of(parent) if parent else None, changes)
        return self.add_commit(tree, [parent] if parent else [], message, author, at)

    def contains(self, commit: str, ancestor: str) -> bool:
        return ancestor in self._history(commit)

    def merge_base(self, one: str, other: str) -> str:
        common = self._history(one) & self._history(other)
        return max(common, key=lambda commit: (self._depths[commit], commit))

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
        self._write_out(*self._heads)
        subprocess.run(["git", "clone", "--quiet", str(self.path), str(into)], check=True)

    def _add(self, new: ShaFile) -> str:
        sha = new.id.decode()
        if self._objects.setdefault(sha, new) is new:
            self._unwritten.append(new)
        return sha

    def _write_out(self, *branches: str) -> None:
        while self._unwritten:
            self._disk.object_store.add_object(self._unwritten.pop())
        for branch in branches:
            ref = f"refs/heads/{branch}".encode()
            if branch in self._heads:
                self._disk.refs[ref] = self._heads[branch].encode()
            else:
                del self._disk.refs[ref]

    def _walk(self, tree: str) -> Listing:
        files: Listing = {}
        for name, mode, sha in self.get(tree).iteritems():
            if stat.S_ISDIR(mode):
                inner = self._files_of(sha.decode())
                files |= {f"{name.decode()}/{path}": entry for path, entry in inner.items()}
            else:
                files[name.decode()] = mode, sha.decode()
        return files

    def _ancestors(self, commit: str) -> set[str]:
        """Return a commit's ancestors, itself included."""
        found, todo = set(), [commit]
        while todo:
            if (sha := todo.pop()) not in found:
                found.add(sha)
                todo += (parent.decode() for parent in self.get(sha).parents)
        return found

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
