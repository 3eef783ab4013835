"""`/klaud control`, `/klaud bisect` and reviewers, as stories."""

from klaud.sandbox.scenarios import NEW_IMAGE
from tests.steering.people import Person

ON_REQUEST = {"experiments": {"control": False, "bisect": False}}


def purposes(story):
    return [trial.purpose for trial in story.record.trials]


async def test_control_clears_a_regression_that_was_the_cluster_s(stage):
    story = await stage("drift", config=ON_REQUEST)
    await story.until_ended(every=70)
    assert story.record.outcome == "regressed"

    assert "will run the old image" in await Person(story).says("/klaud control")
    await story.until(lambda: story.record.outcome == "validated", every=70, passes=10)

    assert purposes(story).count("control") == 1


async def test_bisect_on_a_regressed_draft_posts_the_first_bad_image(stage):
    story = await stage("regression", config=ON_REQUEST)
    await story.until_ended(every=70)
    maintainer = Person(story)

    await maintainer.says("/klaud bisect")
    await story.until(lambda: story.record.culprit and story.ended, every=70, passes=20)

    assert f"**First bad:** `{story.record.culprit.bad}`" in story.comments[-1]
    assert "The search is over" in await maintainer.says("/klaud bisect")


async def test_bisect_on_a_closed_bump_searches_in_a_new_pull_request(stage):
    story = await stage("incompatible")
    first = await story.until_ended()

    await Person(story).says("/klaud bisect")
    await story.until(lambda: story.record.pr != first.pr and story.ended)

    assert story.record.culprit.bad == NEW_IMAGE


async def test_reviewers_are_asked_only_once_the_bump_is_validated(stage):
    story = await stage(config={"report": {"reviewers": ["maintainer", "example/gpu"]}})
    await story.until_running("sweep")
    assert not story.pull.reviewers

    await story.until_ended(every=70)

    assert story.pull.reviewers == ["maintainer", "gpu"]
