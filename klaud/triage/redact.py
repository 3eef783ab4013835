"""Removes credentials from text that came out of a log."""

from functools import cache
from typing import Any

import re2

MASK = "***"
SECRET_NAME = (
    r"token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|account|private)[_-]?key"
)
# The group `keep` is what stays of a match.
SECRETS = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)",
    r"(?P<keep>://)[^\s/@:]*:[^\s/]+(?P<after>@)",
    r"(?P<keep>https?://)[\w.-]{20,}(?P<after>@)",
    # The whole query of a signed link: its other parameters name the key and the account.
    r"(?i)(?P<keep>\?)(?:[^\s\"'<>?]*(?:&|\\u0026|&amp;))?"
    rf"[\w-]*(?:sig|signature|jwt|auth|key|hmac|{SECRET_NAME})=[^\s\"'<>)]*",
    r"(?i)(?P<keep>(?:authorization|cookie)[\"']?\s*[:=]\s*[\"']?"
    r"(?:(?:bearer|basic|token) )?)[^\s\"']{6,}",
    r"(?i)(?P<keep>\bbearer )[\w.~+/=-]{16,}",
    # `max_tokens=8192` and `eos_token: <|end|>` are no secrets, so a token must look like one.
    r"(?i)(?P<keep>token[\"']?\s*[:=]\s*[\"']?|--[\w-]*token )[\w.~+/-]{16,}=*",
    r"(?i)(?P<keep>(?:secret|passw(?:or)?d|passphrase|(?:api|access|account|private|secret)[_-]?key)"
    r"(?:[\"']\s*[:=]\s*[\"']?|=[\"']?|: [\"']))[^\s\"',;)]{4,}",
    r"(?i)(?P<keep>(?:[_-]secret|[_-]password|(?:api|access|secret)[_-]?key): "
    r"|--(?:password|api-key) )\S{6,}",
    r"\b(?:gh[pousr]_|github_pat_|glpat-|nvapi-|xox[abprs]-|pypi-AgE|dckr_pat_)[\w.-]{16,}",
    r"\b(?:hf|npm)_[A-Za-z0-9]{30,}|\bsk-[\w-]{24,}|\bAIza[\w-]{35}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"(?P<keep>hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]+",
)


@cache
def _patterns() -> list[Any]:
    return [re2.compile(pattern) for pattern in SECRETS]


def _masked(found: Any) -> str:
    parts = found.groupdict("")
    return f"{parts.get('keep', '')}{MASK}{parts.get('after', '')}"


def redact(text: str) -> str:
    """The text without tokens, passwords, private keys and the queries of signed links."""
    for pattern in _patterns():
        if pattern.search(text):
            text = pattern.sub(_masked, text)
    return text
