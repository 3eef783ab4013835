"""Scores candidate lines with a linear model. `train.py` makes its weights."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from klaud.triage.rank.candidates import Candidate

WEIGHTS = Path(__file__).with_name("weights.json")
Weights = Mapping[str, float]


@cache
def shipped() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights


def features(line: Candidate) -> list[tuple[str, float]]:
    """Each feature with its value. Words share one unit of length, so long lines gain nothing."""
    share = 2 / max(4, len(line.words)) ** 0.5
    return [*((word, share) for word in line.words), *((fact, 0.5) for fact in line.facts)]


def ranked(lines: Sequence[Candidate], weights: Weights) -> list[Candidate]:
    """The lines, with the likeliest to show the cause first."""
    odds = softmax([score(features(line), weights) for line in lines])
    found = (replace(line, chance=odd) for line, odd in zip(lines, odds, strict=True))
    return sorted(found, key=lambda line: -line.chance)


def score(values: Sequence[tuple[str, float]], weights: Weights) -> float:
    return sum(weights.get(name, 0) * value for name, value in values)


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores, default=0)
    odds = [math.exp(one - top) for one in scores]
    total = sum(odds)
    return [odd / total for odd in odds]
