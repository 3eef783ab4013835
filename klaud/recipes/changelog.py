"""The changelog entry that a full sweep needs."""

import re
from collections.abc import Mapping

from klaud.config.settings import Settings
from klaud.images.reference import Image
from klaud.known.engines import title_of
from klaud.messages import say
from klaud.recipes.edits import AppendEntry
from klaud.recipes.family import Family
from klaud.recipes.layouts import Layout

LONGEST_DESCRIPTION = 120


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replaces each known `{name}`. Other braces stay, so a template may hold JSON."""
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), template)


def engine_name(family: Family) -> str:
    return title_of(family.engine)


def changelog_path(settings: Settings, layout: Layout) -> str | None:
    return layout.root + settings.changelog.file if settings.changelog else None


def changelog_entry(
    family: Family, target: Image, url: str, settings: Settings, layout: Layout
) -> AppendEntry | None:
    if not settings.changelog:
        return None
    engine, old = engine_name(family), Image.parse(family.image).tag
    description = str(say("change.changelog", engine=engine, old=old, new=target.tag))
    if len(description) > LONGEST_DESCRIPTION:
        description = str(say("change.changelog-short", engine=engine, new=target.tag))
    values = {"family": family.name, "description": description, "url": url}
    return AppendEntry(
        file=layout.root + settings.changelog.file, text=fill(settings.changelog.entry, values)
    )
