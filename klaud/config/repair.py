"""What a repair may change, and where repairs come from."""

from datetime import timedelta
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from klaud.config.section import Count, Duration, Pattern, Section

Fraction = Annotated[float, Field(gt=0, lt=1)]


def _spelled(value: object) -> object:
    """Return a value as text, since YAML reads `0`, `0.85` and `true` as other types."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


class ConfiguredEdit(Section):
    """Names one flag or variable, and does one thing to it."""

    flag: str | None = None
    """The flag. Dashes are optional."""
    variable: str | None = None
    """The environment variable."""
    set: Annotated[str | int | float | bool | None, BeforeValidator(_spelled)] = None
    """Its new value. It is added if the recipe lacks it."""
    rename: str | None = None
    """Its new name. The value stays."""
    drop: bool = False
    """Removes it."""

    @property
    def kind(self) -> Literal["flag", "variable"]:
        return "flag" if self.flag else "variable"

    @property
    def name(self) -> str:
        return (self.flag or self.variable or "").lstrip("-")

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if bool(self.flag) == bool(self.variable):
            raise ValueError("give either `flag` or `variable`")
        if (self.set is not None) + bool(self.rename) + self.drop != 1:
            raise ValueError("give exactly one of `set`, `rename` and `drop`")
        return self


class ConfiguredRemedy(Section):
    name: str = Field(pattern=r"^\w[\w.-]{0,59}$")
    """Shown in commits and comments."""
    signature: Pattern
    """Searched for in a failure's signature and quoted lines."""
    edits: list[ConfiguredEdit] = Field(min_length=1)
    """Made to the role that failed."""
    families: list[str] = ["*"]
    """Names or globs of the families that it is for."""
    costs_performance: bool = False
    """Warn that it can cost performance."""
    any_hardware: bool = False
    """Once it passes, siblings on any hardware start with it."""

    @field_validator("name")
    @classmethod
    def _is_free(cls, name: str) -> str:
        """Refuse a name that klaud uses for its own repairs."""
        if name in ("bare-tag", "previous-tag", "move-companion", "model"):
            raise ValueError(f"{name} is the name of a built-in remedy")
        return name


class Model(Section):
    provider: Literal["anthropic", "openai"]
    """`openai` fits any compatible server."""
    api: Literal["chat", "responses"] | None = None
    """For `openai`. By default, `responses` for OpenAI's own server or reasoning models."""
    name: str
    """The model, as the server calls it."""
    url: str | None = Field(default=None, pattern=r"^https?://")
    """The base URL of another server."""
    calls: Count = 4
    """Calls for one bump."""
    tokens: Count = 60_000
    """Input and output tokens for one bump."""
    time: Duration = timedelta(minutes=4)
    """Waiting time for one bump."""


class Repairs(Section):
    protected: list[Pattern] = []
    """More flags and variables that no edit may touch, matched in lower case with dashes."""
    memory_step: Fraction = 0.05
    """How far one repair moves the GPU memory fraction."""
    memory_floor: Fraction = 0.7
    """The lowest memory fraction that a repair sets."""
    memory_ceiling: Fraction = 0.95
    """The highest memory fraction that a repair sets."""
    remedies: list[ConfiguredRemedy] = []
    """Your own remedies, tried first."""
    workarounds: bool = True
    """Use the built-in list of known workarounds."""
    lesson_life: Duration = timedelta(days=14)
    """How long siblings reuse a repair."""
    canary: bool = True
    """One family tries a new image before others on its hardware."""
    canary_wait: Duration = timedelta(hours=24)
    """How long they wait for its smoke."""
    crash_hold: Duration = timedelta(days=1)
    """How long siblings avoid a crashed image. Each crash doubles it."""
    pause_after: Count = 3
    """Pause a cluster when this many bumps are stuck on one failure there. 0 never pauses."""
    pause_window: Duration = timedelta(hours=12)
    """How close together those failures must be."""
    pause: Duration = timedelta(hours=2)
    """How long the cluster then gets no new run."""
    model: Model | None = None
    """A language model, asked when no remedy is left. Needs `klaud[llm]`."""

    @model_validator(mode="after")
    def _floor_below_ceiling(self) -> Self:
        if self.memory_floor > self.memory_ceiling:
            raise ValueError("`memory-floor` is above `memory-ceiling`")
        return self
