import bz2
import gzip
import lzma
import os
import random
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klaud.triage import job
from klaud.triage.paths import triage_path
from klaud.triage.read import archives, lines, scanner
from klaud.triage.rules.book import rulebook
from tests.triage.jobs import OOM, notes, quoted, step, tarred, triage, zipped

NOISE = random.Random(0).randbytes(30_000).hex("\n", 40)
LOGS = {"notes.txt": "fine\n", "config.yaml": "KeyError: a", "w0.out": f"start\n{OOM}\n{NOISE}"}
PACKED = {
    "zip": zipped(LOGS),
    "tar.gz": tarred(LOGS),
    "tar.gz in zip": zipped({"logs.tar.gz": tarred(LOGS)}),
    "zip in tar.gz": tarred({"logs.zip": zipped(LOGS)}),
    "stored zip in stored zip": zipped(
        {"a.zip": zipped(LOGS, zipfile.ZIP_STORED)}, zipfile.ZIP_STORED
    ),
    "streamed zip in zip": zipped({"a.zip": zipped(LOGS, streamed=True)}),
    "gz": gzip.compress(LOGS["w0.out"].encode()),
    "xz": lzma.compress(LOGS["w0.out"].encode()),
}


@pytest.mark.parametrize("kind", PACKED)
def test_an_archive_gives_its_cause_whole_or_cut_short(kind):
    packed = PACKED[kind]

    whole = triage(step(""), {"logs": packed})
    cut = triage(step(""), {"logs": packed[: len(packed) * 2 // 3]})

    assert [(one.line, one.text) for one in whole.evidence] == [(2, OOM)]
    assert cut.evidence == whole.evidence
    assert (notes(whole), set(notes(cut))) == ([], {"damaged"})


def test_a_stored_zip_that_was_streamed_needs_its_index():
    packed = zipped(LOGS, zipfile.ZIP_STORED, streamed=True)

    whole, cut = (triage(step(""), {"logs": tarred({"a.zip": z})}) for z in (packed, packed[:-99]))

    assert (quoted(whole), notes(cut)) == (OOM, ["damaged"])


@pytest.mark.parametrize(
    "save",
    [
        lambda log: "\ufeff" + log.replace("\n", "\r\n"),
        lambda log: log.replace("\n", "\r"),
        lambda log: "".join(f"job\tstep\t{line}" for line in log.splitlines(True)),
        lambda log: log.replace("torch.", "\x1b[31mtorch.").replace("Error:", "Error\x1b[0m:"),
        lambda log: log.replace("Z torch.", "Z 10%\r20%\rtorch."),
        lambda log: log.replace("start", "st\udcffrt").encode(errors="surrogateescape"),
        lambda log: bz2.compress(log.encode()),
        lambda log: "".join(f"\x1b[32m{line}\x1b[0m\n" for line in log.splitlines()),
        str.rstrip,
        lambda log: log.replace(" ", "\u00a0"),
    ],
)
def test_a_log_as_people_save_it_reads_the_same(save):
    log = step(f"start\n{OOM}")

    assert triage(save(log)) == triage(log)


@pytest.mark.parametrize(
    ("log", "note"),
    [
        (b"", "empty"),
        (b"\0\1" + OOM.encode() + b"\0\2", "binary"),
        (step(OOM).encode("utf-16"), "binary"),
        (b"\x90" * 600 + b"\0\n" + "× ".encode() + b"\x91k\xf3\n", "binary"),
        (b"\x1f\x8b\x08nonsense", "damaged"),
        (b"\x28\xb5\x2f\xfdzstd", "unsupported"),
        (step("working", failed=False), "no-error"),
    ],
    ids=range(7),
)
def test_an_unreadable_log_is_unknown_and_says_why(log, note):
    failure = triage(log)

    assert (failure.verdict, notes(failure)) == ("unknown", [note])
    assert note != "binary" or not failure.evidence


def test_an_encrypted_zip_is_not_called_damaged():
    packed = bytearray(zipped({"a.log": OOM}))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1

    assert notes(triage(step(""), {"logs": bytes(packed)})) == ["unsupported"]


def test_a_folder_that_cannot_be_listed_is_noted(tmp_path, monkeypatch):
    (tmp_path / "artifacts/locked").mkdir(parents=True)
    (tmp_path / "artifacts/server.log").write_text(OOM)

    def scandir(path, listing=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return listing(path)

    monkeypatch.setattr(os, "scandir", scandir)
    [failure] = triage_path(tmp_path, rulebook())

    assert (failure.verdict, notes(failure)) == ("code", ["no-log", "unreadable"])


def test_each_limit_keeps_what_was_read_and_says_so(monkeypatch):
    monkeypatch.setattr(archives, "MOST_BYTES", 600_000)
    monkeypatch.setattr(archives, "MOST_FILES", 20)
    monkeypatch.setattr(scanner, "LONGEST_LINE", 100_000)
    monkeypatch.setattr(job, "MOST_LINES", 50)
    monkeypatch.setattr(scanner, "MOST_KEYWORDS", 500)
    deep = OOM.encode()
    for _ in range(9):
        deep = gzip.compress(deep)
    past = {
        "too-large": gzip.compress(b"\n" * 5_000_000),
        "too-many": tarred({f"{n}.log": "" for n in range(30)}),
        "flood": b"error\n" * 99,
        "wordy": b"error " * 999,
        "too-deep": deep,
        "long-line": b"x" * 300_000,
    }

    for note, content in past.items():
        failure = triage(step(OOM), {"logs": content})

        assert (failure.verdict, notes(failure)) == ("code", [note])


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda data: zipped({"a": data}), lambda data: tarred({"a": data})]
)
def test_a_bomb_is_dropped_and_the_next_file_is_read(monkeypatch, pack):
    monkeypatch.setattr(archives, "SPARE_BYTES", 100_000)
    bomb = pack(b"\n" * 9_000_000 + b"KeyError: never read\n")

    failure = triage(step(""), {"bomb": bomb, "logs": PACKED["tar.gz in zip"]})

    assert (quoted(failure), notes(failure)) == (OOM, ["swollen"])


def test_a_line_of_megabytes_hides_neither_its_cause_nor_the_next_lines():
    dump = '{"id": 1}, ' * 500_000

    inside, after = (triage(step(""), {"log": f"a\n{dump}{end}{OOM} {dump}"}) for end in " \n")

    assert (inside.category, inside.evidence[0].line) == ("memory-budget", 2)
    assert (after.category, after.evidence[0].line, notes(after)) == ("memory-budget", 3, [])


def test_a_long_line_is_not_cut_inside_a_secret():
    line = f"GET https://blob.example.org/a?sig={'Zq7' * 100} {'and so on ' * 190}"

    assert "Zq7" not in triage(line).model_dump_json()


@pytest.mark.parametrize("shift", range(-90, 30, 17))
def test_a_cause_is_found_wherever_a_block_ends(shift):
    for edge in (archives.BLOCK, archives.BLOCK - lines.CONTEXT):
        failure = triage(step(""), {"log": "\n" * (edge + shift) + OOM + "\n" * 9000})

        assert [(one.line, one.text) for one in failure.evidence] == [(edge + shift + 1, OOM)]


@pytest.mark.parametrize("shift", range(-60, 10, 13))
def test_a_cause_is_found_wherever_a_block_of_a_flood_ends(shift):
    noise = "request failed\n" * 80_000
    before = noise[: 2 * archives.BLOCK - lines.CONTEXT + shift]

    assert OOM in quoted(triage(step(""), {"log": f"{before}\n{OOM}\n{noise}"}))


@settings(max_examples=120)
@given(st.sampled_from(sorted(PACKED)), st.integers(-300, 600), st.binary(min_size=1, max_size=8))
def test_no_damage_to_an_archive_loses_the_logs_verdict(kind, at, junk):
    packed = bytearray(PACKED[kind])
    packed[at : at + len(junk)] = junk

    assert triage(step(OOM), {"logs": bytes(packed)}).verdict == "code"
