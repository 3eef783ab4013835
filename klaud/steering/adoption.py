"""Whether someone's pull request is an image bump that klaud can test."""

from collections.abc import Iterable, Mapping

from klaud.images.reference import Image, same_image
from klaud.messages import Message, say
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.layouts import Layout
from klaud.recipes.yamlread import at, load_all
from klaud.records.bump import Bump


def bumped_family(
    before: Mapping[str, Family], after: Mapping[str, Family], triage_label: str
) -> Family | Message:
    """The one family whose image the pull request changes, or why there is no such family."""
    bumped = [new for name, new in after.items() if before.get(name, new).image != new.image]
    if len(bumped) != 1:
        return say("steer.not-one-bump", count=len(bumped), label=triage_label)
    [new] = bumped
    if new.problem:
        return say("plan.unreadable", file=new.file, problem=new.problem)
    return new if Image.find(new.image) else say("steer.not-an-image", image=new.image)


def busy(family: str, live: Iterable[Bump]) -> Message:
    """The reply when klaud already has a bump of this family."""
    other = next((bump for bump in live if family in bump.family.names), None)
    if other and other.pr:
        reason = say("steer.busy", family=family, pr=other.pr)
    else:
        reason = say("steer.selected", family=family, image=other.target if other else "?")
    return say("steer.both", first=reason, second=say("steer.how-to-ask"))


def left_behind(family: Family, target: Image, files: Files, layout: Layout) -> str | None:
    """A file that has the old image in a place where klaud's own bump would write the new."""
    whole = family.but(recipes=(*family.recipes, *family.shared_recipes))
    for edit in layout.image_edits(whole, files, target):
        if edit.pattern:
            return edit.file
        written = edit.replaces or str(at(load_all(files.read(edit.file), edit.file), edit.path))
        if same_image(written, family.image) and not same_image(written, str(target)):
            return edit.file
    return None
