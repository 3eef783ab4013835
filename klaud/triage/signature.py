"""Names a cause so that it reads the same on every host, rank and day."""

import hashlib
import re
from collections.abc import Iterable

LONGEST = 160
# In order: what an earlier entry replaces, a later one no longer sees.
VARYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^[EFWI]\d{4} [\d:.]+ +\d+ \S+\] |^\S+:\d+:\d+ \[\d+\] \S+ ", ""),  # glog, NCCL
        (r"\b[a-z][a-z0-9+]{1,12}://[^\s'\")>]+", "URL"),
        (r"\[[^\]]{0,80}(?:(?i:rank|pid)|\d\d:\d\d)[^\]]{0,80}\]:?", ""),
        (r"(?:\b[A-Z]:)?[\\/](?:tmp|temp)[\\/][^\s'\":,)]+", "TMP"),
        (r"(?:\b[A-Z]:)?[\w.@~+-]{0,80}(?:[\\/][\w.@~+-]+)*[\\/](?=[\w.-])", ""),
        (
            r"\b((?i:host(?:name)?|node|runner|pod|user|(?:\w{1,20}_)?id))"
            r"([=:] ?)['\"]?[\w.-]+['\"]?",
            r"\1\2N",
        ),
        (r"\b((?:on|from|to) (?:host|node|runner|pod)) [\w.-]+", r"\1 N"),
        (r"\b0x[0-9a-fA-F]+|\b(?=[a-f]*\d)[0-9a-f]{7,}(?:-[0-9a-f]{4,})*\b", "N"),
        (r"\d[\d.]* ?(?:[KMGT]i?B|bytes|ms|s|seconds?|minutes?)\b", "N"),
    )
]
WORD = re.compile(r"[\w.-]+")
# Digits that tell one cause from another: flags, compilers' codes, architectures, file names.
MEANT = re.compile(
    r"--[\w-]+|[A-Z]{1,4}\d{3,5}|(?:sm_|gfx)\w+|[a-z]{1,6}(?:8|16|32|64)|\w+\.[a-z]{1,4}"
)
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
NAME = re.compile(r"[A-Za-z_][\w.]*")
PLACE = re.compile(r"(?i)(?:node|host|gpu|cn|rank|worker|cuda|[tdep]p)_?\d")


def _word(found: re.Match[str]) -> str:
    word = found[0].rstrip(".")
    end = found[0][len(word) :]
    if not any(map(str.isdigit, word)) or (MEANT.fullmatch(word) and not PLACE.search(word)):
        return found[0]
    # A name in quotes is a key or a choice. Only its layer and expert numbers vary.
    quoted = found.string[found.start() - 1 : found.start()] in ("'", '"', "`")
    if quoted and NAME.fullmatch(word) and not PLACE.search(word):
        return re.sub(r"\b\d+\b|\d{3,}", "N", word) + end
    if IDENTIFIER.fullmatch(word) and "_" in word:
        return re.sub(r"\d+", "N", word) + end
    return "N" + end


def normalised(message: str) -> str:
    text = message[:600]
    for pattern, replacement in VARYING:
        text = pattern.sub(replacement, text)
    text = re.sub(r"N(?:[:, ]+N)+\b", "N", WORD.sub(_word, text))
    return " ".join(text.split())[:LONGEST]


def digest(names: Iterable[str]) -> str:
    """A short hash of a set of tests, whatever their order and their parameters."""
    stems = sorted({name.partition("[")[0] for name in names})
    return hashlib.sha256("\n".join(stems).encode(errors="replace")).hexdigest()[:8]
