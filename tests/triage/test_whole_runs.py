"""GitHub's log archive and the output of `gh run view --log`."""

import gzip
import io
import random
import sys
from pathlib import Path

import pytest

from klaud.triage.paths import require_job, triage_path
from klaud.triage.rules.book import rulebook
from tests.triage.jobs import DNS, notes, step, zipped

ECC = "RuntimeError: CUDA error: uncorrectable ECC error encountered"
GREEN = step("Traceback (most recent call last):\nKeyError: 'a'\n" + "ok\n" * 9000, failed=False)
JOBS = {"lint": GREEN, "bench (tp8)": step(ECC), "docs": step(DNS)}
TOP = {f"{n}_{name}.txt": log for n, (name, log) in enumerate(JOBS.items())}
STEPS = {
    f"{name}/{file}": text
    for name, log in JOBS.items()
    for file, text in {"1_Set up job.txt": "Runner", "2_Run.txt": log, "system.txt": ""}.items()
}
DUMP = "".join(f"{job}\tRun\t{x}" for job, log in JOBS.items() for x in log.splitlines(True))
FILES = {
    "archive": zipped(TOP | STEPS),
    "archive without steps": zipped(TOP),
    "archive of steps alone": zipped(STEPS),
    "archive packed again": zipped({f"logs_7/{name}": x for name, x in (TOP | STEPS).items()}),
    "dump": DUMP.encode(),
    "dump saved on Windows": ("\ufeff" + DUMP.replace("\n", "\r\n")).encode(),
    "packed dump": gzip.compress(DUMP.encode()),
}
RED = [("bench (tp8)", "gpu-fault", ECC), ("docs", "network", DNS)]


def results(path):
    require_job(path)
    return [(f.job, f.category, f.evidence[0].text) for f in triage_path(path, rulebook())]


@pytest.mark.parametrize("kind", FILES)
def test_each_failed_job_gets_a_result_from_a_file_or_standard_input(kind, tmp_path, monkeypatch):
    (tmp_path / "logs").write_bytes(FILES[kind])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES[kind])))

    assert results(tmp_path / "logs") == results(Path("-")) == RED


def test_the_unzipped_archive_reads_the_same(tmp_path):
    for name, text in (TOP | STEPS).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    assert results(tmp_path) == RED


def test_line_numbers_are_those_of_the_dump(tmp_path):
    (tmp_path / "dump").write_text(DUMP)

    lines = [one.evidence[0] for one in triage_path(tmp_path / "dump", rulebook())]

    assert [DUMP.splitlines()[one.line - 1].endswith(one.text) for one in lines] == [True, True]


def test_a_run_with_no_failed_step_blames_no_job(tmp_path):
    (tmp_path / "logs.zip").write_bytes(zipped({"0_a.txt": GREEN, "1_b.txt": GREEN}))

    [failure] = triage_path(tmp_path / "logs.zip", rulebook())

    assert (failure.verdict, failure.evidence, notes(failure)) == ("unknown", (), ["no-error"])


LONG = step(random.Random(0).randbytes(400_000).hex("\n", 40))
LONG_DUMP = DUMP + "".join(f"last\tRun\t{line}" for line in LONG.splitlines(True))
CUT_OFF = {
    "archive without its index": zipped(TOP | STEPS)[:-30],
    "archive cut in a job": zipped(TOP | {"3_last.txt": LONG})[:-9000],
    "streamed archive": zipped(STEPS | TOP | {"3_last.txt": LONG}, streamed=True)[:-9000],
    "packed dump": gzip.compress(LONG_DUMP.encode())[:-9000],
}


@pytest.mark.parametrize("kind", CUT_OFF)
def test_a_cut_off_run_gives_the_failed_jobs_before_the_cut_and_says_so(kind, tmp_path):
    (tmp_path / "logs").write_bytes(CUT_OFF[kind])

    failures = triage_path(tmp_path / "logs", rulebook())

    assert results(tmp_path / "logs") == RED
    assert [set(notes(failure)) for failure in failures] == [{"damaged"}] * 2


def test_a_run_cut_off_before_any_failure_blames_no_job(tmp_path):
    (tmp_path / "logs").write_bytes(zipped({"0_a.txt": GREEN, "1_b.txt": LONG})[:-9000])

    [failure] = triage_path(tmp_path / "logs", rulebook())

    assert (failure.verdict, failure.evidence) == ("unknown", ())
    assert "damaged" in notes(failure)


def test_a_cut_off_zip_of_other_logs_is_still_one_job(tmp_path):
    (tmp_path / "logs").write_bytes(zipped({"server.log": ECC})[:-30])

    assert results(tmp_path / "logs") == [(str(tmp_path / "logs"), "gpu-fault", ECC)]
