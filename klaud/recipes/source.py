"""The default branch's files, fetched as they are needed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from klaud.config.load import CONFIG_PATH, parse_settings
from klaud.config.settings import Settings
from klaud.errors import InputError, KlaudError
from klaud.github.git import Entry, Git
from klaud.recipes.changelog import changelog_path
from klaud.recipes.checkout import local_blob, local_entries
from klaud.recipes.family import Family
from klaud.recipes.files import Fetched, Files
from klaud.recipes.fingerprint import fingerprint
from klaud.recipes.groups import as_now
from klaud.recipes.layouts import Layout, layout_for
from klaud.recipes.workflows import as_declared, workflow_path


@dataclass(frozen=True)
class Base:
    """One commit, as a rule the head of the default branch."""

    commit: str
    entries: dict[str, Entry]
    layout: Layout
    families: dict[str, Family]
    settings: Settings
    """The config, with what it leaves to the workflow files filled in."""

    def still_pins(self, family: Family) -> bool:
        return as_now(family, self.families) is not None


class Source:
    def __init__(self, git: Git, settings: Settings, checkout: Path) -> None:
        self._git = git
        self._settings = settings
        self._checkout = checkout
        self._base: Base | None = None
        self._blobs: dict[str, bytes] = {}
        self._definitions: dict[tuple[str, ...], str | None] = {}

    async def latest(self, branch: str) -> Base:
        commit = await self._git.head(branch)
        if commit is None:
            raise KlaudError(f"The repository has no branch {branch}.")
        if not self._base or self._base.commit != commit:
            self._base = await self._with_config(await self.at(commit))
            self._definitions = {}
            current = {entry.sha for entry in self._base.entries.values()}
            self._blobs = {sha: blob for sha, blob in self._blobs.items() if sha in current}
        return self._base

    async def _with_config(self, base: Base) -> Base:
        """The checkout's config counts until the default branch changes its own."""
        entry = base.entries.get(CONFIG_PATH)
        if not self._base or not entry or entry == self._base.entries.get(CONFIG_PATH):
            return base
        self._settings = parse_settings(await self._blob(CONFIG_PATH, entry.sha))
        return await self.at(base.commit)

    async def definition(self, base: Base, family: Family | None) -> str | None:
        """Return a family's fingerprint, or None if the family is absent or cannot be read."""
        key = (base.commit, *(family.names if family else ()))
        if family and key not in self._definitions:
            with suppress(InputError):
                files = await self.files(base, family)
                self._definitions[key] = fingerprint(family, files, base.layout)
        return self._definitions.get(key)

    async def at(self, commit: str) -> Base:
        """Any commit, such as the head of someone's pull request."""
        if self._base and self._base.commit == commit:
            return self._base
        entries = local_entries(self._checkout, commit) or await self._git.entries(commit)
        layout = layout_for(self._settings, Fetched(entries, {}))
        sweep = workflow_path(self._settings.sweep.workflow)
        files = await self._fetch(entries, [*layout.config_paths(), sweep])
        settings = as_declared(self._settings, files)
        return Base(commit, entries, layout, layout.families(files), settings)

    async def files(self, base: Base, family: Family, *more: str) -> Files:
        """The config, the workflows, the changelog and this family's recipes."""
        paths = [
            *base.layout.config_paths(),
            *family.recipes,
            *family.shared_recipes,
            workflow_path(self._settings.smoke.workflow),
            workflow_path(self._settings.sweep.workflow),
            changelog_path(self._settings, base.layout),
            workflow_path(self._settings.build.workflow) if self._settings.build else None,
            *more,
        ]
        contents = dict((await self._fetch(base.entries, filter(None, paths))).contents)
        files = Fetched(base.entries, contents)
        for path in base.layout.supporting_files(family, files):
            contents[path] = await self._blob(path, base.entries[path].sha)
        return files

    async def _fetch(self, entries: dict[str, Entry], paths: Iterable[str]) -> Fetched:
        contents = {p: await self._blob(p, entries[p].sha) for p in paths if p in entries}
        return Fetched(entries, contents)

    async def _blob(self, path: str, sha: str) -> bytes:
        if sha not in self._blobs:
            local = local_blob(self._checkout, path, sha)
            self._blobs[sha] = await self._git.blob(sha) if local is None else local
        return self._blobs[sha]
