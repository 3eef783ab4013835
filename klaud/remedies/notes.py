"""What a pull request says about the family's run-time patches and workarounds."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence

from klaud.errors import EditRefused
from klaud.messages import Message, say
from klaud.recipes.family import Setting
from klaud.records.bump import Bump
from klaud.records.lessons import KeptRepair
from klaud.records.notes import Note
from klaud.remedies.changes import describe, display_name, named, net_changes, same_value
from klaud.remedies.diagnosis import Recipes
from klaud.remedies.patches import Change, Install, Patch, Unread, runtime_changes
from klaud.remedies.situation import Situation
from klaud.remedies.upstream import Versions
from klaud.remedies.workarounds import outgrown, suggestions

MOST_NOTES = 10
TEMPORARY = re.compile(
    r"(?i)work.?around|temporar(y|ily)\b(?! (alloc|buffer|dir|file|memory|tensor))"
    r"|\b(until|once)\b.{0,60}\b(fix\w*|land\w*|merge\w*)\b"
)


async def with_notes(situation: Situation) -> Bump:
    """Store on the bump its notes, and which of the engine's files its recipes patch.

    The situation's files must include the family's `helper_paths`.
    """
    try:
        bump, recipes = situation.bump, situation.recipes
    except EditRefused:
        # The caller checks the edits next, and reports this.
        return situation.bump
    notes: list[Note] = []
    changes: list[Change] = []
    if versions := await Versions.of(situation.engine):
        changes = runtime_changes(recipes, versions.engine)
        notes += [note async for note in _on_changes(changes, versions)]
    notes += _limited(list(_maybe_needless(situation)))
    if situation.settings.repair.workarounds:
        notes += suggestions(recipes, bump.target)
    patched = {change.target: change.place for change in changes if isinstance(change, Patch)}
    return bump.but(notes=tuple(notes), patched=patched)


async def _on_changes(changes: Sequence[Change], versions: Versions) -> AsyncIterator[Note]:
    patches = [change for change in changes if isinstance(change, Patch)]
    for patch in patches[:MOST_NOTES]:
        change = await versions.change(patch.target)
        key = "notes.patch-check" if change.differs else "notes.patch"
        text = say(key, place=patch.place, file=patch.target, change=change.sentence)
        yield Note(text=text, link=versions.history_url(patch.target) if change.differs else None)
    for note in _more(patches):
        yield note
    installs = [change for change in changes if isinstance(change, Install)]
    for note in _limited([await _on_install(install, versions) for install in installs]):
        yield note
    unread = [change for change in changes if isinstance(change, Unread)]
    for note in _limited(
        [Note(text=say("notes.script", place=one.place, script=one.script)) for one in unread]
    ):
        yield note


async def _on_install(install: Install, versions: Versions) -> Note:
    required = await versions.requirement(install.package.name)
    change = _requirement_change(*required) if required else say("notes.requires-unknown")
    package = str(install.package)
    return Note(text=say("notes.install", place=install.place, package=package, change=change))


def _requirement_change(old: str | None, new: str | None) -> Message:
    if old == new:
        return say("notes.requires-neither" if new is None else "notes.requires-same")
    before, after = (
        say("notes.not-required") if one is None else one or say("notes.any-version")
        for one in (old, new)
    )
    return say("notes.requires-changed", old=before, new=after)


def _maybe_needless(situation: Situation) -> Iterator[Note]:
    """Yield one note for each setting that worked around a fault of an earlier image."""
    bump, recipes = situation.bump, situation.recipes
    found: dict[str, Note] = {}
    for one, setting in outgrown(recipes, bump.target):
        text = say("notes.outgrown", setting=_spelled(setting), versions=one.versions)
        found.setdefault(setting.name, Note(text=text, link=one.link))
    for kept in situation.lessons.kept:
        if kept.family == bump.family.name and (names := _still_made(kept, recipes)):
            changes, image = describe(kept.repair.edits), kept.repair.image
            text = say("notes.earlier-repair", changes=changes, image=image, pr=kept.pr or 0)
            found.setdefault(names[0], Note(text=text))
    for setting in recipes.settings:
        if setting.line and TEMPORARY.search(_comment_on(setting, recipes)):
            place = f"{setting.file}:{setting.line}"
            text = say("notes.commented", setting=_spelled(setting), place=place)
            found.setdefault(setting.name, Note(text=text))
    yield from found.values()


def _still_made(kept: KeptRepair, recipes: Recipes) -> list[str]:
    """Name the settings that still have the value which the repair gave them."""
    return [
        setting.name
        for change in net_changes(kept.repair.edits)
        if (now := change.after)
        for setting in named(recipes.settings, now.kind, now.name)
        if setting.role == now.role and same_value(setting.value, now.value)
    ]


def _comment_on(setting: Setting, recipes: Recipes) -> str:
    """Return the comment on a setting's line, with the comment lines right above it."""
    *above, own = recipes.files.read(setting.file).split("\n")[: setting.line]
    comment = [own.partition(" #")[2]]
    while above and above[-1].lstrip().startswith("#"):
        comment.insert(0, above.pop().strip(" \t\r#"))
    return " ".join(comment)


def _spelled(setting: Setting) -> str:
    return "=".join(filter(None, [display_name(setting), setting.value]))[:100]


def _limited(notes: Sequence[Note]) -> list[Note]:
    return [*notes[:MOST_NOTES], *_more(notes)]


def _more(found: Sequence[object]) -> list[Note]:
    count = len(found) - MOST_NOTES
    return [Note(text=say("notes.more", count=count))] if count > 0 else []
