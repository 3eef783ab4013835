"""The fleet is as unkind as it claims to be."""

import random
from statistics import quantiles

import pytest

from klaud.sandbox.fleet import faults, noise
from klaud.sandbox.fleet.repository import LINES
from klaud.sandbox.numbers import Numbers
from tests.triage.jobs import step, triage


@pytest.mark.parametrize(
    ("metric", "median", "tail"), [("output", 1.1, 9.3), ("tpot", 1.0, 9.7), ("ttft", 3.5, 53)]
)
def test_two_runs_differ_about_as_much_as_real_ones_did(metric, median, tail):
    chance, true = random.Random(1), Numbers(1, 1, 1, 1, 1, 1)

    def measure():
        return getattr(noise.noisy(true.scaled(noise.day_factor(chance)), chance), metric)

    cuts = quantiles([100 * abs(measure() / measure() - 1) for _ in range(10_000)], n=20)

    assert cuts[9] == pytest.approx(median, abs=0.35)
    assert cuts[18] == pytest.approx(tail, rel=0.15)


def test_unfamiliar_faults_are_never_read_as_infrastructure_or_with_confidence():
    chance = random.Random(1)

    failures = [triage(step(faults.unfamiliar(chance).text)) for _ in range(60)]

    assert {(one.verdict == "infra", one.confidence) for one in failures} == {(False, "tentative")}


def test_some_passing_faults_read_as_code_and_some_broken_images_do_not():
    assert "code" in {triage(step(fault.text)).verdict for fault in faults.LIKE_CODE}
    assert "infra" in {triage(step(line.crash)).verdict for line in LINES}
