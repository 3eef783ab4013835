from klaud.sandbox import faults
from klaud.sandbox.engine import Fault, traceback


async def test_a_dns_flake_costs_a_retry_and_no_repair(story):
    def fault(trial):
        return faults.DNS if trial.phase == "smoke" and trial.attempt == 1 else None

    story.world.cluster.fault = fault

    await story.until_ended(every=60)

    assert story.score == ("validated", 0, 1)
    [failure, *_] = story.record.attempts[0].reruns[0].failures
    assert story.ledger.flakes.runners_of(failure.signature)[0] == failure.runner


async def test_missing_weights_are_not_taken_for_a_tokenizer_bug(story):
    first = traceback(
        "hub.py",
        "cached_file",
        "OSError: /models/heron does not appear to have a file named config.json",
    )
    then = traceback(
        "tokenizer.py", "load", "ValueError: Couldn't instantiate the backend tokenizer"
    )
    story.world.cluster.fault = lambda trial: Fault(f"{first}\nStarting the tokenizer\n{then}")

    record = await story.until_ended(every=60)

    assert story.score == ("blocked", 0, 0)
    assert record.ending.failures[0].category == "model-files"
    assert "/models/heron does not appear" in story.comments[-1]
