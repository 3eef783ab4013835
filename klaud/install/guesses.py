"""The sections of a first config, for a repository that has no preset, and what to say of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from klaud.config.benchmarks import Benchmarks
from klaud.config.load import CONFIG_PATH
from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.install.discovery import Discovery, covering, discover
from klaud.install.findings import some
from klaud.install.survey import survey
from klaud.install.wiring import wiring
from klaud.install.workflows import check_workflows
from klaud.messages import Message, say
from klaud.recipes.files import Files
from klaud.recipes.layouts import skipped_note
from klaud.recipes.layouts.generic import Generic

# Past this many files for each image and tag, one pull request for each would flood a repository.
MANY_FILES = 3


@dataclass(frozen=True)
class Guesses:
    sections: dict[str, dict[str, Any]]
    notes: list[Message]


def guess(files: Files) -> Guesses:
    found = discover(files)
    if not found.pins:
        floating = f" {found.floating} use a tag such as `latest`: give them a version."
        raise InputError(
            f"No file here pins a container image to a version.{floating * bool(found.floating)} "
            "Run `klaud init` at the root of your benchmark repository, or first write "
            f"{CONFIG_PATH} as docs/layouts.md shows."
        )
    table = _table(files, found)
    by_image = covering(found.pins, files) | {"images": sorted(found.images)}
    sections = {"benchmarks": table or {key: value for key, value in by_image.items() if value}}
    images = [pin.image for pins in found.pins.values() for pin in pins]
    if not any(image.digest for image in images):
        sections["images"] = {"pin": "tag"}
    versions = {(image.repository, image.tag) for image in images}
    if not table and len(found.pins) > MANY_FILES * len(versions):
        sections["groups"] = {"same-move": True}
    sections |= wiring(files, found.pins)
    return Guesses(sections, [*_found(found, table, files), *_guessed(sections, files)])


def _table(files: Files, found: Discovery) -> dict[str, Any] | None:
    """Return the surveyed paths, if every family reads well and they reach most of the pins."""
    if not (section := survey(files, found.pins)):
        return None
    try:
        layout = Generic.detect(Benchmarks.model_validate(section), files)
        families = layout.families(files).values()
    except InputError:
        return None
    if any(family.problem for family in families) or any(layout.unmatched(files)):
        return None
    reached = sum(len(layout.pin_edits(f, files, Image("x", "1"))) for f in families)
    return section if 3 * reached >= 2 * found.images.total() else None


def _found(found: Discovery, table: dict[str, Any] | None, files: Files) -> Iterator[Message]:
    for image, count in found.images.most_common():
        yield say("recipes.init-image", image=image, count=count)
    if table:
        read = {path for glob in table["files"] for path in files.glob(glob)}
        if outside := [path for path in found.pins if path not in read]:
            yield say("recipes.init-outside", files=some(outside))
    if found.side_images:
        yield say("recipes.init-side-images", images=some(found.side_images))
    if found.floating:
        yield say("recipes.init-floating", count=found.floating)
    if found.skipped:
        yield skipped_note(found.skipped)


def _guessed(sections: dict[str, dict[str, Any]], files: Files) -> Iterator[Message]:
    if "groups" in sections:
        yield say("recipes.init-groups")
    for key in ("build", "smoke", "sweep"):
        if workflow := sections.get(key, {}).get("workflow"):
            yield say(f"recipes.init-{key}", file=workflow)
    if sections["smoke"].get("enabled") is False:
        yield say("recipes.init-no-smoke")
    if sections["sweep"]["trigger"] == "checks":
        yield say("recipes.init-checks" if check_workflows(files) else "recipes.init-no-checks")
