"""Trains the ranker on folders of labelled jobs: `python -m klaud.triage.rank.train FOLDER...`.

Each job is a folder with `job.log` or `job.log.gz`, and a `case.json` whose `evidence` lists
substrings of the lines that show the cause. Its `project` says which jobs belong together.
"""

import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel, Field, ValidationError

from klaud.errors import InputError
from klaud.triage.paths import examine_folder
from klaud.triage.rank.candidates import Candidate
from klaud.triage.rank.model import WEIGHTS, Weights, features, ranked, score, shipped, softmax
from klaud.triage.rules.book import rulebook

# A word that fewer projects print could be a name, a host or a secret, so it gets no weight.
LEAST_PROJECTS = 4
PASSES = 12
RATE = 0.25
SHRINKAGE = 0.01
FOLDS = 5
PLACES = (1, 3, 12)


class Label(BaseModel):
    evidence: list[Annotated[str, Field(min_length=1)]]
    project: str | None = None


@dataclass(frozen=True)
class Example:
    project: str
    lines: list[Candidate]
    evidence: list[str]

    def shows_cause(self, line: Candidate) -> bool:
        return any(mark in line.text for mark in self.evidence)


def examples_in(folder: Path) -> list[Example]:
    """The labelled jobs of a folder. Those that name no project count as one project."""
    found = []
    for file in sorted(folder.glob("*/case.json")):
        try:
            label = Label.model_validate_json(file.read_text(encoding="utf-8-sig"))
        except ValidationError:
            raise InputError(f"{file}: needs JSON with `evidence`, a list of strings") from None
        lines = examine_folder(file.parent, rulebook()).candidates()
        found.append(Example(label.project or folder.name, lines, label.evidence))
    if not found:
        raise InputError(f"{folder}: no folder in it has a case.json")
    return found


def train(examples: Sequence[Example], start: Weights) -> dict[str, float]:
    """Maximises the softmax probability of each job's labelled lines, with AdaGrad."""
    known = _common_features(examples) | start.keys()
    usable = [one for one in examples if any(map(one.shows_cause, one.lines))]
    sizes = Counter(one.project for one in usable)
    jobs = [
        (
            [[pair for pair in features(line) if pair[0] in known] for line in one.lines],
            [one.shows_cause(line) for line in one.lines],
            # A project with many logs must not decide the weights alone.
            sizes[one.project] ** -0.5,
        )
        for one in usable
    ]
    weights, squares = defaultdict(float, start), defaultdict[str, float](lambda: 0.1)
    chance = random.Random(0)
    for _ in range(PASSES):
        chance.shuffle(jobs)
        for lines, labels, importance in jobs:
            for name, slope in _gradient(lines, labels, weights).items():
                step = importance * (slope - SHRINKAGE * (weights[name] - start.get(name, 0)))
                squares[name] += step * step
                weights[name] += RATE * step / math.sqrt(squares[name])
    return {name: round(value, 2) for name, value in sorted(weights.items()) if abs(value) >= 0.02}


def _common_features(examples: Sequence[Example]) -> set[str]:
    projects = defaultdict(set)
    for example in examples:
        for line in example.lines:
            for name in (*line.words, *line.facts):
                projects[name].add(example.project)
    return {name for name, seen in projects.items() if len(seen) >= LEAST_PROJECTS or ":" in name}


def _gradient(
    lines: list[list[tuple[str, float]]], labels: list[bool], weights: Weights
) -> dict[str, float]:
    odds = softmax([score(line, weights) for line in lines])
    right = sum(odd for odd, label in zip(odds, labels, strict=True) if label)
    gradient = defaultdict[str, float](float)
    for line, odd, label in zip(lines, odds, labels, strict=True):
        pull = label * odd / right - odd
        for name, value in line:
            gradient[name] += pull * value
    return gradient


def cross_validated(examples: Sequence[Example]) -> dict[int, int]:
    """How many jobs have their cause within the best 1, 3 and 12 lines, project unseen."""
    projects = sorted({example.project for example in examples})
    found = dict.fromkeys(PLACES, 0)
    for fold in range(FOLDS):
        unseen = projects[fold::FOLDS]
        weights = train([one for one in examples if one.project not in unseen], {})
        for example in (one for one in examples if one.project in unseen):
            best = ranked(example.lines, weights)
            for place in PLACES:
                found[place] += any(map(example.shows_cause, best[:place]))
    return found


def main(
    folders: list[Path],
    fresh: Annotated[bool, typer.Option(help="Start from nothing, not from the weights.")] = False,
    validate: Annotated[bool, typer.Option(help="Cross-validate, and write nothing.")] = False,
    output: Path = WEIGHTS,
) -> None:
    """Train the ranker on folders of labelled jobs."""
    try:
        examples = [example for folder in folders for example in examples_in(folder)]
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    if validate:
        for place, count in cross_validated(examples).items():
            print(f"The cause is within the best {place} in {count} of {len(examples)} jobs.")
        return
    weights = train(examples, {} if fresh else shipped())
    output.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
    print(f"Wrote {len(weights)} weights from {len(examples)} jobs to {output}.")


if __name__ == "__main__":
    typer.run(main)
