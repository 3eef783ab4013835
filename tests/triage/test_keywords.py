import pytest

from klaud.triage.read.keywords import Keywords, words_of
from klaud.triage.rules import book
from klaud.triage.rules.book import rulebook

HEALTHY = """\
[2026-09-11 04:48:00 TP0] Decode batch. #running-req: 64, #token: 50021, cuda graph: True
[2026-09-11 04:48:00 TP0] Prefill batch. #new-seq: 2, #new-token: 4290, #queue-req: 0
[2026-09-11 04:48:00 TP0] Prefill batch. #new-seq: 429, #new-token: 500, #queue-req=503
INFO:     10.0.0.7:50312 - "POST /v1/completions HTTP/1.1" 200 OK
(APIServer pid=7) INFO 09-11 04:48:00 [loggers.py:123] Engine 000: GPU KV cache usage: 3.1%
(Worker_TP1 pid=9) WARNING 09-11 04:48:00 [moe.py:80] Using the default config, timeout=600
node1:7:9 [0] NCCL INFO Channel 00/0 : 0[0] -> 1[1] via P2P/IPC, connection established
Loading safetensors checkpoint shards:  42% Completed | 68/163 [00:41<00:57,  1.65it/s]
  Downloading torch-2.9.0-cp312-cp312-manylinux_2_28_x86_64.whl (899.7 MB)
go: downloading example.org/a/b v1.2.3
   Compiling serde v1.0.210
tests/test_api.py::test_reads_only_expected_files PASSED [ 12%]
#12 4.211 Setting up libssl3:amd64 (3.0.2-0ubuntu1) ...
"""


@pytest.mark.parametrize("line", HEALTHY.splitlines())
def test_no_rule_makes_klaud_read_a_line_that_healthy_logs_repeat(line):
    """Each costs a hundred times more than a skipped line. Reword the rule with that keyword."""
    assert rulebook().keywords.find(line.encode()) == []


def test_an_everyday_word_is_a_keyword_only_for_want_of_another():
    assert words_of("cannot.* download") == {"cannot"}
    assert words_of(r"download \d+") == {"download "}


def test_many_long_words_are_preferred_to_a_few_short_ones():
    words = words_of("(status|response|reply|answer|result|code)(:|: |=| = | )(500|503)")
    assert len(words) == 60
    assert "status: 503" in words


def test_a_word_that_holds_an_alarm_is_sought_only_in_lines_that_hold_the_alarm():
    keywords = Keywords(["failed to fetch", "no route"])
    line = b"FAILED to fetch a: no route"
    assert [word for _, word in keywords.find(line)] == ["fail", "no route"]
    assert keywords.held_by(line) == {"fail", "failed to fetch", "no route"}
    assert keywords.held_by(b"failed to start") == {"fail"}


def test_a_built_in_pattern_works_before_its_keywords_are_stored(monkeypatch, tmp_path):
    stored = rulebook().keywords
    (tmp_path / "keywords.json").write_text("{}")
    monkeypatch.setattr(book, "STORED_KEYWORDS", tmp_path / "keywords.json")
    examples = "\n".join(line for rule in book.built_in() for line in rule.matches).encode()

    assert book.Rulebook().keywords.find(examples) == stored.find(examples) != []
