"""Rehearses bumps on a copy of a real repository, and says what was made up for it."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from klaud.bot.loop import Pass, watch
from klaud.config.load import CONFIG_PATH, load_settings
from klaud.config.settings import Settings
from klaud.config.workflows import Dispatched, Sweep
from klaud.errors import KlaudError
from klaud.images.reference import Image
from klaud.install import checkout
from klaud.install.findings import Finding
from klaud.recipes.files import Checkout
from klaud.recipes.layouts import layout_for
from klaud.recipes.workflows import workflow_path
from klaud.records.bump import Bump
from klaud.records.ledger import Summary
from klaud.records.stages import AWAITS_MAINTAINER
from klaud.sandbox import numbers
from klaud.sandbox.benchmarks import Trial
from klaud.sandbox.demo import JOB_LIMIT, MOST_JOBS
from klaud.sandbox.gitstore import CommitFiles
from klaud.sandbox.job import fresh_job
from klaud.sandbox.repositories import files_in
from klaud.sandbox.world import World

# These name real services, or would only make a rehearsal wait.
LEFT_OUT = ("capacity", "schedule", "limits", "images.mirrors", "repair.model")


@dataclass(frozen=True)
class Copy:
    """A repository as the sandbox will serve it."""

    files: dict[str, bytes]
    families: list[str]
    stand_ins: list[str]
    """The paths of the files that were made up."""
    faults: list[Finding]
    """What `klaud doctor` would refuse in the real checkout."""

    @classmethod
    def of(cls, repo: Path) -> "Copy":
        settings, real = load_settings(repo), Checkout(repo)
        layout, files = layout_for(settings, real), files_in(repo)
        families = layout.families(real)
        is_first = settings.preset == "inferencex" and not layout.root
        made_up = {
            path: _workflow(how, ready_starts_it=is_first)
            for how in _dispatched(settings)
            if (path := workflow_path(how.workflow)) not in files
        }
        # The sandbox's numbers are made up, so a real baseline would show a regression.
        for family in families.values():
            if (path := settings.baseline.path_for(family.name)) in files:
                rows = json.loads(made_up.get(path, b"[]"))
                made_up[path] = json.dumps(rows + numbers.published_rows(family, settings)).encode()
        findings = [
            *checkout.check_families(settings, families),
            *checkout.check_benchmark_workflows(settings, real),
            *checkout.check_own_workflows(settings, real),
        ]
        config = {CONFIG_PATH: _offline(files[CONFIG_PATH])}
        faults = [finding for finding in findings if finding.status == "fail"]
        return cls(files | made_up | config, list(families), sorted(made_up), faults)


def _dispatched(settings: Settings) -> list[Dispatched]:
    smoke = settings.smoke if settings.smoke.enabled else None
    sweep = settings.sweep if settings.sweep.trigger != "checks" else None
    return [how for how in (settings.build, smoke, sweep) if how]


def _workflow(how: Dispatched, *, ready_starts_it: bool) -> bytes:
    events: dict[str, Any] = {"workflow_dispatch": {"inputs": {name: {} for name in how.inputs}}}
    if isinstance(how, Sweep):
        ready = ["ready_for_review"] if ready_starts_it else []
        events["pull_request"] = {"types": [*ready, "synchronize", "labeled", "unlabeled"]}
    return yaml.safe_dump({"name": how.workflow, "on": events}).encode()


def _offline(config: bytes) -> bytes:
    document = yaml.safe_load(config)
    for path in LEFT_OUT:
        section, _, key = path.rpartition(".")
        (document.get(section) or {} if section else document).pop(key, None)
    return yaml.safe_dump(document, sort_keys=False).encode()


def config_for(targets: Mapping[str, str], others: Iterable[str] = ()) -> dict[str, Any]:
    """Settings that bump these families all at once, each to its image, and not the others."""
    rules: dict[str, Any] = {name: {"ignore": True} for name in others}
    rules |= {name: {"target": image, "ignore": False} for name, image in targets.items()}
    return {"families": rules, "limits": {"open": len(targets)}}


def doubt_unmoved_pins(world: World) -> None:
    """Where a pin that klaud did not move may decide the image, state no engine version.

    Only a real run can show which image such a launcher or recipe starts.
    """
    known: dict[tuple[str, str], bool] = {}

    def states_version(trial: Trial) -> bool:
        key, image = (trial.commit, trial.family.name), Image.find(trial.family.image)
        if image and key not in known:
            layout, files = world.workflows.layout(key[0]), CommitFiles(world.git, key[0])
            known[key] = not layout.unmoved_pins(world.families[key[1]], files, image)
        return known.get(key, False)

    world.cluster.states_version = states_version


@dataclass(frozen=True)
class Ending:
    """How one family's rehearsal ended."""

    family: str
    target: str
    ending: str
    """The bump's outcome, or else `not-opened`, `error` or `unfinished`."""
    reason: str
    record: Bump | None = None

    @property
    def is_settled(self) -> bool:
        return self.ending not in ("not-opened", "unfinished")


async def play_all(
    world: World, targets: Mapping[str, str], progress: Callable[[str], None]
) -> list[Ending]:
    """Run the bot until each family's first bump has ended, or it will open none."""
    endings: dict[str, Ending] = {}
    for _ in range(MOST_JOBS):
        async with fresh_job(world) as services, aclosing(watch(services, JOB_LIMIT)) as passes:
            async for result in passes:
                if result.problems:
                    raise KlaudError(result.problems[0])
                settled = {name: one for name, one in endings.items() if one.is_settled}
                endings = _endings(result, targets) | settled
                progress(f"{len(settled)} of {len(targets)} families have ended.")
                if all(one.ending != "unfinished" for one in endings.values()):
                    return [endings[name] for name in targets]
        world.clock.advance(20)
    return [endings[name] for name in targets]


def _endings(result: Pass, targets: Mapping[str, str]) -> dict[str, Ending]:
    endings = {
        name: Ending(name, target, "not-opened", str(result.skipped.get(name, "")))
        for name, target in targets.items()
    }
    for turn in result.turns:
        record = turn.record
        is_over = turn.archived or record.outcome in AWAITS_MAINTAINER
        ending = "error" if turn.error else str(record.outcome) if is_over else "unfinished"
        reason = str(turn.error or Summary.of(record).reason or "")
        for name in record.family.names:
            endings[name] = Ending(name, record.target, ending, reason, record)
    return endings
