"""The names by which the code refers to rules and wording. The files beside this define them."""

from enum import StrEnum, auto
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml

from klaud.config.triage import Rule
from klaud.triage.rules.patterns import any_matches


@cache
def definitions(name: str) -> dict[str, Any]:
    """The entries of `traits` or `phrases`, keyed like the values of their enum."""
    entries = yaml.load(Path(__file__).with_name(f"{name}.yml").read_bytes(), yaml.CSafeLoader)
    return {key.replace("-", "_"): entry for key, entry in entries.items()}


class Trait(StrEnum):
    """A property that some rules share. `traits.yml` explains each and lists its rules."""

    REQUEST = auto()
    OFTEN_LOCAL = auto()
    DISK = auto()
    FATAL = auto()
    OUTAGE = auto()
    MISTAKE = auto()
    CONTENDED = auto()
    MATCHED_LAST = auto()
    NEVER_A_WARNING = auto()
    QUOTES_CODE = auto()
    DEATH = auto()
    NO_REASON = auto()
    AMBIGUOUS = auto()
    CRASH = auto()
    STARTS_SERVER = auto()
    GPU_TAKEN = auto()
    NEEDS_EARLIER_STEP = auto()
    ANNOTATED = auto()
    FOR_SILENCE = auto()
    FOR_UNKNOWN_ERROR = auto()
    FOR_TEARDOWN = auto()
    FOR_LOCAL_REQUEST = auto()
    FOR_FAILED_DOWNLOAD = auto()
    FOR_ANY_HOST = auto()

    def of(self, rule: Rule) -> bool:
        """Whether the rule has this trait."""
        ids, categories = self._holders
        return rule.id in ids or rule.category in categories

    @cached_property
    def _holders(self) -> tuple[set[str], set[str]]:
        entry = definitions("traits")[self]
        return set(entry.get("rules", ())), set(entry.get("categories", ()))


class Phrase(StrEnum):
    """A kind of wording. `phrases.yml` has its patterns and examples."""

    LOG_LEVEL_BELOW_ERROR = auto()
    CAUGHT = auto()
    RAISED = auto()
    ASSERTION_RAISED = auto()
    EXPECTED_BY_TEST = auto()
    WILL_RETRY = auto()
    TOLERATED = auto()
    INTRODUCES_TRACEBACK = auto()
    LOCAL_ADDRESS = auto()
    ABOUT_FETCHING = auto()
    GOT_NOTHING = auto()
    REQUEST_REFUSED = auto()
    DAMAGED_FILE = auto()
    PART_OF_TRACE = auto()
    REASON_BELOW = auto()
    TROUBLE = auto()
    FILLER = auto()

    def is_in(self, text: str) -> bool:
        entry = definitions("phrases")[self]
        return any_matches(entry["patterns"], text) and not any_matches(
            entry.get("unless", ()), text
        )
