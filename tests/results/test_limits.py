"""Which changes are noted, and which end a bump `regressed`."""

import pytest

from klaud.config.load import parse_settings
from klaud.errors import InputError
from tests.results.rows import compared, old, point, reasons, row, said, score

CEILINGS = "regression: {metrics: {p99-ttft: {ceiling: 2000ms}, tpot: {ceiling: 50}}}"


@pytest.mark.parametrize(
    ("change", "config", "flags"),
    [
        ({"tput_per_gpu": 390, "mean_ttft": 0.1}, "", {}),
        ({"tput_per_gpu": 190.1}, "", {}),
        ({"tput_per_gpu": 190}, "", {"total": "note"}),
        ({"tput_per_gpu": 180.1}, "", {"total": "note"}),
        ({"tput_per_gpu": 180}, "", {"total": "fail"}),
        ({"mean_ttft": 1.099}, "", {}),
        ({"mean_ttft": 1.1}, "", {"ttft": "note"}),
        ({"mean_tpot": 0.025}, "", {"tpot": "fail"}),
        ({"p99_ttft": 9}, "", {}),
        ({"tput_per_gpu": 160}, "regression: {throughput: {fail: 30}}", {"total": "note"}),
        ({"mean_ttft": 9}, "regression: {metrics: {ttft: {fail: null}}}", {"ttft": "note"}),
        ({"p99_ttft": 2}, CEILINGS, {}),
        ({"p99_ttft": 2.001}, CEILINGS, {"p99-ttft": "fail"}),
    ],
)
def test_thresholds(change, config, flags):
    result = compared([old()], [row(**change)], config=config)

    assert result.rows[0].flags == flags
    assert bool(result.regressions) == ("fail" in flags.values())


def test_a_ceiling_holds_without_a_baseline():
    assert said(compared([], [row(mean_tpot=0.06)], config=CEILINGS).regressions) == [
        "c4: mean TPOT is 60 ms, above the ceiling of 50 ms."
    ]


def test_a_ceiling_that_could_not_be_checked_is_said():
    result = compared([old(p99_ttft=None)], [row(p99_ttft=None)], config=CEILINGS)

    assert "its ceiling was not checked" in reasons(result.uncompared)["c4"]


@pytest.mark.parametrize(
    ("metrics", "message"),
    [("{speed: {fail: 5}}", "no metric `speed`"), ("{total: {ceiling: 2s}}", "must be a number")],
)
def test_a_limit_that_fits_no_metric_is_refused(metrics, message):
    with pytest.raises(InputError, match=message):
        parse_settings(f"preset: inferencex\nregression: {{metrics: {metrics}}}")


# With 1,319 samples on each side of 0.95, twice the error of the difference is about 1.8 points.
@pytest.mark.parametrize(
    ("new", "samples", "flag"),
    [
        (0.99, 1319, None),
        (0.932, 1319, None),
        (0.931, 1319, "fail"),
        (0.9, 100, None),
        (0.9, None, "note"),
        (0.5, None, "fail"),
    ],
)
def test_an_eval_regresses_beyond_twice_the_standard_error(new, samples, flag):
    result = compared([old(), score(n_eff=samples)], [row(), score(value=new, n_eff=samples)])

    assert result.evals[0].flag == flag


def test_the_worst_regression_comes_first():
    after = [row(4, mean_ttft=1.3), row(8, tput_per_gpu=150)]

    result = compared([old(4), old(8)], after, points=[point(4), point(8)])

    assert said(result.regressions) == [
        "c8: total throughput -25.0% (limit 10%).",
        "c4: mean TTFT +30.0% (limit 25%).",
    ]


def test_smoke_only_notes():
    result = compared([old()], [row(tput_per_gpu=100)], full=False)

    assert (result.regressions, result.rows[0].flags) == ((), {"total": "note"})


@pytest.mark.parametrize("samples", [1319, None])
def test_an_eval_that_falls_to_zero_regresses(samples):
    result = compared([old(), score(n_eff=samples)], [row(), score(value=0, n_eff=samples)])

    assert (result.evals[0].flag, result.confirmed, result.gaps) == ("fail", True, ())


def test_a_zero_score_with_no_baseline_proves_nothing():
    assert "scored zero" in str(compared([old()], [row(), score(value=0)]).gaps[0])


def test_a_gain_too_large_to_believe_is_noted():
    result = compared([old()], [row(tput_per_gpu=600)])

    assert said(result.notes)[0].startswith("c4: total throughput +200.0% is hard to believe.")
    assert not result.regressions


def test_a_limited_metric_that_the_baseline_lacks_is_noted():
    assert said(compared([old(mean_ttft=None)], [row()]).notes) == [
        "The baseline has no mean TTFT for 1 of 1 point, so it was not checked there."
    ]


@pytest.mark.parametrize(
    ("before", "after", "config", "regresses"),
    [
        (0, 5, "", False),
        (0, 80, "", True),
        (78, 80, "", False),
        (0, 80, "regression: {failed-requests: null}", False),
    ],
)
def test_failed_requests_regress_past_their_limit(before, after, config, regresses):
    def failing(count):
        counts = {"records_total": 150, "records_dropped_total": 50 + count}
        return {"request_accounting": counts | {"records_warmup_dropped": 50}}

    result = compared([old(**failing(before))], [row(**failing(after))], config=config)

    assert said(result.regressions) == ["c4: 80% of the requests failed (limit 5%)."] * regresses
