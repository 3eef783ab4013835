import pytest

from tests.triage.jobs import DNS, OOM, step, triage

FLAG = "serve: error: unrecognized arguments: --a"
ECC = "RuntimeError: CUDA error: uncorrectable ECC error encountered"
CRASH = "RuntimeError: CUDA error: an illegal memory access was encountered"
TEST = "FAILED tests/test_a.py::test_b - assert 1 == 2"
WORK = "working\n"
FIRM = {
    "a refused flag": (FLAG, "code"),
    "a hardware fault": (ECC, "infra"),
    "a hardware fault and the crash that it causes": (f"{ECC}\n{WORK * 9}{CRASH}", "infra"),
    "a failed lookup": (DNS, "infra"),
    "a failed test": (TEST, "code"),
    "a reset by a named host": ("GET https://data.example.org/a: Connection reset", "infra"),
}
TENTATIVE = {
    "a catch-all": ("KeyError: 'a'", "code"),
    "what a machine or a commit can cause": (OOM, "code"),
    "what an outage can cause": ("E: Unable to locate package jq", "code"),
    "only a warning": (f"WARNING: {DNS}", "infra"),
    "a hint": ("salloc: job 7 queued and waiting for resources\nKeyboardInterrupt", "infra"),
    "a line that the step outlived": (f"{FLAG}\n{WORK * 400}", "code"),
    "a line before another error": (f"{FLAG}\n{WORK * 100}KeyError: 'a'", "code"),
    "the opposite verdict nearby": (f"{DNS}\n{WORK * 9}{FLAG}", "code"),
    "a refusal by nobody": ("Downloading the data\nerror: Connection refused", "infra"),
    "a test beside a timeout": (f"TimeoutError: no answer\n{TEST}", "code"),
    "an exit code": ("", "unknown"),
}


@pytest.mark.parametrize("name", [*FIRM, *TENTATIVE])
def test_a_verdict_is_firm_only_with_nothing_against_it(name):
    output, verdict = (FIRM | TENTATIVE)[name]

    failure = triage(step(output))

    assert (failure.verdict, failure.confidence == "firm") == (verdict, name in FIRM)


def test_another_workers_log_can_cast_doubt():
    died = step("Server process exited before it became healthy")

    alone = triage(died, {"a.log": CRASH})
    beside = triage(died, {"a.log": CRASH, "b.log": "OSError: [Errno 116] Stale file handle"})

    assert (alone.confidence, beside.confidence) == ("firm", "tentative")
