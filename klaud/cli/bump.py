"""`klaud bump`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from klaud.cli.families import no_family, open_checkout
from klaud.cli.options import Json, Repo
from klaud.cli.output import print_line
from klaud.errors import InputError, KlaudError

if TYPE_CHECKING:
    from klaud.config.settings import Settings
    from klaud.engines.preflight import Result
    from klaud.images.reference import Image
    from klaud.recipes.family import Family
    from klaud.recipes.files import Checkout
    from klaud.recipes.layouts import Layout


def bump(
    family: Annotated[str, typer.Argument(metavar="FAMILY", help="As `klaud plan` names it.")],
    to: Annotated[str, typer.Option(metavar="IMAGE", help="The new image, with its tag.")],
    repo: Repo = Path(),
    no_preflight: Annotated[
        bool, typer.Option("--no-preflight", help="Change image fields only, with no network.")
    ] = False,
    group: Annotated[
        bool, typer.Option("--group", help="Also move the families that share its pull request.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Make one bump's edits in the working tree, the changelog aside.

    Preflight also renames the flags that the new engine would refuse, and moves companion pins.
    """
    from klaud.images.reference import Image
    from klaud.messages import say
    from klaud.planning.planner import caveats
    from klaud.recipes.editcheck import check_edits
    from klaud.recipes.groups import Links, grouped, target_of

    image = Image.parse(to)
    settings, files, layout = open_checkout(repo)
    known = layout.families(files)
    if not (chosen := known.get(family)):
        raise no_family(family, list(known))
    if chosen.problem:
        raise InputError(f"{chosen.file}: {family}: {chosen.problem}")
    if chosen.ignored:
        raise InputError(f"{family}: {say('plan.ignored-by-comment', file=chosen.file)}")
    current = chosen.image
    # Families that take their image from one anchor or variable cannot move apart.
    if group or chosen.shared_values:
        related = Links(known.values(), same_move=group and settings.groups.same_move).related(
            chosen
        )
        others = [
            one
            for one in related
            if not (one.problem or one.ignored or settings.rules_for(one.name).ignore)
        ]
        moving = grouped([chosen, *others], known.values()) if others else chosen
        chosen, image = moving, target_of(moving, chosen, image)
    edits = layout.image_edits(chosen, files, image)
    # An edit that will be refused should not wait for downloads first.
    changes = check_edits(edits, chosen, files, layout, settings).changes
    findings = None
    if not no_preflight:
        result = _preflight(chosen, files, layout, settings, image)
        findings = result.findings
        changes = check_edits([*edits, *result.edits], chosen, files, layout, settings).changes
    files.write(changes)
    notes = [
        *(say("plan.shared-pin", file=file) for file in layout.shared_pins(chosen, files)),
        *caveats(chosen),
        *(findings.summary if findings else []),
    ]
    if as_json:
        from klaud.cli.tool_models import BumpOutput

        made = {"family": family, "current": current, "target": to, "files": sorted(changes)}
        BumpOutput.model_validate(
            made | {"families": chosen.names, "notes": notes, "preflight": findings}
        ).show()
        return
    print_line(f"{family}: {current} -> {to}" if changes else f"{family} is already at {to}.")
    for name in chosen.names:
        if name != family:
            print_line(f"  with {name}")
    for line in [*(f"  changed {path}" for path in sorted(changes)), *notes]:
        print_line(line)


def _preflight(
    family: "Family", files: "Checkout", layout: "Layout", settings: "Settings", image: "Image"
) -> "Result":
    import asyncio

    from klaud.cli.runtime import client_session, until_stopped
    from klaud.engines.library import Library
    from klaud.engines.preflight import preflight
    from klaud.images.registry import Registry

    async def work() -> "Result":
        async with client_session() as session:
            registry = Registry(session, settings.images.mirrors, asyncio.sleep)
            library = Library(settings.preflight, registry)
            return await preflight(family, files, layout, settings, image, library)

    if (result := until_stopped(work())) is None:
        raise KlaudError("No file was changed.")
    return result
