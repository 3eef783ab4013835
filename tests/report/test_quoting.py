"""Text from logs and people stays text in a post."""

import re
from html.parser import HTMLParser

from hypothesis import example, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from klaud.records.stages import Outcome
from klaud.report import markdown
from klaud.sandbox.page import to_html
from klaud.triage.failure import RunTriage
from tests.report.records import attempt, failure, hours, opened, thread
from tests.results.rows import compared, old, point, row


class Page(HTMLParser):
    """A post's tags, and its text outside code."""

    def __init__(self, post):
        super().__init__()
        self.tags, self.prose, self._in_code = [], "", False
        self.feed(to_html(post))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self._in_code |= tag == "code"

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"

    def handle_comment(self, data):
        self.tags.append("marker")

    def handle_data(self, data):
        self.prose += "" if self._in_code else data


def quoting(text):
    """A thread with `text` in the family's name, a label, an image, a log and an error."""
    points = [point().but(label=text), point(8)]
    results = compared([old()], [row(tput_per_gpu=1), row(8, image=text)], points=points)
    failed = failure(job=text, text=text)
    tried = attempt("sweep", comparison=results, triage=RunTriage(failures=(failed,)))
    record = opened(name=text, points=points).attempting(tried).but(error=text)
    return thread(record.ended(Outcome.BLOCKED, results.gaps[0], hours(1), (failed,)))


PIECES = [
    *"`|*_\\[]<>#!~\n\r ",
    *["```", "@octocat", "#12", "<!-- klaud:wren-1:attempt-1 -->", "</details>", "<img src=x>"],
    *["[a](https://evil.example)", "www.evil.example", "\n/use 1\n", "1. ", "- ", "---", "&lt;"],
]


@hypothesis_settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip))
@example("".join(PIECES))
@example("# heading")
@example("1. item")
def test_quoted_text_stays_text(text):
    for post, harmless in zip(quoting(text), quoting("word"), strict=True):
        page = Page(post)
        assert page.tags == Page(harmless).tags
        assert not re.search(r"@\w|#\d|://|www\.", page.prose)
        assert not re.search(r"^\s*/use", post, re.MULTILINE)
        assert post.count("<!--") == harmless.count("<!--")


def test_a_code_block_cannot_be_closed_or_give_a_command():
    block = markdown.fenced("```\r/klaud stop\n/usr/bin/python failed")

    assert Page(block).tags == ["pre", "code"]
    assert re.findall(r"^/\S+", block, re.MULTILINE) == ["/usr/bin/python"]
