import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
import yaml

from klaud.triage.paths import triage_path
from klaud.triage.rules.book import rulebook
from tests.triage.jobs import DNS, OOM, quoted, step, triage

FIXTURES = Path(__file__).parents[2] / "fixtures/triage"
STEPS = yaml.safe_load((FIXTURES / "steps.yml").read_bytes())


@pytest.mark.parametrize("name", STEPS)
def test_the_verdict_and_the_quoted_cause(name):
    case = STEPS[name]

    failure = triage(step(case["log"], at="03:10:00"), case.get("files"))

    assert f"{failure.verdict} {failure.category}".startswith(case["want"]), failure.signature
    assert str(case["quote"]) in quoted(failure)


def test_an_echoed_script_is_no_evidence():
    failure = triage(step("", 'make || grep "No space left on device" log'))

    assert (failure.verdict, failure.retry) == ("unknown", True)
    assert "No space" not in quoted(failure)


def test_a_programs_own_group_is_output_not_an_echo():
    assert triage(step(f"##[group]Run the model\n{OOM}\n##[endgroup]")).verdict == "code"


def test_steps_that_passed_or_only_clean_up_are_set_aside():
    log = (
        step(DNS, failed=False) + step("KeyError: 'a'", "./test.sh") + step(DNS * 3, "./cleanup.sh")
    )

    failure = triage(log)

    assert (failure.verdict, failure.failed_step) == ("code", "Run ./test.sh")


def test_a_failure_that_the_job_went_on_from_was_allowed():
    assert triage(step(DNS) + step("working\n" * 20 + OOM, "./serve.sh")).verdict == "code"


def test_a_short_step_that_fails_in_the_wake_of_another_is_not_the_cause():
    log = step("working\n" * 20 + DNS) + step("KeyError: 'results'", "./report.sh")

    assert triage(log).verdict == "infra"


def test_github_knows_best_which_step_failed():
    log = step("working\n" * 20 + DNS) + step("KeyError: 'a'", "./test.sh", at="04:50:00")

    assert triage(log, ended_at=datetime(2026, 9, 11, 4, 50, 1, tzinfo=UTC)).verdict == "code"


def test_a_step_that_only_exits_passes_on_the_one_before():
    log = step(DNS, failed=False) + step("##[error]Broken", 'echo "::error::Broken"\nexit 1')

    assert triage(log).verdict == "infra"


def test_evidence_has_its_file_and_line_and_every_failing_role():
    files = {f"n{n}_prefill_w0.out": f"start\n{OOM}" for n in range(9)}

    failure = triage(step(""), files | {"n9_decode_w0.out": f"\n\n{OOM}"})

    assert [(one.file, one.line) for one in failure.evidence] == [
        ("n0_prefill_w0.out", 2),
        ("n9_decode_w0.out", 3),
    ]


def test_a_tests_title_is_quoted_only_with_its_own_error():
    report = "____ test_{} ____\nE   {}\n"
    errors = ["KeyError: 'a'", "ValueError: no size", "ValueError: no size"]

    failure = triage(step("".join(report.format(*pair) for pair in enumerate(errors))))

    lines = [one.text for one in failure.excerpt()["job.log"]]
    assert lines == [line for n in (0, 1) for line in report.format(n, errors[n]).splitlines()]


def test_a_cause_deep_in_a_long_line_is_quoted():
    failure = triage(step("x" * 400_000 + " " + OOM + " " + "y" * 9000))

    assert "CUDA out of memory" in failure.evidence[0].text
    assert len(failure.evidence[0].text) <= 500


def test_a_cause_survives_any_amount_of_noise():
    noise = "".join(f"request {n} failed: Connection reset by peer\n" for n in range(3000))

    failure = triage(step(""), {"server.log": f"{noise}{OOM}\n{noise}"})

    assert (failure.category, failure.evidence[0].line) == ("memory-budget", 3001)


def test_a_flood_of_repeats_is_skipped_without_losing_a_new_error_or_its_number():
    noise = "".join(f"request {n:x} failed: Connection reset by peer\n" for n in range(300_000))

    failure = triage(step(""), {"server.log": f"{noise}{noise}{OOM}\n{noise}"})

    assert (failure.category, failure.evidence[0].line) == ("memory-budget", 600_001)
    assert failure.notes == ()


def test_the_files_of_chained_tracebacks_are_listed_innermost_first():
    def traceback(error, *files):
        frames = "".join(f'  File "{file}", line 3, in f\n    g()\n' for file in files)
        return f"Traceback (most recent call last):\n{frames}{error}\n"

    log = traceback("KeyError: 0", "/unrelated.py") + traceback("KeyError: 1", "/cache.py")
    log += "\nDuring handling of the above exception, another exception occurred:\n\n"
    log += traceback(OOM, "/usr/lib/python3.12/runpy.py", "/moe.py", "/site-packages/torch/nn.py")

    assert triage(step(log)).frames == ("/moe.py", "/cache.py")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            f"[rank0]: {OOM}",
            "(Worker_TP3 pid=7) ERROR 09-19 20:05:23 [a.py:1] " + OOM.replace("2.00 G", "64 M"),
        ),
        (
            "ValueError: gb200-node07 lost 0x7f3a at 12:00:01",
            "ValueError: h100-cn2 lost 0x1 at 09:13:55",
        ),
        ("KeyError: '/tmp/tmpabcd/x' id=abcdef", "KeyError: '/tmp/tmpwxyz/x' id=fedcba"),
        ("ValueError: /home/a/m.py on host alpha", "ValueError: /opt/w/m.py on host beta"),
        (DNS, "curl: (6) Could not resolve host: other.example.org"),
        (
            "E0914 03:09:00.1 39 pool.cpp:281] Slice failed: local protection error",
            "E0915 11:00:07.2 512 pool.cpp:281] Slice failed: local protection error",
        ),
        (
            "alpha:7:7 [0] alloc.h:228 NCCL WARN Cuda failure 2 'out of memory'",
            "beta-2:91:95 [3] alloc.h:228 NCCL WARN Cuda failure 2 'out of memory'",
        ),
        ("KeyError: 'layers.0.w13'", "KeyError: 'layers.31.w13'"),
        ("OSError: Disk quota exceeded: 'a.json'", "OSError: Disk quota exceeded: 'b.cubin'"),
    ],
)
def test_a_signature_ignores_hosts_ranks_times_and_ids(one, other):
    assert triage(step(one)).signature == triage(step(other)).signature


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a: error: unrecognized arguments: --fp8", "a: error: unrecognized arguments: --fp4"),
        ("error[E0063]: a", "error[E0064]: a"),
        ("KeyError: 'layers.0.w13'", "KeyError: 'layers.0.q_proj'"),
        ("    assert ready\nAssertionError", "    assert sizes\nAssertionError"),
        (
            "ValidationError: 1 validation error for Config\n  Value error, no draft model",
            "ValidationError: 1 validation error for Config\n  Value error, no such dtype",
        ),
        ("FAILED a.py::test_a - assert 1 == 2", "FAILED a.py::test_b - assert 1 == 2"),
    ],
)
def test_a_signature_tells_causes_apart(one, other):
    assert triage(step(one)).signature != triage(step(other)).signature


def test_words_that_no_rule_knows_still_sign_a_failure():
    one, again, other, silent = (
        triage(step(f"Starting\n{said}"))
        for said in (
            "flux table 7 is not aligned on node3",
            "flux table 12 is not aligned on node8",
            "cannot seat the widget",
            "",
        )
    )

    assert one.signature == again.signature != other.signature
    assert (one.verdict, one.bare, silent.bare) == ("unknown", False, True)


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("gpu/gpu-*")), ids=lambda path: path.name)
def test_a_labelled_gpu_job(folder):
    case = json.loads((folder / "case.json").read_bytes())

    [failure] = triage_path(folder, rulebook())

    assert (failure.verdict, failure.retry) == (case["verdict"], case["retry"])
    assert any(mark in quoted(failure) for mark in case["evidence"])
