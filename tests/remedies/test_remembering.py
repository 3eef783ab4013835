"""What one failure should spare the next bump."""

from klaud.sandbox import faults
from klaud.sandbox.scenarios import NEW_IMAGE


async def test_missing_weights_are_not_met_again_on_the_same_image(story):
    story.world.cluster.fault = lambda trial: faults.MISSING_WEIGHTS
    await story.until_ended()

    for _ in range(3):
        await story.tick(6 * 60)

    assert (story.score, len(story.gpu_runs)) == (("blocked", 0, 0), 1)
    assert "/models/weights" in str(story.last_pass.skipped[story.family])


async def test_a_refused_digest_gives_the_bare_tag_now_and_from_then_on(stage):
    story = await stage(refuses_digest=True)
    master = "configs/nvidia-master.yaml"

    record = await story.until_ended(every=70)
    assert story.score == ("validated", 1, 0)
    assert f"image: {NEW_IMAGE}\n" in story.world.read(master, record.branch)

    story.world.pulls.merge(story.pull)
    later = "lmsysorg/sglang:v0.5.21-cu130"
    story.world.release(later, refuses_digest=True)
    await story.until(lambda: story.record.target == later and story.record.stage == "smoke")
    assert f"image: {later}\n" in story.world.read(master, story.record.branch)

    story.world.release(later, labels={"rebuilt": "yes"})
    await story.until_ended(every=70)
    assert story.score == ("blocked", 0, 0), "the digest is still checked"
