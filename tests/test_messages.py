import re
from pathlib import Path
from string import Formatter

import pytest

import klaud
from klaud.messages import catalogue, say


def placeholders(text):
    return {field for _, field, _, _ in Formatter().parse(text) if field}


def test_every_message_has_both_languages_with_the_same_arguments():
    for key, texts in catalogue().items():
        assert texts.keys() == {"en", "zh"}, key
        assert placeholders(texts["en"]) == placeholders(texts["zh"]), key


def test_every_message_that_the_code_names_exists():
    source = "".join(p.read_text() for p in Path(klaud.__file__).parent.rglob("*.py"))

    assert set(re.findall(r'\bsay\(\s*"([\w.-]+)"', source)) <= catalogue().keys()


def test_a_released_message_keeps_its_key_and_needs_no_new_argument():
    """Stored records and maintainers' templates still name them, with the arguments of then."""
    for line in Path(__file__).with_name("released-messages.txt").read_text().splitlines():
        key, *arguments = line.split()
        assert placeholders(catalogue()[key]["en"]) <= set(arguments), key


def test_no_message_raises_whatever_arguments_were_stored():
    for key, texts in catalogue().items():
        assert all(say(key, since_renamed=1).text(language) for language in texts)


@pytest.mark.parametrize(("count", "text"), [(0, "0 files"), (1, "1 file"), (21, "21 files")])
def test_english_nouns_agree_with_their_number(count, text):
    assert str(say("post.files", count=count)) == text


def glossary():
    page = (Path(__file__).parents[1] / "docs/reference.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([a-z][a-z -]*) \| (.*?) \|", page.partition("## Glossary")[2], re.M)
    # These are also everyday verbs, which Chinese renders in other ways.
    return [row for row in rows if row[0] not in ("pass", "hold")]


def prose(text):
    """Without code and placeholders, but with the words that a plural chooses from."""
    return re.sub(r"`.*?`|\{\w+(:\.0)?\}|\{\w+:", " ", text)


@pytest.mark.parametrize(("english", "chinese"), glossary())
def test_a_term_of_the_glossary_is_always_translated_the_same_way(english, chinese):
    term = re.compile(rf"\b{english}s?\b", re.IGNORECASE)

    assert not [
        key
        for key, texts in catalogue().items()
        if term.search(prose(texts["en"])) and chinese not in texts["zh"]
    ]


def test_no_message_uses_a_word_that_the_glossary_has_replaced():
    replaced = re.compile(r"扫描|冒烟|指标回退|代码问题|\(s\)|\bcandidates?\b|\bgates?\b", re.I)

    assert not [
        key
        for key, texts in catalogue().items()
        if replaced.search(prose(" ".join(texts.values())))
    ]
