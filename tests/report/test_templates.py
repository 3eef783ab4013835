"""What a repository's own templates can rely on."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from klaud.report import dashboard
from klaud.report.view import BumpView, TrialView
from tests.report.records import configured, thread
from tests.report.test_new_runs import crashed
from tests.report.test_posts import regressed, validated, waiting
from tests.steering.test_dashboard import fleet

ROOT = Path(__file__).parents[2]
RELEASED = {path.name: path.read_text("utf-8") for path in ROOT.glob("fixtures/templates-v1/*.j2")}


def overriding(templates):
    settings = configured()
    report = settings.report.model_copy(update={"templates": templates})
    return settings.model_copy(update={"report": report})


@pytest.mark.parametrize("names", [["body.md.j2", "attempt.md.j2", "closing.md.j2"], RELEASED])
@pytest.mark.parametrize("make", [regressed, validated, waiting, crashed])
def test_copies_of_the_first_release_s_templates_still_render(make, names):
    posted = "".join(thread(make(), overriding({name: RELEASED[name] for name in names})))

    assert "**Goal:**" in posted
    assert "template failed" not in posted


def test_a_copy_of_the_first_release_s_dashboard_still_renders():
    text = dashboard.body(fleet(2), overriding({"dashboard.md.j2": RELEASED["dashboard.md.j2"]}))

    assert text.count("### ") == 16
    assert "template failed" not in text


def test_a_template_reads_the_view():
    source = "{{ bump.pr }} {{ bump.outcome }} {{ bump.trials[0].purpose }} {{ t(bump.result) }}"

    body = thread(validated(), overriding({"body.md.j2": source}))[0]

    assert body.startswith("7 validated sweep Against the old image")


def test_the_manual_lists_every_field_of_the_view():
    documented = re.findall(r"`(\w+)`", (ROOT / "docs/reports.md").read_text("utf-8"))

    assert {field.name for view in (BumpView, TrialView) for field in fields(view)} <= {*documented}
