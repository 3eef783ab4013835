import json
import re

import pytest
import typer

from klaud.triage.rank import model, train
from tests.triage.jobs import OOM, quoted, step, triage

CLEAN_UP = "".join(f"Stopping the {name} service\n" for name in "abcdefghijklmnopqrstuvwxyz")


def test_a_cause_that_no_rule_knows_is_quoted_from_behind_clean_up_output():
    failure = triage(step(f"Starting\nthe widget could not be seated: bad flange\n{CLEAN_UP}"))

    assert "bad flange" in failure.evidence[0].text
    assert failure.verdict == "unknown"


def test_rules_judge_a_well_ranked_line_behind_a_wrapper():
    cause = "VM warning: INFO: os::commit_memory failed; error='Cannot allocate memory'"
    wrapper = "[ERROR] Failed to execute goal a:b:test on project c: The forked VM terminated"

    failure = triage(step(f"{cause}\n{CLEAN_UP}{wrapper}"))

    assert (failure.verdict, failure.confidence) == ("infra", "tentative")


def test_ordinary_lines_are_not_quoted_beside_a_known_cause():
    assert quoted(triage(step(f"{CLEAN_UP}{OOM}"))) == OOM


def test_the_weights_are_small_and_hold_only_plain_words():
    assert model.WEIGHTS.stat().st_size < 2_000_000
    assert all(re.fullmatch(r"[a-z]+( [a-z]+)?|[a-z-]+(:[a-z\d-]+)+", n) for n in model.shipped())


@pytest.fixture
def labelled(tmp_path):
    for n, name in enumerate(["alpha", "bravo", "charlie", "delta", "echo"]):
        lines = [f"polishing for {name}", "buffing", "waxing"]
        lines.insert(n % 4, f"flange wobbled at {name}")
        (folder := tmp_path / "jobs" / name).mkdir(parents=True)
        (folder / "job.log").write_text(step("\n".join(lines)))
        (folder / "case.json").write_text(json.dumps({"evidence": ["wobbled"], "project": name}))
    return tmp_path / "jobs"


def test_training_learns_shared_words_and_no_projects_own(labelled, tmp_path):
    one, again = tmp_path / "one.json", tmp_path / "again.json"

    for output in (one, again):
        train.main([labelled], fresh=True, output=output)

    weights = json.loads(one.read_text())
    assert weights["wobbled"] > 0 > weights["buffing"]
    assert "alpha" not in one.read_text()
    assert one.read_text() == again.read_text()


def test_training_on_your_own_logs_keeps_what_was_learnt_before(labelled, tmp_path):
    train.main([labelled], output=tmp_path / "weights.json")

    weights = json.loads((tmp_path / "weights.json").read_text())
    assert weights["wobbled"] > 0
    assert weights["denied"] == model.shipped()["denied"]


def test_cross_validation_scores_each_job_with_its_project_left_out(labelled):
    assert train.cross_validated(train.examples_in(labelled)) == {1: 5, 3: 5, 12: 5}


def test_a_bad_label_is_named(labelled):
    (labelled / "alpha/case.json").write_text('{"evidence": "wobbled"}')

    with pytest.raises(typer.BadParameter, match=r"alpha/case\.json: needs JSON with `evidence`"):
        train.main([labelled], validate=True)
