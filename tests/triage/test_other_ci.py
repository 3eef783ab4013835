"""Logs of GitLab, Travis, Jenkins and Slurm."""

import pytest

from tests.triage.jobs import DNS, quoted, step, triage

COMPILE = "a.c:3:5: error: expected ;"
DISK = "tar: write error: No space left on device"


def gitlab(earlier, failing, after):
    return (
        f"\x1b[32;1m$ ./setup.sh\x1b[0;m\n{earlier}\n\x1b[32;1m$ make\x1b[0;m\n{failing}\n"
        "section_start:1:after_script\r\x1b[0K\x1b[36;1mRunning after_script\x1b[0;m\n"
        "\x1b[32;1mRunning after script...\x1b[0;m\n\x1b[32;1m$ docker rm bench\x1b[0;m\n"
        f"{after}\n\x1b[31;1mERROR: Job failed: exit code 2\n"
    )


def older_gitlab(*parts):
    return "\n".join(line for line in gitlab(*parts).split("\n") if "section_start" not in line)


def stamped_gitlab(*parts):
    lines = gitlab(*parts).split("\n")
    return "\n".join(f"2026-09-11T04:48:00.000000Z 01O {line}" for line in lines[:-1])


def travis(earlier, failing, after):
    return (
        f"travis_time:start:1\r\x1b[0K$ ./setup.sh\r\n{earlier}\r\n"
        f"travis_time:start:2\r\x1b[0K$ make\r\n{failing}\r\n"
        f'\x1b[31;1mThe command "make" exited with 2.\x1b[0m\r\n{after}\r\n'
        "Done. Your build exited with 1.\r\n"
    )


def jenkins(_earlier, failing, after):
    return (
        f"[Pipeline] sh\n+ make\n{failing}\n[Pipeline] {{ (Declarative: Post Actions)\n{after}\n"
        "[Pipeline] End of Pipeline\nERROR: script returned exit code 2\nFinished: FAILURE\n"
    )


@pytest.mark.parametrize("log", [gitlab, older_gitlab, stamped_gitlab, travis, jenkins])
def test_only_the_command_that_failed_counts(log):
    failure = triage(log(DISK, COMPILE, DNS))
    silent = triage(log(DISK, "", DNS))

    assert (failure.category, failure.confidence, failure.notes) == ("compile-error", "firm", ())
    assert quoted(failure) == COMPILE
    assert (silent.verdict, silent.bare) == ("unknown", True)


@pytest.mark.parametrize("log", [gitlab, travis])
def test_the_failed_command_is_named(log):
    assert triage(log("", COMPILE, "")).failed_step == "make"


@pytest.mark.parametrize("command", ["./cleanup.sh", "make test-report"])
def test_gitlab_stops_at_the_failed_command_whatever_its_name(command):
    failure = triage(gitlab(DISK, COMPILE, DNS).replace("$ make", f"$ {command}"))

    assert (failure.failed_step, quoted(failure)) == (command, COMPILE)


def test_a_program_that_speaks_of_its_own_after_script_hides_nothing():
    assert quoted(triage(f"Running after script...\n{COMPILE}\n")) == COMPILE


@pytest.mark.parametrize(
    ("ending", "want"),
    [
        ("ERROR: Job failed (system failure): pod was deleted", "infra"),
        ("ERROR: Job failed (system failure): manifest for a/b:v9 not found", "code"),
        ("ERROR: Job failed: execution took longer than 1h0m0s seconds", "unknown"),
        ("No output has been received in the last 10m0s", "unknown"),
        ("slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 03:36:10 DUE TO PREEMPTION ***", "infra"),
        ("slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 03:36:10 ***", "unknown"),
        ("slurmstepd: error: Exceeded job memory limit", "code"),
    ],
)
def test_the_ci_systems_own_last_word_is_read(ending, want):
    assert triage(f"working\n{ending}\n").verdict == want


def test_a_step_of_actions_that_prints_another_log_stays_one_step():
    failure = triage(step(f"{COMPILE}\n\x1b[32;1m$ ls\x1b[0;m"))

    assert (failure.category, failure.failed_step) == ("compile-error", "Run ./ci.sh")
