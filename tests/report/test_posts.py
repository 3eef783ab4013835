"""The posts, from records. Set UPDATE_SNAPSHOTS=1 to accept a change of wording."""

import os
import re
from importlib.resources import files
from pathlib import Path

import pytest

from klaud.errors import InputError
from klaud.messages import catalogue, say
from klaud.recipes.edits import SetPin
from klaud.records.attempt import Repair, Rerun
from klaud.records.bump import Wait
from klaud.records.stages import Outcome, Stage
from klaud.report import posts
from klaud.report.runs import SIGNS
from klaud.triage.failure import RunTriage
from tests.report.records import attempt, configured, failure, hours, opened, thread
from tests.results.rows import OLD, agentic, compared, old, point, row, score

SETTINGS = configured()
GITHUB_LIMIT = 65_536
CHINESE = re.compile("[\u4e00-\u9fff]")


def validated(**changes):
    swept = attempt("sweep", state="passed", comparison=compared([old()], [row()]))
    record = opened(**changes).attempting(swept).entering(Stage.READY, hours(2))
    return record.ended(Outcome.VALIDATED, say("results.assumed"), hours(2))


def regressed():
    points = [point(4), point(8), point(16)]
    before = [old(2), old(4), old(8), score(4)]
    after = [row(4, tput_per_gpu=160), row(8, mean_ttft=1.12), row(16), score(4, 0.96)]
    smoke = compared(before, after[:1], points=points[:1], full=False)
    sweep = compared(before, after, points=points, smoke=smoke)
    repair = Repair(
        remedy="lower-memory",
        reason=say("results.named", name="The memory fraction goes down."),
        edits=(),
        signature="oom",
        costs_performance=True,
    )
    record = (
        opened(points=points, before=before)
        .attempting(attempt(run=12, repair=repair, state="passed", comparison=smoke))
        .attempting(attempt("sweep", 13, state="passed", comparison=sweep, node_hours=6.5))
        .entering(Stage.VERIFIED, hours(5))
    )
    return record.ended(Outcome.REGRESSED, sweep.regressions[0], hours(5))


def waiting():
    wait = Wait(reason=say("results.named", name="Waiting."), since=hours(1.5), deadline=hours(24))
    return opened(before=[]).attempting(attempt()).but(wait=wait)


@pytest.mark.parametrize("make", [regressed, waiting])
def test_a_whole_thread(make):
    text = "\n\n---\n\n".join([posts.title(make(), SETTINGS), *thread(make())]) + "\n"
    snapshot = Path(__file__).with_name("snapshots") / f"{make.__name__}.md"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text, encoding="utf-8")

    assert text == snapshot.read_text(encoding="utf-8")


@pytest.mark.parametrize("outcome", Outcome)
def test_every_outcome_has_a_name_and_a_next_step(outcome):
    assert {f"outcome.{outcome}", f"next.{outcome}"} <= catalogue().keys()


def test_every_message_that_a_template_or_a_status_names_exists():
    folder = files("klaud.templates") / "posts"
    source = "".join(file.read_text(encoding="utf-8") for file in folder.iterdir())
    named = set(re.findall(r'"((?:post|results|repair)\.[\w-]*\w)"', source))

    assert named | {f"post.{status}" for status in SIGNS} <= catalogue().keys()


@pytest.mark.parametrize("outcome", [Outcome.VALIDATED, Outcome.REGRESSED])
@pytest.mark.parametrize(
    ("before", "caveat"),
    [
        ([], "No point could be compared|performance was not compared"),
        ([agentic(4, OLD)], "Of 2 results, 1 could not be compared"),
        ([agentic(n, OLD, dataset=None) for n in (4, 8)], "dataset could not be checked"),
    ],
)
def test_what_weakens_a_verdict_stands_beside_it_in_every_post(outcome, before, caveat):
    points = [point(n, lengths=None) for n in (4, 8)]
    results = compared(before, [agentic(4), agentic(8)], points=points)
    record = opened().attempting(attempt("sweep", state="passed", comparison=results))

    for post in thread(record.ended(outcome, say("results.empty"), hours(1))):
        assert re.search(caveat, "".join(post.split("\n\n")[:4]))


def test_a_changed_key_is_named_with_the_one_above_it():
    paths = (
        ("wren-fp8", "image"),
        ("wren-fp8", "router", "version"),
        ("workers", 0, "container"),
        ("FROM", 0),
    )
    edits = tuple(SetPin(file="bench.yaml", path=path, value="2") for path in paths)

    body = posts.body(opened().but(edits=edits), SETTINGS)

    assert "- Set `image`, `router.version`, `container`, `FROM` → `2`" in body


def test_infrastructure_gives_no_verdict_on_the_image():
    lost = failure(verdict="infra", text="No route to host")
    tried = attempt(
        triage=RunTriage(failures=(lost,)), reruns=(Rerun(at=hours(1), failures=(lost,)),)
    )
    record = opened().attempting(tried).ended(Outcome.INFRA_FAILED, say("results.empty"), hours(2))

    comment = posts.comments(record, SETTINGS)["attempt-1"]

    assert "### ⚠️ Smoke run: no verdict" in comment
    assert "<summary>Retry 1/2, on 11 September, 01:00 UTC. The cause was the same." in comment


def test_on_someone_else_s_pull_request_the_body_is_a_comment_once_there_is_news():
    adopted = opened().but(baseline=None, edits=()).steered(adopted=True)
    ended = adopted.ended(Outcome.BLOCKED, say("results.empty"), hours(1)).with_ending(cleaned=True)

    summary, closing = posts.comments(ended, SETTINGS).values()

    assert not posts.comments(adopted, SETTINGS)
    assert summary.endswith(posts.body(ended, SETTINGS))
    assert "**Next:** The pull request stays as it is." in closing


def test_either_language_can_be_turned_off():
    english, chinese = (
        "".join(thread(regressed(), configured(f"report: {{languages: [{one}]}}")))
        for one in ("en", "zh")
    )

    assert not CHINESE.search(english)
    assert "| 测试点 |" in chinese
    assert "Next" not in chinese


def test_a_long_name_leaves_both_languages_in_the_title():
    title = posts.title(opened(name="wren-" * 60), SETTINGS)

    assert len(title) <= 256
    assert title.endswith("镜像更新至 v2")


def test_config_adds_links_and_one_use_comment():
    link = "{label: Visualiser, url: 'https://viz.example/?run={run}&of={family}'}"
    settings = configured(f"report: {{use-comment: '/use {{run}}', links: [{link}]}}")

    _, sweep, _, use = thread(validated(name="a b"), settings)

    assert "[Visualiser](https://viz.example/?run=11&of=a%20b)" in sweep
    assert use == "/use 11"
    assert not any(post.startswith("/use") for post in thread(regressed(), settings))


def closing_with(source):
    return thread(
        validated(), configured(f"report:\n  templates:\n    closing.md.j2: |-\n      {source}")
    )[-1]


def test_a_repository_can_override_a_template_and_build_on_the_built_in_one():
    closing = closing_with("PR {{ c.pr }}. {% include 'builtin/closing.md.j2' %}")

    assert "PR 7. ### ✅ Validated" in closing


@pytest.mark.parametrize("source", ["{{ nothing }}", "{{ c.__class__.__mro__ }}"])
def test_a_template_that_fails_costs_no_report(source):
    closing = closing_with(source)

    assert "### ✅ Validated" in closing
    assert "own template failed" in closing


def test_a_template_with_bad_syntax_is_refused_with_the_config():
    with pytest.raises(InputError, match=r"line 1 of `closing\.md\.j2`"):
        closing_with("{% if %}")


def large(slower=(), missing=(), failed=()):
    points = [point(n).but(label=f"8k1k 4xTP8/EP8/DPA+12xTP16/EP16 c{n}") for n in range(1, 501)]
    before = [make(n) for n in range(1, 501) for make in (old, score)]
    after = [
        made
        for n in range(1, 501)
        if n not in missing
        for made in (
            row(n, tput_per_gpu=100 if n in slower else 200, avg_power_w=600),
            score(n, 0.5 if n in slower else 0.95),
        )
    ]
    jobs = [
        f"multi-node 8k1k / p1 | wren fp8 cluster:b200-east dyn-sgl 4P x 12D c{n}" for n in failed
    ]
    failures = tuple(failure(job, "x" * 500) for job in jobs)
    tried = attempt(
        "sweep",
        comparison=None if failed else compared(before, after, points=points),
        triage=RunTriage(failures=failures),
        reruns=(Rerun(at=hours(1), failures=failures),) * 2,
    )
    record = opened(points=points, before=before).attempting(tried)
    return thread(record.ended(Outcome.BLOCKED, say("results.empty"), hours(1), failures))


@pytest.mark.parametrize(
    "trouble",
    [
        {"slower": range(7, 501, 29), "missing": range(3, 501, 58)},
        {"slower": range(1, 501)},
        {"missing": range(1, 501)},
        {"failed": range(1, 501)},
    ],
    ids=lambda trouble: "+".join(trouble),
)
def test_500_points_fit_with_no_failed_or_regressed_point_dropped(trouble):
    body, sweep, closing = large(**trouble)

    assert all(len(post) < GITHUB_LIMIT for post in (body, sweep, closing))
    assert all(post.endswith("</details>") for post in (body, sweep, closing))
    in_sight = sweep.partition("<summary>中文")[0]
    in_sight = re.sub(r"<details>.*?</details>", "", in_sight, flags=re.DOTALL)
    named = set(map(int, re.findall(r"\bc(\d+)\b", in_sight)))
    assert named >= {n for numbers in trouble.values() for n in numbers}
