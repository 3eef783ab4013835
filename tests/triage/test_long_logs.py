"""Logs of many blocks, which two threads search."""

import gzip
import io
import random
import threading
from functools import partial

import pytest

from klaud.triage.read import archives, blocks
from klaud.triage.read.keywords import Keywords
from klaud.triage.read.scanner import Scanner
from tests.triage.jobs import OOM, notes, step, triage

KEYWORDS = Keywords(["no route"])
SMALL_BLOCK = 9000


def scanned(log, size):
    scanner = Scanner("log", KEYWORDS, pytest.fail)
    return scanner, scanner.scan(partial(io.BytesIO(log.encode()).read, size))


@pytest.mark.parametrize("seed", range(30))
def test_blocks_and_threads_give_what_reading_line_by_line_gives(seed):
    chance, lines = random.Random(seed), []
    for _ in range(12):
        share = chance.choice([0, 0, 0.01, 0.1, 0.9])
        for _ in range(chance.randrange(1500)):
            words = ["NO ROUTE", "failed, no route"] if chance.random() < share else ["ok", ""]
            # No two lines are of one kind, so a flood has no repeats to skip.
            unique = "".join(chance.choices("ghjkmpqsvwxyz", k=chance.randrange(10, 80)))
            lines.append(unique + chance.choice(words))
    lines.append("the end")
    log = chance.choice(["\n", "\r\n"]).join(lines)

    scanner, found = scanned(log, chance.randrange(1000, 30_000))

    expected = [(n, line) for n, line in enumerate(lines, 1) if "no route" in line.lower()]
    assert [(line.number, line.text) for line in found] == expected
    assert (scanner.last.number, scanner.last.text) == (len(lines), "the end")


def test_a_burst_of_errors_long_after_a_flood_is_read_in_full():
    flood, calm = "no route 1\n" * 30_000, "fine\n" * 20_000
    burst = "".join(f"no route {number}\n" for number in range(2, 3000))

    _, found = scanned(flood + calm + burst + calm, SMALL_BLOCK)

    texts = [line.text for line in found]
    assert texts.count("no route 1") < 15_000
    assert [text for text in texts if text != "no route 1"] == burst.splitlines()


def test_bursts_without_end_are_a_flood_too(monkeypatch):
    monkeypatch.setattr("klaud.triage.read.scanner.FLOOD_IN_ALL", 2000)
    burst = "no route 1\n" * 2000 + "fine\n" * 9000

    _, found = scanned(burst * 10 + "NO ROUTE to a new host\n" + burst, SMALL_BLOCK)

    texts = [line.text for line in found]
    assert len(texts) < 5000
    assert "NO ROUTE to a new host" in texts


def test_a_search_for_few_keywords_gives_all_of_them_or_none():
    assert KEYWORDS.find_few(b"no route, no route", 2) == [(8, "no route"), (18, "no route")]
    assert KEYWORDS.find_few(b"no route, no route", 1) is None
    assert KEYWORDS.find_few(b"fine", 1) == []


def test_a_reader_that_stops_early_leaves_no_thread():
    before = set(threading.enumerate())
    _, found = scanned("fine\n" * 50_000 + "no route\n" + "fine\n" * 50_000, SMALL_BLOCK)

    assert next(found).number == 50_001
    helpers = set(threading.enumerate()) - before
    found.close()

    assert [helper.is_alive() for helper in helpers] == [False]


@pytest.mark.parametrize("place", range(blocks.HELPER_BLOCKS + blocks.MAIN_BLOCKS))
def test_a_log_that_is_cut_off_keeps_the_cause_in_its_last_block(place):
    line = "Decode batch " + random.Random(0).randbytes(25).hex() + "\n"
    count = (blocks.SHORT_LOG + place) * archives.BLOCK // len(line) + 100
    rest = random.Random(1).randbytes(20_000).hex("\n", 40)
    packed = gzip.compress(f"{line * count}{OOM}\n{rest}".encode(), 1)

    failure = triage(step(""), {"server.log.gz": packed[:-5000]})

    assert (failure.evidence[0].line, failure.evidence[0].text) == (count + 1, OOM)
    assert notes(failure) == ["damaged"]
