"""How failed jobs are read."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from klaud.config.section import Pattern, Section
from klaud.messages import Language

Role = Literal[
    "harmless",
    "recovery",
    "link",
    "test",
    "report",
    "test-output",
    "service",
    "last-words",
    "hint",
    "cause",
    "consequence",
    "shutdown",
    "symptom",
    "wrapper",
    "exception",
    "complaint",
]


def _linear(pattern: str) -> str:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        problem = error.args[0].decode(errors="replace")
        raise ValueError(f"not an RE2 expression (no lookaround or \\1): {problem}") from None
    if compiled.search(""):
        raise ValueError("matches every line")
    return pattern


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _by_language(value: object) -> object:
    return {"en": value} if isinstance(value, str) else value


Lines = Annotated[list[str], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Linear = Annotated[str, AfterValidator(_linear)]
Patterns = Annotated[list[Linear], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Wording = Annotated[
    dict[Language, str],
    BeforeValidator(_by_language, json_schema_input_type=str | dict[Language, str]),
]
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]*$", max_length=60)]


class Rule(Section):
    id: Name
    """Its name. A built-in rule of that name is replaced."""
    patterns: Annotated[Patterns, Field(min_length=1)]
    """RE2 expressions, matched without regard to case against each line less its log prefix."""
    unless: Patterns = []
    """The rule skips lines that match one of these."""
    near: Patterns = []
    """If given, one of these must match the line or one of the six before it."""
    role: Role = "cause"
    """What a matching line [means](triage.md#your-own-rules)."""
    verdict: Literal["infra", "code", "unknown"] = "unknown"
    """The verdict when this line is the cause."""
    confidence: Literal["firm", "tentative"] = "firm"
    """`tentative` if both a machine and a commit can produce the line."""
    retry: bool = True
    """For `infra`, whether a rerun can help."""
    category: Name = "undetermined"
    """The kind of cause."""
    explanation: Wording = {}
    """What happened: one text, or one each for `en` and `zh`."""
    next_step: Wording = {}
    """What to do about it, in the same form."""
    affects: list[str] = []
    """Rules or categories that a `recovery` clears, or that this line explains instead."""
    needs_remote: bool = False
    """In category `network`, count the line only if it or one near it names a remote service."""
    share: tuple[float, float] | None = None
    """Bounds on the ratio of the pattern's groups `part` and `whole`."""
    matches: Lines = []
    """Example lines that the rule must match. They are checked before it is used."""
    ignores: Lines = []
    """Example lines that it must not match."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.role == "cause" and "verdict" not in self.model_fields_set:
            raise ValueError("a cause needs a verdict: infra, code or unknown")
        if self.share and not all("<part>" in p and "<whole>" in p for p in self.patterns):
            raise ValueError("`share` needs the groups (?P<part>...) and (?P<whole>...)")
        return self


class Triage(Section):
    log_artifacts: Pattern = "(?i)log"
    """Matches the names of artifacts that hold logs."""
    gates: Pattern = r"(?i)status.check|all.green|\bgate\b|\bci.(ok|success|status)|^collect[-_ ]"
    """Matches the names of jobs that sum up others. If others failed first, they are ignored."""
    point: Pattern = "(.+)"
    """Its first group is the part of a job's name that says what the job tests."""
    preempted_by: list[str] = []
    """Logins of schedulers. A run that one of them, or any App, cancels is run again."""
    max_jobs: Annotated[int, Field(ge=1, strict=True)] = 250
    """How many failed jobs to read at a time. Each costs about three requests."""
    rerun_tentative: bool = False
    """Let `triage --rerun` also try tentative failures once."""
    rules: list[Rule] = []
    """Your own rules. On a line that both match, yours wins over a built-in one."""
