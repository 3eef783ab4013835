"""Reads the sentences in which an engine says that something is deprecated or gone."""

import re
from collections.abc import Collection

from klaud.engines.surface import Notice

LONGEST_TEXT = 300
DEPRECATED = re.compile(
    r"^\W*(?:note: \S+ is )?(?:deprecated|removed)\b|^[^.:]*[\[(]deprecated\b"
    r"|[\[(]deprecated\b[^])]*[])]\W*$|\bthis (?:option|flag|arg\w*) (?:is|has been) deprecated",
    re.IGNORECASE,
)
GONE = re.compile(r"removed|no longer|no effect|is ignored", re.IGNORECASE)
INERT = re.compile(r"\b(?:has|had) no effect\b|\bno-op\b", re.IGNORECASE)
CONVERTS = re.compile(r"\bmaps to\b|\bunit\b|\binvert|\bopposite\b|\(in \w+\)", re.IGNORECASE)

_LEAD = r"(?i:\b(?:use|pass|alias (?:for|of)|renamed to|replaced (?:by|with)|in favou?r of)) "
# A sentence that goes on in any other way sets conditions, so it names no direct replacement.
_END = r"(?= instead(?! of)| for | to |[.;)](?: |$)|$)"
_FLAG = r"--[a-z][\w{},-]*[\w}](?:\.\w+)*(?:[= ](?!(?:instead|for|to)\b)\w(?:[\w.-]*\w)?)?"
FLAGS = re.compile(rf"{_LEAD}({_FLAG}(?: (?:and )?{_FLAG})*){_END}")
VARIABLE = re.compile(rf"{_LEAD}([A-Z][A-Z0-9]*_[A-Z0-9_]+){_END}")
# "Pass --x to get …" tells of another way to one behaviour, and not of the variable's successor.
VARIABLE_OR_FLAGS = re.compile(
    rf"{_LEAD}([A-Z][A-Z0-9]*_[A-Z0-9_]+|{_FLAG}(?: {_FLAG})*(?! for | to )){_END}"
)
KEY = re.compile(rf"{_LEAD}([a-z]\w*(?:\.\w+)*){_END}")
NAMED = re.compile(r"(?<![\w-])--[A-Za-z][\w.-]*(?<!\.)|\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b")


def notice_of(text: str, at: str, advice: re.Pattern[str], *, fatal: bool = False) -> Notice:
    """Read a notice's text. `advice` is the pattern of the replacements that it may name."""
    text = " ".join(text.split())
    plain = re.sub("[`'\"]", "", text[: 4 * LONGEST_TEXT])
    plain = re.sub(r"\b[Ss]et (--\S+) to (\w+) instead", r"use \1=\2 instead", plain)
    found = advice.search(re.sub(r"\b[Ss]et (\S+) instead", r"use \1 instead", plain))
    return Notice(
        text=text[:LONGEST_TEXT],
        replacement=tidy(found[1]) if found else None,
        fatal=fatal,
        inert=bool(INERT.search(text)),
        converts=bool(CONVERTS.search(text)),
        at=at,
    )


def key_notice(
    name: str, text: str, at: str, neighbours: Collection[str], *, marked: bool
) -> Notice | None:
    """The notice in a key's text, if any. Only a neighbour, or a key in one, can replace it."""
    says_so = re.match(rf"\W*{name}\W* is deprecated", text, re.IGNORECASE)
    if not (marked or says_so or DEPRECATED.search(text)):
        return None
    notice = notice_of(text, at, KEY)
    outermost = (notice.replacement or "").partition(".")[0]
    return notice if outermost in neighbours else notice.but(replacement=None)


def points_elsewhere(text: str, name: str) -> bool:
    """Whether it mentions another flag or variable, which may have to take this one's place."""
    return any(not other.startswith(name) for other in NAMED.findall(text))


def tidy(replacement: str) -> str:
    """Writes `--a x` as `--a=x`, and spells out `--a-{b,c}`."""
    joined = re.sub(r" (?!--)", "=", replacement.replace(" and ", " "))
    words = []
    for word in joined.split():
        if braces := re.fullmatch(r"(.*)\{(.+)\}(.*)", word):
            words += [braces[1] + part + braces[3] for part in braces[2].split(",")]
        else:
            words.append(word)
    return " ".join(words)
