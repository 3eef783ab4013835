"""Measurement noise, fitted to MI355X sweeps that ROCm/ATOM ran twice with one image.

Between two such runs throughput differed by 1.1% at the median and 9.3% at the 95th percentile,
and TTFT by 3.5% and 53%. Two runs do not show which one was disturbed, so a large jump is taken
to be a slowdown.
"""

import math
import random
from dataclasses import replace

from klaud.sandbox.numbers import Numbers

DAY_SPREAD, POINT_SPREAD, TTFT_SPREAD = 0.009, 0.006, 0.025
JUMP_RATE = 0.1


def day_factor(chance: random.Random) -> float:
    """How fast a cluster is on one day. Measuring again on that day does not average it out."""
    return math.exp(chance.gauss(0, DAY_SPREAD))


def noisy(numbers: Numbers, chance: random.Random) -> Numbers:
    """One measurement of a point whose true numbers are given."""
    speed = chance.gauss(0, POINT_SPREAD) - _jump(chance, 0.125, 2.5, most=0.6)
    wait = chance.gauss(0, TTFT_SPREAD) + _jump(chance, 0.9, 3, most=1.6)
    measured = numbers.scaled(math.exp(speed))
    return replace(measured, ttft=measured.ttft * math.exp(wait))


def _jump(chance: random.Random, scale: float, tail: float, most: float) -> float:
    jumps = chance.random() < JUMP_RATE
    return min(scale * (chance.paretovariate(tail) - 1), most) if jumps else 0
