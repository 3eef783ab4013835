"""What a dispatched workflow makes of its inputs."""

import argparse
import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from klaud.config.workflows import Dispatched
from klaud.recipes.family import Family, Point

SEQUENCE_LENGTHS = {"1k1k": "1024/1024", "8k1k": "8192/1024"}


@dataclass
class Inputs:
    """A dispatch's inputs, read by the placeholder that the config fills each with."""

    how: Dispatched
    values: Mapping[str, str]

    def __getitem__(self, placeholder: str) -> str:
        names = (name for name, text in self.how.inputs.items() if f"{{{placeholder}}}" in text)
        return next((self.values[name] for name in names if name in self.values), "")

    @property
    def wants_evals(self) -> bool:
        return not (self._generator and self._generator.no_evals)

    def families(self, known: Mapping[str, Family]) -> list[Family]:
        text = f" {(self['family'] or self['families']).replace(chr(39), ' ')} "
        return [family for name, family in known.items() if f" {name} " in text]

    def points(self, family: Family) -> list[Point]:
        """The points that the inputs select. Without a selection, a workflow runs all."""
        if listed := self["points"]:
            identities = json.loads(listed[listed.index("[") : listed.rindex("]") + 1])
            return [point for point in family.points if _is_listed(point, family, identities)]
        if options := self._generator:
            points = family.smoke_points if options.smoke else family.points
            return [point for point in points if _is_selected(point, options)]
        words = re.split(r"[\s,=]+", f"{self['selection']} {self['concurrencies']}")
        wanted = {int(word) for word in words if word.isdecimal()}
        return [point for point in family.points if not wanted or point.concurrency in wanted]

    @cached_property
    def _generator(self) -> argparse.Namespace | None:
        """The options of InferenceX's `generate_sweep_configs.py test-config`."""
        if not (command := self.values.get("generate-cli-command")):
            return None
        parser = argparse.ArgumentParser(exit_on_error=False)
        parser.add_argument("--conc", nargs="+", type=int)
        parser.add_argument("--scenario-type", nargs="+")
        parser.add_argument("--seq-lens", nargs="+", choices=SEQUENCE_LENGTHS)
        parser.add_argument("--no-evals", action="store_true")
        parser.add_argument("--smoke", action="store_true")
        return parser.parse_known_args(shlex.split(command))[0]


def _is_listed(point: Point, family: Family, identities: list[dict[str, str]]) -> bool:
    return point.identity in identities or point.identity | {"family": family.name} in identities


def _is_selected(point: Point, options: argparse.Namespace) -> bool:
    workload = point.identity["workload"]
    others = {"agentic": "agentic-coding", "video": "video-generation"}
    scenario = others.get(workload, "fixed-seq-len")
    lengths = [SEQUENCE_LENGTHS[name] for name in options.seq_lens or ()]
    return (
        (not options.conc or point.concurrency in options.conc)
        and (not options.scenario_type or scenario in options.scenario_type)
        and (not lengths or workload in (*others, *lengths))
    )
