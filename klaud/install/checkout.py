"""The checks that need only the checkout: families, and workflow files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import filter as matching
from fnmatch import fnmatchcase

from klaud.config.settings import Settings
from klaud.config.workflows import Dispatched
from klaud.errors import InputError
from klaud.install import workflows
from klaud.install.declared import Declared
from klaud.install.findings import Finding, fail, ok, some, warn
from klaud.messages import say
from klaud.recipes.family import Family
from klaud.recipes.files import Files
from klaud.recipes.workflows import workflow_path


def check_families(settings: Settings, families: dict[str, Family]) -> Iterator[Finding]:
    if not families:
        yield fail("config", say("doctor.no-families"))
        return
    yield ok("config", say("doctor.families", count=len(families)))
    for family in families.values():
        if family.problem and not settings.rules_for(family.name).ignore:
            where = {"family": family.name, "file": family.file}
            yield warn("config", say("doctor.odd-family", why=family.problem, **where))
    if unused := [glob for glob in settings.families if not matching(families, glob)]:
        yield warn("config", say("doctor.unused-rules", globs=some(unused)))


def check_benchmark_workflows(settings: Settings, files: Files) -> Iterator[Finding]:
    """Checks that klaud can start each workflow that the config names."""
    if not settings.smoke.enabled:
        yield ok("smoke", say("doctor.no-smoke"))
    for key, how in workflows.benchmark_workflows(settings).items():
        path = workflow_path(how.workflow)
        if not files.exists(path):
            yield fail(key, say("doctor.no-workflow", path=path, section=key))
            continue
        try:
            workflow = Declared.read(files, path)
        except InputError as error:
            yield fail(key, say("doctor.unreadable", error=str(error)))
            continue
        if key != "sweep" or settings.sweep.trigger == "dispatch":
            yield from _check_dispatch(key, how, workflow)
            if settings.build and key != "build" and not _sends("built", how, workflow):
                yield warn(key, say("doctor.built-unsent", file=workflow.file, section=key))
        elif workflow.starts_on_label:
            label = settings.sweep.label
            yield ok(key, say("doctor.labelled", file=workflow.file, label=label))
        else:
            yield fail(key, say("doctor.not-labelled", file=workflow.file))
    if settings.sweep.trigger == "checks":
        if found := workflows.check_workflows(files):
            yield ok("sweep", say("doctor.checks", files=some(one.file for one in found)))
        else:
            yield warn("sweep", say("doctor.no-check-workflow"))


def _sends(placeholder: str, how: Dispatched, workflow: Declared) -> bool:
    """Whether an input that the workflow declares carries the placeholder."""
    return any(f"{{{placeholder}}}" in how.inputs.get(name, "") for name in workflow.inputs)


def _check_dispatch(key: str, how: Dispatched, workflow: Declared) -> Iterator[Finding]:
    where = {"file": workflow.file, "section": key}
    if "workflow_dispatch" not in workflow.triggers:
        yield fail(key, say("doctor.no-dispatch", **where))
        return
    sent = {name: value for name, value in how.inputs.items() if name in workflow.inputs}
    faults = []
    if missing := [name for name in workflow.required_inputs if name not in sent]:
        faults.append(say("doctor.inputs-missing", inputs=some(missing), **where))
    if how.ref == "default" and not any(
        _sends(one, how, workflow) for one in ("sha", "branch", "pr")
    ):
        faults.append(say("doctor.no-commit", **where))
    carriers = [name for name, value in sent.items() if "{token}" in value]
    if not any(map(workflow.shows, carriers)):
        faults.append(say("doctor.no-run-name", input=next(iter(carriers), "name"), **where))
    yield from (fail(key, fault) for fault in faults)
    if not faults:
        yield ok(key, say("doctor.dispatched", inputs=some(sent), **where))
    if unsent := [name for name in how.inputs if name not in sent]:
        yield ok(key, say("doctor.inputs-unsent", inputs=some(unsent), **where))


def check_own_workflows(settings: Settings, files: Files) -> Iterator[Finding]:
    """Checks klaud's own workflows. Users may edit them, so only what hinders klaud is a fault."""
    if not files.exists(workflows.MAIN):
        yield warn("workflow", say("doctor.no-own", path=workflows.MAIN))
    for path in filter(files.exists, workflows.templates()):
        try:
            found = list(_check_own(settings, files, path))
        except InputError as error:
            found = [fail("workflow", say("doctor.unreadable", error=str(error)))]
        yield from found or [ok("workflow", say("doctor.own", path=path))]


def _check_own(settings: Settings, files: Files, path: str) -> Iterator[Finding]:
    text, workflow = files.read(path), Declared.read(files, path)
    if re.search(rf"uses:\s*['\"]?{workflows.UNPUBLISHED}", text):
        yield fail("workflow", say("doctor.unpublished", path=path))
    labels = workflows.waking_labels(settings)
    unheard = [label for label in labels if workflows.in_expression(label) not in text]
    if unheard and "github.event.label.name" in text:
        yield warn("workflow", say("doctor.deaf-to-labels", path=path, labels=some(unheard)))
    if path != workflows.MAIN:
        return
    names = workflows.sweep_names(settings, files)
    if files.exists(workflows.WAKE) and not workflow.starts_on_label:
        names.append(Declared.read(files, workflows.WAKE).name)
    elif not workflow.starts_on_label:
        yield warn("workflow", say("doctor.no-wake", path=workflows.WAKE))
    unfollowed = [
        workflows.as_pattern(name)
        for name in names
        if not any(
            p == workflows.as_pattern(name) or fnmatchcase(name, p) for p in workflow.follows
        )
    ]
    if unfollowed:
        yield warn("workflow", say("doctor.deaf", path=path, names=some(unfollowed)))


def check_blocked_event(files: Files, private: bool) -> Iterator[Finding]:
    """Finds klaud's earlier workflow, whose event GitHub blocks in public repositories."""
    with suppress(InputError):
        if "pull_request_target" in Declared.read(files, workflows.MAIN).triggers:
            yield (warn if private else fail)("workflow", say("doctor.old", path=workflows.MAIN))
