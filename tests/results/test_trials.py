"""Verdicts that know noise: the whole sweep, repeats, controls and probes."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klaud.recipes.family import Family
from klaud.results import summary, trials
from klaud.results.baseline import freeze
from klaud.results.comparison import Comparison
from klaud.results.expected import Expected
from klaud.results.inferencex import InferenceX
from klaud.results.matching import compare
from tests.results.rows import NEW, OLD, compared, old, point, read, row, said, score, settings_for

POINTS = tuple(point(conc) for conc in range(1, 11))
FAMILY = Family(name="wren", file="bench.yml", image=OLD, engine="vllm", points=POINTS)
SETTINGS, FORM = settings_for(), InferenceX()
NOW = datetime(2026, 10, 1, tzinfo=UTC)


def run(changes, *, full=False, date="2026-09-21", config=SETTINGS, smoke=None):
    """`changes` gives each concurrency's total throughput, in percent above the baseline's."""
    points = [point(conc) for conc in changes]
    before = [old(conc, date=date) for conc in changes if date]
    after = [row(conc, tput_per_gpu=200 + 2 * change) for conc, change in changes.items()]
    baseline = freeze(points, OLD, read(FORM, before), FORM)
    expected = Expected(points, points, NEW, full=full, now=NOW)
    return compare(expected, read(FORM, after), baseline, FORM, config, smoke)


def sweep(*changes, **options):
    return run(dict(enumerate(changes, 1)), full=True, **options)


def at(points):
    return [one.concurrency for one in points]


def repeated(result, conc, *changes):
    for change in changes:
        result = trials.with_repeat(result, run({conc: change}), SETTINGS)
    return result


def controlled(result, change, config=SETTINGS):
    points = trials.control_points(result, FAMILY, config)
    return trials.with_control(result, run(dict.fromkeys(at(points), change)), config)


@pytest.mark.parametrize(
    ("changes", "config", "overall", "suspects"),
    [
        ([-9.5] * 10, "", True, []),
        ([-4.9] * 10, "", False, []),
        ([-30, -8, -6, 0, 1], "", False, [1, 2, 3]),
        ([-30, -8, -6, -6, -6, 0, 1], "", True, []),
        ([-30, -30, 0, 0, 1], "", False, [1, 2]),
        ([-8, -7, 0], "", False, [1, 2]),
        ([-8, 0], "", False, []),
        ([-8], "", False, []),
        ([-9.5] * 5, "regression: {throughput: {fail: 30}}", False, []),
        ([-50] * 5, "regression: {throughput: {fail: null}}", False, []),
        ([-3] * 5, "regression: {metrics: {total: {overall: 2}}}", True, []),
        ([-9.5] * 5, "regression: {throughput: {overall: null}}", False, []),
    ],
)
def test_the_sweep_is_judged_as_a_whole_first(changes, config, overall, suspects):
    result = sweep(*changes, config=settings_for(config))

    assert (result.overall_regressed, at(trials.suspects(result, FAMILY))) == (overall, suspects)
    assert result.confirmed == overall


def test_a_small_sweep_regresses_as_a_whole_once_its_loss_has_repeated():
    result = trials.with_repeat(sweep(-8, -7, 0), run({1: -7, 2: -8}), SETTINGS)

    assert (result.overall_regressed, result.needs_confirming) == (True, False)


@pytest.mark.parametrize(
    ("changes", "points"),
    [([-12, -12], [1, 2]), ([-12, -9, -12, -11], [1, 2, 3]), ([-12, 0], []), ([-12, 0, 0], [])],
)
def test_points_that_are_slow_together_call_for_a_control_before_a_repeat(changes, points):
    result = sweep(*changes)

    assert trials.cluster_may_be_slower(result, SETTINGS) == bool(points)
    if points:
        assert at(trials.control_points(result, FAMILY, SETTINGS)) == points
        assert not controlled(result, -12).needs_confirming
        assert not trials.cluster_may_be_slower(controlled(result, 0), SETTINGS)


@pytest.mark.parametrize(("others", "regresses"), [(3, True), (4, False)])
def test_a_suspect_among_five_points_is_only_noted(others, regresses):
    result = sweep(-20, *[0] * others)

    assert (bool(result.regressions), result.needs_confirming) == (regresses, True)
    assert said(result.unsettled) == ["c1: total throughput -20.0% (limit 10%)."]


@pytest.mark.parametrize(
    ("changes", "suspect", "confirmed"),
    [
        ([-12, -1], False, False),
        ([-12, -11], False, True),
        ([-12, -7], True, False),
        ([-40, 0], True, False),
        ([-40, 0, -1], False, False),
        ([-40, 0, -11], False, True),
        ([-40, 0, -1, -50], False, False),
    ],
)
def test_the_median_of_at_most_three_measurements_decides(changes, suspect, confirmed):
    result = repeated(sweep(changes[0], 0, 0, 0, 0), 1, *changes[1:])

    assert (result.needs_confirming, result.confirmed) == (suspect, confirmed)
    assert bool(result.regressions) == confirmed
    assert result.rows[0].percent("total") == pytest.approx(changes[0])


def test_smoke_counts_as_a_measurement_and_the_outlier_is_named():
    result = sweep(-10.5, 0, smoke=run({1: -1.1}))

    assert (result.regressions, result.needs_confirming) == ((), False)
    assert said(result.notes) == [
        "c1: the sweep's total throughput is an outlier, which did not repeat. "
        "Measured: sweep -10.5%, smoke -1.1%."
    ]


def test_nothing_is_measured_again_once_a_regression_is_established():
    result = sweep(-20, -20, 0, 0, 0, smoke=run({1: -20}))

    assert (result.confirmed, trials.suspects(result, FAMILY)) == (True, ())


@pytest.mark.parametrize(("today", "regresses"), [(-12, False), (-1, True), (-4, True)])
def test_a_control_tells_a_slower_cluster_from_a_slower_image(today, regresses):
    before = sweep(*[-12] * 10)
    assert at(trials.control_points(before, FAMILY, SETTINGS)) == [1, 2, 3]

    result = controlled(before, today)

    assert (bool(result.regressions), trials.needs_control(result, SETTINGS)) == (regresses, False)


@pytest.mark.parametrize(
    ("changes", "today", "more"),
    [
        ([-12] * 10, -12, []),
        ([-12] * 10, -11, []),
        ([-12, -12], -12, []),
        # The image is slower, or chance slowed the control.
        ([-12] * 10, 0, [2, 3]),
        ([-12] * 10, -8, [2, 3]),
        ([-12] * 10, -30, [2, 3]),
        ([-8, -8], -30, [2]),
        # The cluster explains the first point, but the others have lost more.
        ([-12, -20, -20, -20, -20], -12, [2, 3]),
    ],
)
def test_one_control_is_enough_if_it_has_lost_what_the_sweep_lost(changes, today, more):
    config = settings_for("experiments: {control: true}")
    before = sweep(*changes)
    assert at(trials.control_points(before, FAMILY, config)) == [1]

    result = controlled(before, today, config)

    assert trials.needs_control(result, config) == bool(more)
    if more:
        assert at(trials.control_points(result, FAMILY, config)) == more
    else:
        assert (result.regressions, trials.suspects(result, FAMILY)) == ((), ())


def test_a_slower_cluster_does_not_hide_a_point_that_lost_more():
    config = settings_for("experiments: {control: true}")

    result = controlled(sweep(-12, -12, -40, -12, -12), -12, config)

    assert at(trials.suspects(result, FAMILY)) == [3]


def test_a_control_that_barely_excuses_a_sweep_is_widened():
    result = controlled(sweep(*[-7] * 10), -3)

    assert trials.needs_control(result, SETTINGS)
    assert at(trials.control_points(result, FAMILY, SETTINGS)) == [4, 5]


@pytest.mark.parametrize(("today", "regresses"), [(-19, False), (0, True)])
def test_a_lone_regression_needs_a_control_at_that_point_alone(today, regresses):
    before = repeated(sweep(0, 0, 0, -20, 0), 4, -20)
    assert at(trials.control_points(before, FAMILY, SETTINGS)) == [4]

    result = controlled(before, today)

    assert (bool(result.regressions), trials.needs_control(result, SETTINGS)) == (regresses, False)
    assert result.rows[0].old == before.rows[0].old


@pytest.mark.parametrize(
    ("date", "config", "points"),
    [
        ("2026-09-21", "", []),
        ("2026-01-01", "", [1, 2, 3]),
        ("2026-01-01", "baseline: {max-age: 365d}", []),
        (None, "", [1, 2, 3]),
        (None, "baseline: {source: none}", []),
        (None, "baseline: {source: control}", [1, 2, 3, 4, 5]),
    ],
)
def test_a_control_replaces_a_baseline_that_is_old_or_missing(date, config, points):
    config = settings_for(config)
    result = sweep(0, 0, 0, 0, 0, date=date)

    assert trials.needs_control(result, config) == bool(points)
    assert at(trials.control_points(result, FAMILY, config)) == (points or [1, 2, 3])
    assert not trials.needs_control(controlled(result, 0, config), config)


def test_one_fast_control_is_not_enough_to_blame_an_image():
    config = settings_for("baseline: {source: control}")
    control = run({1: 20, 2: 0, 3: 0, 4: 0, 5: 0})
    result = trials.with_control(sweep(0, 0, 0, 0, 0, date=None), control, config)
    assert (result.uncompared, at(trials.suspects(result, FAMILY))) == ((), [1])

    result = repeated(result, 1, 0)
    assert trials.needs_control(result, config)

    assert not controlled(result, 0, config).regressions


NOISE = st.sampled_from([0, 0, -1, 2, -6, -12, -40, 25])


@settings(max_examples=40, deadline=None)
@given(st.lists(NOISE, min_size=1, max_size=6), st.sampled_from(["2026-01-01", None]), st.data())
def test_measuring_again_always_ends_and_survives_being_stored(changes, date, data):
    result = sweep(*changes, date=date)
    for _ in range(5 * len(changes) + 1):
        if result.needs_confirming:
            fold, points = trials.with_repeat, trials.suspects(result, FAMILY)
        elif trials.needs_control(result, SETTINGS):
            fold, points = trials.with_control, trials.control_points(result, FAMILY, SETTINGS)
        else:
            break
        result = fold(result, run({conc: data.draw(NOISE) for conc in at(points)}), SETTINGS)
        assert Comparison.model_validate_json(result.model_dump_json()) == result
    else:
        pytest.fail("It still asks for runs.")
    assert bool(result.regressions) == result.confirmed


def test_a_probe_runs_the_cheapest_point_with_the_typical_loss():
    assert trials.probe_point(sweep(0, -40, -12, -11, -12, -12), FAMILY, SETTINGS).concurrency == 3
    assert trials.probe_point(sweep(0, -40, 0, 0, 0), FAMILY, SETTINGS) is None


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ([-2], "good"),
        ([-19], "bad"),
        ([-10], "again"),
        ([-60], "again"),
        ([-9, -2], "good"),
        ([-60, 0], "again"),
        ([-60, 0, -21], "bad"),
        ([], "skip"),
    ],
)
def test_a_probe_is_good_bad_or_measured_again(changes, verdict):
    result, runs = sweep(*[-20] * 5), [run({1: change}) for change in changes]

    assert trials.judge_probe(result, POINTS[0], runs, SETTINGS) == verdict


@pytest.mark.parametrize(
    ("rows", "shortfall"),
    [
        ([row(1), row(2)], None),
        ([row(1)], "lost"),
        ([], "lost"),
        ([row(1), row(2, image=OLD)], "wrong"),
        ([row(1), row(3)], "wrong"),
        ({"rows.json": b"{"}, "wrong"),
    ],
)
def test_a_lost_upload_is_told_from_wrong_results(rows, shortfall):
    assert compared([], rows, points=POINTS[:2]).shortfall == shortfall


def test_only_the_points_without_a_result_are_lost():
    assert at(trials.lost_points(compared([], [row(1)], points=POINTS[:2]), FAMILY)) == [2]


def test_the_evidence_gives_the_baseline_s_age_and_what_was_run():
    before = sweep(*[-12] * 5, date="2026-01-01")

    assert str(summary.evidence(before)) == (
        "The baseline is 273 days old. "
        "The old image was not run again, so a change in the cluster is not ruled out."
    )
    assert "3 of 5 points, with total throughput -12.0% against its baseline" in str(
        summary.evidence(controlled(before, -12))
    )


def test_the_summary_gives_gains_too():
    after = [row(1, tput_per_gpu=220, mean_ttft=0.9), row(2, tput_per_gpu=198), score(1)]

    result = compared([old(1), old(2), score(1)], after, points=POINTS[:2])

    assert str(summary.changes(result)) == (
        "Against the old image: total throughput +4.5% (-1.0% to +10.0%), mean TTFT -5.0%, "
        "mean TPOT +0.0%. Evals: gsm8k no worse."
    )


def test_controls_that_measure_nothing_are_not_asked_for_again_and_again():
    config = settings_for("baseline: {source: control}")
    result, asked = sweep(0, 0, date=None), 0

    while trials.needs_control(result, config):
        result, asked = trials.with_control(result, Comparison(), config), asked + 1

    assert asked == trials.MOST_EMPTY


def waits(ttft, *, full=False):
    """A run whose points have these multiples of the baseline's TTFT."""
    points = [point(conc) for conc in ttft]
    baseline = freeze(points, OLD, read(FORM, [old(conc) for conc in ttft]), FORM)
    usual = row(1)["mean_ttft"]
    after = read(FORM, [row(conc, mean_ttft=usual * times) for conc, times in ttft.items()])
    return compare(Expected(points, points, NEW, full=full), after, baseline, FORM, SETTINGS)


@pytest.mark.parametrize(
    ("repeats", "confirmed", "suspects"),
    [
        ([1.5], False, [1]),
        ([1.5, 1.4], True, []),
        ([1.5, 1.15], True, []),
        ([1.5, 1.04], False, []),
    ],
)
def test_a_latency_regresses_only_if_three_measurements_are_slower(repeats, confirmed, suspects):
    result = waits({1: 1.5, 2: 1, 3: 1}, full=True)
    for times in repeats:
        result = trials.with_repeat(result, waits({1: times}), SETTINGS)

    assert (result.confirmed, at(trials.suspects(result, FAMILY))) == (confirmed, suspects)


def test_a_latency_that_was_normal_once_is_not_measured_a_third_time():
    result = trials.with_repeat(waits({1: 3, 2: 1, 3: 1}, full=True), waits({1: 1.04}), SETTINGS)

    assert (result.regressions, trials.suspects(result, FAMILY)) == ((), ())
    assert "outlier" in said(result.notes)[0]


@pytest.mark.parametrize(
    ("times", "repeats", "confirmed", "suspects"),
    [
        ([1.5, 1.5, 1.5, 1, 1], [], False, [1, 2, 3]),
        ([1.5, 1.5, 1.5, 1, 1], [1, 1], False, []),
        ([1.5, 1.5, 1.5, 1, 1], [1.5, 1], False, []),
        ([1.5, 1.5, 1.5, 1, 1], [1.5, 1.5], True, []),
        ([1.5] * 5, [], True, []),
    ],
)
def test_a_few_slow_latencies_are_measured_again_even_if_they_are_most_of_the_sweep(
    times, repeats, confirmed, suspects
):
    result = waits(dict(enumerate(times, 1)), full=True)
    for again in repeats:
        result = trials.with_repeat(result, waits(dict.fromkeys([1, 2, 3], again)), SETTINGS)

    assert (result.confirmed, at(trials.suspects(result, FAMILY))) == (confirmed, suspects)


def test_the_mean_of_one_spike_and_one_usual_run_does_not_make_a_small_sweep_slower():
    result = repeated(repeated(sweep(-18, -16, 0), 1, 0), 2, 0)

    assert (result.confirmed, at(trials.suspects(result, FAMILY))) == (False, [1, 2])
    assert not repeated(repeated(result, 1, 0), 2, 0).regressions
