"""What a run measured, and what the old image measured before it."""

from klaud.messages import Message
from klaud.recipes.family import Identity, key_of
from klaud.values import Value


class Measurement(Value):
    identity: Identity
    image: str | None
    metrics: dict[str, float]

    @property
    def key(self) -> str:
        return key_of(self.identity)


class Score(Value):
    identity: Identity
    task: str
    score: float
    samples: int | None

    @property
    def key(self) -> str:
        return eval_key(self.identity)


def eval_key(identity: Identity) -> str:
    """Eval rows state fewer fields than benchmark rows."""
    unstated = ("offload", "disagg", "workload")
    return key_of({name: value for name, value in identity.items() if name not in unstated})


class Results(Value):
    measurements: tuple[Measurement, ...] = ()
    scores: tuple[Score, ...] = ()


class Baseline(Results):
    """Frozen once, before any GPU work."""

    image: str
    date: str | None = None
    runs: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    note: Message | None = None
    """Why there are no numbers, if there are none."""
