"""The changelog entry that a full sweep needs."""

import re
from collections.abc import Mapping

from klaud.config.settings import Settings
from klaud.config.workflows import Changelog
from klaud.images.reference import Image
from klaud.known.engines import title_of
from klaud.messages import say
from klaud.recipes.edits import AppendEntry
from klaud.recipes.family import Family
from klaud.recipes.formats.yamltext import spelled
from klaud.recipes.groups import target_of
from klaud.recipes.layouts import Layout
from klaud.recipes.yamlread import is_yaml

LONGEST_DESCRIPTION = 120
BARE_FAMILY = re.compile(r"(?:^\s*|[-:,]\s+|\[\s*)\{family\}\s*(?:$|[],:])")
OWN_FILE = 'config-keys:\n  - {family}\ndescription:\n  - "{description}"\n'


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace each known `{name}`. Other braces stay, so a template may hold JSON."""
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), template)


def engine_name(family: Family) -> str:
    return title_of(family.engine)


def changelog_path(settings: Settings, layout: Layout) -> str | None:
    """Return the changelog's path. It holds `{pr}` if each pull request adds its own file."""
    changelog = _changelog(settings, layout)
    return layout.root + changelog.file if changelog else None


def is_changelog(file: str, settings: Settings, layout: Layout) -> bool:
    path = changelog_path(settings, layout)
    return bool(path and re.fullmatch(r"\d+".join(map(re.escape, path.split("{pr}"))), file))


def changelog_entry(
    family: Family, target: Image, url: str, settings: Settings, layout: Layout
) -> AppendEntry | None:
    """Return one entry. For a group, a line that differs between its members is repeated."""
    moves = [(one, target_of(one, family, target)) for one in family.members or [family]]
    if not (changelog := _changelog(settings, layout)):
        return None
    common = {"url": url, "pr": url.rpartition("/")[2]}
    each = [common | {"family": one.name, "description": _described(one, to)} for one, to in moves]
    lines = [
        filled
        for line in changelog.entry.split("\n")
        for filled in dict.fromkeys(_filled(line, values, changelog.file) for values in each)
    ]
    return AppendEntry(
        file=layout.root + fill(changelog.file, common),
        text="\n".join(lines),
        creates="{pr}" in changelog.file,
    )


def _changelog(settings: Settings, layout: Layout) -> Changelog | None:
    configured, folder = settings.changelog, layout.changelog_folder
    if configured and folder and configured.file == f"{folder}.yaml":
        # The single file is frozen once the folder of its name exists.
        return Changelog(file=f"{folder}/{{pr}}.yaml", entry=OWN_FILE)
    return configured


def _described(family: Family, target: Image) -> str:
    engine, old = engine_name(family), Image.parse(family.image).tag
    description = str(say("change.changelog", engine=engine, old=old, new=target.tag))
    if len(description) > LONGEST_DESCRIPTION:
        return str(say("change.changelog-short", engine=engine, new=target.tag))
    return description


def _filled(line: str, values: dict[str, str], file: str) -> str:
    """Fill in one line, quoting a family's name that YAML would read as something else."""
    if is_yaml(file) and BARE_FAMILY.search(line):
        values = values | {"family": spelled(values["family"])}
    return fill(line, values)
