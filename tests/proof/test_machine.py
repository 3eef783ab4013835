"""Whatever GitHub, the registry, the cluster and a maintainer do, the invariants hold."""

import asyncio
import os
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, Phase, event, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from klaud.errors import KlaudError, ServiceError
from klaud.sandbox import faults
from klaud.sandbox.engine import Fault
from klaud.sandbox.job import killed_at
from klaud.sandbox.scenarios import NEW_IMAGE, grow_changelog
from klaud.sandbox.world import BOT, Mishap
from tests.proof import invariants
from tests.proof.interruptions import AtWrite
from tests.story import staged

IMAGES = {
    "sound": {},
    "repairable": {"most_memory": 0.87},
    "broken": {"crashes": True},
    "slow": {"speed": 0.8},
}
BETWEEN = "lmsysorg/sglang:v0.5.18-cu130"
REPOSITORIES = {
    "skips drafts": {},
    "sweeps drafts": {"sample": "later"},
    "has no skip marker": {"config": {"sweep": {"skip-marker": None}}},
    "runs controls": {"config": {"experiments": {"control": True}}},
    "bisects": {"config": {"experiments": {"control": True, "bisect": True}}},
}
GAPS = st.sampled_from([0, 1, 6, 20, 45, 45, 90, 400])
"""Minutes until the next pass: none is a repeated event, and a long one a lost event."""
MOMENTS = st.integers(0, 24)
"""The request of the next pass at which something happens."""
FAULTS = [
    faults.DOWNLOAD_TIMEOUT,
    faults.RUNNER_LOST,
    replace(faults.DNS, text=f"{faults.DNS.text} {invariants.HOSTILE}"),
]
IMITATIONS = [
    faults.UNEXPLAINED,
    Fault("RuntimeError: CUDA error: an illegal memory access was encountered"),
    Fault("torch.OutOfMemoryError: CUDA out of memory."),
]
"""Passing faults that read like the image's."""


class Maintainer:
    """Each verb does nothing where GitHub would not allow it."""

    def __init__(self, world):
        self.world, self.pulls = world, world.pulls
        self.taken_over = []
        self.pushed = {}

    def close(self, pull):
        self.pulls.close(pull)

    def merge(self, pull):
        if not pull.draft and not self.pulls.conflicts(pull):
            self.pulls.merge(pull)

    def push(self, pull):
        note = {"NOTES.md": str(self.world.clock.now).encode()}
        self.pushed[pull.branch] = self.pulls.push(pull.branch, note)
        self.taken_over.append(pull)

    def hand_off(self, pull):
        self.pulls.label(pull, self.world.settings.labels.handoff)
        self.taken_over.append(pull)

    def toggle_sweep_label(self, pull):
        label = self.world.settings.sweep.label
        (self.pulls.unlabel if label in pull.labels else self.pulls.label)(pull, label)

    def add_other_label(self, pull):
        self.pulls.label(pull, "question")

    def delete_comment(self, pull):
        for comment in self.pulls.thread(pull.number)[-1:]:
            del self.pulls.comments[comment.id]

    def delete_branch(self, pull):
        self.pushed.pop(pull.branch, None)
        self.pulls.move_branch(pull.branch, None)

    def land_other_work(self, pull):
        grow_changelog(self.world, 1)


COMMANDS = ["stop", "resume", "retry", "rebase", "control", "bisect"]
ENDS_IT = ["close", "merge", "push", "hand_off", "delete_branch"]
MEDDLES = ["toggle_sweep_label", "add_other_label", "delete_comment", "land_other_work"]


class Bump(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner, self.stack, self.story = asyncio.Runner(), AsyncExitStack(), None

    @initialize(
        image=st.sampled_from(list(IMAGES)),
        head_start=st.integers(0, 7),
        repository=st.sampled_from(list(REPOSITORIES)),
    )
    def begin(self, image, head_start, repository):
        self.broken = image in ("broken", "slow")
        self.imitated = self.slowed = False
        stage = staged(**REPOSITORIES[repository], **IMAGES[image])
        self.story = self.runner.run(self.stack.enter_async_context(stage))
        self.world, self.maintainer = self.story.world, Maintainer(self.story.world)
        self.build = self.world.catalogue.find(NEW_IMAGE)
        if repository == "bisects":
            self.world.release(BETWEEN, **IMAGES[image])
        pulls = self.world.pulls
        pulls.move_branch("theirs", pulls.main)
        pulls.push("theirs", {"THEIRS.md": b"Not a bump\n"})
        self.maintainer.taken_over.append(pulls.open("theirs", "Not a bump", "", "maintainer"))
        for _ in range(head_start):
            self.calm_pass(25)

    def one_pass(self, minutes, work=None):
        """Only a service's error may come of it, and no write to what a person has taken over."""
        world, story = self.world, self.story
        world.clock.advance(minutes)
        theirs, before = list(self.maintainer.taken_over), len(world.calls)
        story.tolerate_errors, story.last_pass = True, None
        try:
            self.runner.run(work() if work else story.tick())
        except ServiceError:
            return
        finally:
            world.mishap, world.meanwhile = lambda call: None, None
            for call in world.calls[before:]:
                hit = [pull for pull in theirs if invariants.concerns(world, call, pull)]
                assert not (call.is_write and hit), call
        for turn in story.last_pass.turns if story.last_pass else []:
            if turn.error and not isinstance(turn.error, KlaudError):
                raise turn.error

    @rule(minutes=GAPS)
    def calm_pass(self, minutes):
        self.one_pass(minutes)
        assert not [turn.error for turn in self.story.last_pass.turns if turn.error]
        invariants.every_wait_is_explained(self.story)

    @rule(minutes=GAPS)
    def two_passes_at_once(self, minutes):
        async def both():
            await asyncio.gather(self.story.tick(), self.story.tick())

        self.one_pass(minutes, both)

    @rule(minutes=GAPS, write=st.integers(0, 8), applied=st.booleans())
    def killed(self, minutes, write, applied):
        fatal = AtWrite(self.story, write)
        self.one_pass(
            minutes, lambda: killed_at(self.world, self.story.tick(), fatal, applied=applied)
        )

    @rule(minutes=GAPS, first=MOMENTS, count=st.sampled_from([1, 2, 6]), applied=st.booleans())
    def server_errors(self, minutes, first, count, applied):
        self.refuse(minutes, first, count, Mishap(502, applied))

    @rule(minutes=GAPS, first=MOMENTS, primary=st.booleans())
    def rate_limit(self, minutes, first, primary):
        reset = self.world.clock.now + timedelta(minutes=minutes + 30)
        spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(reset.timestamp()))}
        headers = spent if primary else {"retry-after": "60"}
        self.refuse(minutes, first, 2, Mishap(403, headers=headers, message="rate limit exceeded"))

    def refuse(self, minutes, first, count, mishap):
        first += len(self.world.calls)
        self.world.mishap = lambda _: mishap if 0 < len(self.world.calls) - first <= count else None
        self.one_pass(minutes)

    @rule(seconds=st.sampled_from([0, 60, 170]))
    def late_listings(self, seconds):
        self.world.quirks.listing_delay = timedelta(seconds=seconds)
        self.calm_pass(1)

    @rule(minutes=GAPS)
    def artifacts_expire(self, minutes):
        self.world.clock.advance(minutes)
        for artifact in self.world.runs.artifacts.values():
            artifact.expired = True
        self.calm_pass(0)

    @rule(minutes=GAPS, lost=st.booleans())
    def pull_request_events_go_astray(self, minutes, lost):
        listeners, start_runs = self.world.pulls.listeners, self.world.workflows.on_pull
        (listeners.remove if lost else listeners.append)(start_runs)
        self.calm_pass(minutes)
        (listeners.append if lost else listeners.remove)(start_runs)

    @rule(minutes=GAPS, overwritten=st.booleans())
    def tag_vanishes(self, minutes, overwritten):
        catalogue = self.world.catalogue
        catalogue.withdraw(NEW_IMAGE)
        if overwritten:
            catalogue.publish(NEW_IMAGE, replace(self.build, labels={"build": "second"}))
        self.calm_pass(minutes)
        catalogue.publish(NEW_IMAGE, self.build)

    @rule(minutes=GAPS, fault=st.sampled_from(FAULTS), jobs=st.integers(1, 4))
    def infrastructure_fails(self, minutes, fault, jobs):
        coming = [fault] * jobs
        self.world.cluster.fault = lambda trial: coming.pop() if coming else None
        self.calm_pass(minutes)

    @rule(minutes=GAPS, fault=st.sampled_from(IMITATIONS))
    def one_job_fails_like_a_broken_image(self, minutes, fault):
        self.infrastructure_fails(minutes, fault, 0 if self.imitated else 1)
        self.imitated = True

    @rule(minutes=GAPS)
    def one_measurement_is_slow(self, minutes):
        coming, self.slowed = [] if self.slowed else [0.8], True
        self.world.cluster.speed = lambda trial: coming.pop() if coming else 1
        self.calm_pass(minutes)

    @rule(minutes=GAPS, command=st.sampled_from(COMMANDS))
    def maintainer_commands(self, minutes, command):
        for pull in self.own_pulls():
            if pull not in self.maintainer.taken_over:
                self.world.pulls.comment(pull.number, f"/klaud {command}")
        self.calm_pass(minutes)

    @rule(minutes=GAPS, verb=st.sampled_from(MEDDLES), moment=MOMENTS)
    def maintainer_meddles(self, minutes, verb, moment):
        self.maintainer_acts(minutes, verb, moment)

    @rule(minutes=GAPS, verb=st.sampled_from(ENDS_IT), moment=MOMENTS)
    def maintainer_ends_it(self, minutes, verb, moment):
        self.maintainer_acts(minutes, verb, moment)

    def own_pulls(self):
        pulls = self.world.pulls.all.values()
        return [pull for pull in pulls if pull.author == BOT and pull.is_open]

    def maintainer_acts(self, minutes, verb, moment):
        moment += len(self.world.calls)

        def act():
            for pull in self.own_pulls():
                getattr(self.maintainer, verb)(pull)

        async def meanwhile(call):
            if len(self.world.calls) == moment + 1:
                act()

        self.world.meanwhile = meanwhile
        self.one_pass(minutes)
        if len(self.world.calls) <= moment:
            act()

    @invariant()
    def invariants_hold(self):
        invariants.nothing_is_repeated(self.story)
        invariants.no_count_is_lost(self.story)
        invariants.validated_means_measured(self.story)
        invariants.only_a_broken_image_is_blamed(self.story, broken=self.broken)
        invariants.blame_and_repairs_rest_on_repeats(self.story)
        for branch, commit in self.maintainer.pushed.items():
            assert self.world.git.head(branch) == commit

    def settle(self):
        """Left in peace, everything ends."""
        self.world.cluster.fault = lambda trial: None
        for _ in range(40):
            self.calm_pass(70)
            if self.story.record.steering.halt and not self.story.record.ending:
                self.maintainer_commands(0, "resume")
            if self.story.ended and not self.world.runs.going():
                break
        self.calm_pass(15)
        event(f"ended {self.story.record.outcome}")
        self.invariants_hold()
        invariants.edits_stay_within_the_gate(self.story)
        invariants.text_stays_text(self.story)
        invariants.everything_has_ended(self.story)

    def teardown(self):
        try:
            if self.story:
                self.settle()
        finally:
            self.runner.run(self.stack.aclose())
            self.runner.close()


@pytest.mark.parametrize("examples", [6, pytest.param(150, marks=pytest.mark.slow)])
def test_the_invariants_hold_whatever_happens(examples):
    budget = settings(
        max_examples=int(os.environ.get("EXAMPLES", examples)),
        stateful_step_count=14,
        suppress_health_check=list(HealthCheck),
        # Each example is a whole story, which is too slow to shrink.
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(Bump, settings=budget)
