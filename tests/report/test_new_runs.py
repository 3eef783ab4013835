"""How confirming, control, probe and build runs appear in a thread."""

import re

import pytest

from klaud.engines.findings import Findings
from klaud.messages import say
from klaud.records.attempt import Rerun
from klaud.records.bisection import Bisection, Culprit
from klaud.records.stages import Outcome, Stage
from klaud.records.upstream import Move, Release, Upstream
from klaud.report import posts
from klaud.results.comparison import Sample
from klaud.triage.failure import RunTriage
from tests.report.records import HOME, attempt, configured, failure, hours, opened, thread
from tests.report.test_quoting import Page
from tests.results.rows import NEW, OLD, compared, old, point, row

SETTINGS = configured("report: {languages: [en]}")
NIGHTLIES = [f"example/engine:nightly-{day}" for day in range(1, 6)]
CRASH = failure(text="illegal memory access").but(
    explanation={"en": "A GPU kernel crashed."}, confidence="firm"
)


def swept(results, outcome=Outcome.VALIDATED):
    record = opened().attempting(attempt("sweep", state="passed", comparison=results))
    return record.entering(Stage.READY, hours(2)).ended(outcome, say("end.merged"), hours(2))


def crashed():
    record = opened().attempting(attempt(state="failed", triage=RunTriage(failures=(CRASH,))))
    return record.ended(Outcome.INCOMPATIBLE, say("results.empty"), hours(1), (CRASH,))


def bisected(probed, culprit=None):
    bisection = Bisection(
        images=(OLD, *NIGHTLIES, NEW),
        point=point().key,
        signatures=(CRASH.signature,),
        probed=probed,
        culprit=culprit,
    )
    probes = [attempt("probe", 20, image=image, state="passed") for image in probed]
    return crashed().but(bisection=bisection, experiments=tuple(probes))


def test_the_first_three_lines_give_verdict_gain_and_next_step():
    body = posts.body(swept(compared([old()], [row(tput_per_gpu=216)])), SETTINGS)

    verdict, result, step = body.splitlines()[:3]

    assert verdict.startswith("✅ **Validated:**")
    assert "total throughput +8.0%" in result
    assert step == "**Next:** Review and merge."


def test_a_slowdown_is_put_in_words_once():
    posted = thread(swept(compared([old()], [row(avg_power_w=1, median_intvty=46)])), SETTINGS)

    prose = [line for line in "".join(posted).splitlines() if not line.startswith("|")]

    assert sum("-8.0%" in line for line in prose) == 1


def test_a_verdict_without_numbers_says_so():
    assert posts.body(swept(None), SETTINGS).splitlines()[1] == (
        "**Result:** Performance was not measured."
    )


def test_figures_from_smoke_are_called_that():
    smoke = attempt(state="passed", comparison=compared([old()], [row()], full=False))

    body = posts.body(opened().attempting(smoke).attempting(attempt("sweep")), SETTINGS)

    assert body.splitlines()[1].endswith("from the smoke run alone.")


def test_a_failed_run_s_comment_starts_with_its_cause_and_gives_it_once():
    comment = posts.comments(crashed(), SETTINGS)["attempt-1"]

    assert comment.splitlines()[3] == "A GPU kernel crashed. 1 job failed this way."
    assert comment.count("A GPU kernel crashed.") == 1


def test_jobs_are_named_by_what_tells_them_apart():
    jobs = tuple(CRASH.but(job=f"bench / wren fp8 b200 TP8 c{n}") for n in (4, 8))
    record = opened().attempting(attempt(state="failed", triage=RunTriage(failures=jobs)))

    assert "· … c4, … c8\n" in posts.comments(record, SETTINGS)["attempt-1"]


def test_the_next_step_names_the_day_of_the_next_try():
    step = posts.body(crashed().with_ending(until=hours(72)), SETTINGS).splitlines()[2]

    assert "again on 14 September, 00:00 UTC" in step


def test_the_evidence_is_one_line():
    lines = [say("results.named", name=text) for text in ("Failed on 2 runners.", "No control.")]

    for post in thread(crashed().with_ending(evidence=tuple(lines)), SETTINGS)[::2]:
        assert "\n**Evidence:** Failed on 2 runners. No control.\n" in post


def test_every_run_is_listed_with_its_share_of_the_node_hours():
    again = Rerun(at=hours(1), failures=(CRASH,), kind="confirm", spent=2)
    build = attempt("build", 9, state="passed", built=f"example/own@sha256:{'ab' * 32}")
    control = attempt("control", 12, image=OLD, state="passed").but(launched_at=hours(2))
    record = opened().attempting(build)
    record = record.attempting(attempt(state="passed", reruns=(again,), node_hours=2.5))

    body = posts.body(record.but(experiments=(control,)), SETTINGS)

    assert re.findall(r"^\| \[(.*?)\]\S+ \| (.*?) \| (.*?) \|.*\| (.*?) \|$", body, re.M) == [
        ("Build", "`v2`", "✅ passed · `sha256:abababababab`", ""),
        ("Smoke run", "`v2`", "❌ failed", "2.0"),
        ("Confirming run", "`v2`", "✅ passed", "0.5"),
        ("Control (old image)", "`v1`", "✅ passed", ""),
    ]
    comment = posts.comments(record, SETTINGS)["attempt-1"]
    assert build.built in comment
    assert f"[log]({HOME}/actions/runs/9)" in comment


def test_every_measurement_of_a_repeated_point_is_shown():
    results = compared([old()], [row(tput_per_gpu=160)])
    again, control = (
        Sample(run=run, metrics={"total": total})
        for run, total in [("confirm", 161), ("control", 162)]
    )
    [first] = results.rows
    first = first.but(repeats=(again,), controls=(control,), published=first.old)

    comment = posts.comments(swept(results.but(rows=(first,))), SETTINGS)["attempt-1"]

    assert "against the old image's control run" in comment
    assert re.findall(r"^\| c4 \| ([A-Z].*?) \| \S+ \| (\S+)", comment, re.M) == [
        ("Baseline", "200.0"),
        ("Full sweep", "160.0"),
        ("Confirming run", "161.0"),
        ("Control (old image)", "162.0"),
    ]


@pytest.mark.parametrize(
    ("findings", "sign"),
    [
        (None, "➖"),
        (Findings(engine="vllm", new="2", checked=0), "➖"),
        (Findings(engine="vllm", new="2", checked=3), "✅"),
    ],
)
def test_a_stage_that_checked_nothing_gets_no_tick(findings, sign):
    assert f"{sign} Preflight" in posts.body(opened().but(preflight=findings), SETTINGS)


def test_upstream_changes_are_one_line_with_links():
    upstream = Upstream(
        releases=(Release(version="2.0", url="https://forge.example/2.0"),),
        moves=(Move(name="torch", old="2.9", new="2.10"),),
    )

    body = posts.body(opened().but(upstream=upstream), SETTINGS)

    assert "**Upstream:** 1 release: [2.0](https://forge.example/2.0) · torch 2.9 → 2.10\n" in body


def test_a_bisection_gives_two_adjacent_images_and_a_bug_report():
    good, bad = NIGHTLIES[2:4]
    culprit = Culprit(
        good=good,
        bad=bad,
        compare_url="https://forge.example/compare/a...b",
        commits=("abc1234 Fuse kernels for @kim (#4321)",),
        command="--tp 8",
    )

    comment = posts.comments(bisected({good: "good", bad: "bad"}, culprit), SETTINGS)["bisect"]

    assert f"**Last good:** `{good}`\n- **First bad:** `{bad}`" in comment
    assert not re.search(r"@\w|#\d", Page(comment).prose)
    report = comment.partition("````markdown\n")[2]
    for fact in (good, bad, "--tp 8", "illegal memory access", "c4", culprit.compare_url):
        assert fact in report


def test_a_bisection_that_was_cut_short_says_what_is_unknown():
    comment = posts.comments(bisected({NIGHTLIES[2]: "good"}), SETTINGS)["bisect"]

    assert "The first bad image is not known yet" in comment
    assert "2 images between the two were not tested" in comment
    assert "Bug report" not in comment


def test_a_doubt_after_the_verdict_gets_a_comment_and_changes_the_next_step():
    record = swept(None).but(caveats=(say("results.named", name="A rerun failed."),))

    assert "A rerun failed." in posts.comments(record, SETTINGS)["doubt-1"]
    assert "Read the warning" in posts.body(record, SETTINGS).splitlines()[2]
