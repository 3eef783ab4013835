"""The lines of a failed step that might show the cause, each described by named features."""

import re
from dataclasses import dataclass
from itertools import pairwise

from klaud.triage.match.hits import Hit
from klaud.triage.match.output import Output
from klaud.triage.match.steps import Step
from klaud.triage.read.lines import message_of
from klaud.triage.rules.book import Rulebook
from klaud.triage.rules.terms import Phrase

LAST_LINES = 60
FROM_OTHER_STEPS = 15
MOST_CHARACTERS = 600
# Addresses, paths, dotted names, quotations and anything with a digit differ between projects.
PARTICULAR = re.compile(r"""\S*[/\\@\d]\S*|\b(?:\w+\.)+(?=\w)|'[^' ]*'|"[^" ]*"|`[^` ]*`""")
WORD = re.compile(r"[A-Z]?[a-z]{2,15}|[A-Z]{2,12}(?![a-z])")
PLACE_IN_CODE = re.compile(r"\.\w{1,5}[:(]\[?\d")


@dataclass(frozen=True)
class Candidate:
    number: int
    text: str
    hit: Hit | None
    words: tuple[str, ...]
    """Its words and pairs of words."""
    facts: tuple[str, ...]
    """What the rules made of it, its shape and where it stands."""
    chance: float = 0
    """Once it is ranked, the probability that of all candidates this one shows the cause."""


def candidates(step: Step, failed: list[Step], rules: Rulebook) -> list[Candidate]:
    """The step's hits, its last lines with a keyword and its last lines of all, in order.

    The other `failed` steps add a few lines each, in case the wrong step was chosen.
    """
    output, last = step.output, step.output.last
    ending = [*last.before(LAST_LINES), (last.number, last.text)] if last else []
    lines = {number: text for number, text in [*ending, *output.recent] if number > step.start}
    found = _described(lines, output, rules, ())
    for other in failed:
        if other is not step:
            lines = dict(list(other.output.recent)[-FROM_OTHER_STEPS:])
            found += _described(lines, other.output, rules, ("step:other",))
    return found


def _described(
    lines: dict[int, str], output: Output, rules: Rulebook, shared: tuple[str, ...]
) -> list[Candidate]:
    hits = {hit.line.number: hit for hit in [*output.tests.values()][:3] + output.hits}
    lines = lines | {number: hit.line.text for number, hit in hits.items()}
    kept = [(n, lines[n]) for n in sorted(lines) if not Phrase.FILLER.is_in(message_of(lines[n]))]
    end = output.last.number if output.last else max(lines, default=0)
    words = [_words(text) for _, text in kept]
    found, kinds, above = [], set(), "none"
    for at, (number, text) in enumerate(kept):
        kind = _kind(text, hits.get(number), rules)
        facts = [
            *shared,
            f"kind:{kind}",
            f"kind:{kind}:{'again' if kind in kinds else 'first'}",
            f"above:{above if number - 1 in lines else 'gap'}",
            f"from-end:{max(0, end - number).bit_length()}",
            f"copies:{words.count(words[at]).bit_length()}",
            f"length:{len(text).bit_length()}",
            *_shape(text),
        ]
        if not shared and (hit := hits.get(number)):
            facts.append(f"verdict:{hit.rule.verdict}")
        judged = None if shared else hits.get(number)
        found.append(Candidate(number, text, judged, words[at], tuple(facts)))
        kinds.add(kind)
        above = kind
    return found


def _kind(text: str, hit: Hit | None, rules: Rulebook) -> str:
    if hit:
        return "warning" if hit.is_warning else hit.rule.role
    matched = rules.matching(message_of(text))
    return f"dropped-{matched[0].role}" if matched else "unmatched"


def _shape(text: str) -> list[str]:
    shapes = {
        "indented": text.startswith((" ", "\t")),
        "heading": text.endswith(":"),
        "has-reason": ": " in message_of(text),
        "place-in-code": PLACE_IN_CODE.search(text),
        "link": "://" in text,
        "trouble": Phrase.TROUBLE.is_in(text),
        "below-error": Phrase.LOG_LEVEL_BELOW_ERROR.is_in(text[:160]),
    }
    return [f"shape:{name}" for name, holds in shapes.items() if holds]


def _words(text: str) -> tuple[str, ...]:
    plain = PARTICULAR.sub(" ", message_of(text)[:MOST_CHARACTERS])
    words = [word.lower() for word in WORD.findall(plain)]
    return tuple(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))
