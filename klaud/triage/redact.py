"""Removes credentials from text that came out of a log."""

import re
from functools import cache
from typing import Any

import re2

MASK = "***"
PASSWORD = r"secret|passw(?:or)?d|passphrase|(?:api|access|account|private|secret)[_-]?key"
SECRET_NAME = rf"token|credentials?|{PASSWORD}"
# What may come between a name and its value: in shell, YAML, JSON inside JSON, or a Python list.
QUOTE = r"""(?:\\*["'])"""
GIVEN = rf"{QUOTE}?(?:\s*[:=,]\s*|\s+)(?:b?{QUOTE})?"
# What separates two arguments, and an option's value.
GAP = rf"(?:{QUOTE},\s*{QUOTE}|\s+)"
OPTION_VALUE = r"""(?:'[^']+'|"[^"]+"|[^\s"'-][^\s"']*)"""
# Of a match, the groups `keep` and `after` stay. So does all of it, if `value` looks like words,
# or `digest` or `unset` shows that it is no secret.
SECRETS = (
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)",
    # A key's body is quoted line by line, without its header.
    r"(?m)^(?P<keep>\s*)[A-Za-z0-9+/]{64,76}={0,2}$",
    r"(?P<keep>://)[^\s/@:]*:[^\s/]+(?P<after>@(?P<digest>sha256:)?)",
    r"(?P<keep>https?://)[\w.-]{20,}(?P<after>@)",
    # The whole query of a signed link: its other parameters name the key and the account.
    r"(?i)(?P<keep>\?|%3F)(?:[^\s\"'<>?]*(?:&|\\u0026|&amp;|%26))?"
    rf"[\w-]*(?:sig|signature|jwt|auth|key|hmac|verify|{SECRET_NAME})(?:=|%3D)[^\s\"'<>)]*",
    rf"(?i)(?P<keep>authorization{QUOTE}?\s*[:=]\s*{QUOTE}?(?:(?:bearer|basic|token) )?)"
    r"[^\s\"']{8,}",
    rf"(?i)(?P<keep>cookie{QUOTE}?\s*[:=]\s*{QUOTE}?)[\w.-]+=[^\"'\n]+",
    r"(?i)(?P<keep>\bbearer )[\w.~+/=-]{16,}",
    r"(?P<keep>\bcurl\b.* (?:-u ?|--user[ =])[\"']?[^\s:]+:|\blogin\b.* -p |::add-mask::)\S+",
    # Options whose value is a password or `user:password`, in a command or a Python list.
    rf"(?P<keep>(?:\b(?:login|sshpass)\b.*?{GAP}-p|--(?:[a-z]+-)?(?:creds|password|passwd|pass)"
    rf"|\bredis-cli\b.*?{GAP}-a)(?:=|{GAP})){OPTION_VALUE}",
    rf"(?P<keep>\b(?:sshpass|mysql\w*|mariadb[\w-]*)\b.*?{GAP}-p){OPTION_VALUE}",
    rf"(?P<keep>\bcurl\b.*?{GAP}(?:-[uU]|--(?:proxy-)?user){GAP}[^\s:]+:){OPTION_VALUE}",
    rf"(?i)(?P<keep>\b(?:x-(?:[a-z]+-)*(?:art-api|api|key|token|auth|secret)|(?:private|job)-token)"
    rf"{QUOTE}?\s*:\s*{QUOTE}?)[^\s\"',]{{4,}}",
    # A variable named for a password holds one, however short.
    rf"(?P<keep>\b(?:[A-Z0-9]+_)+(?:PASS|PWD|PW|PASSWORD|PASSWD|SECRET)(?:=|{QUOTE}: ){QUOTE}?)"
    r"(?:(?P<unset>None|null|false|true)\b|[^\s\"',;)]+)",
    # `max_tokens=8192` and `eos_token: <|end|>` are no secrets, so a token must look like one.
    rf"(?P<keep>(?i:token(?:{QUOTE}\s*[:=]|\s*=)|--[\w-]*token )\s*{QUOTE}?|TOKEN: )"
    r"[\w.~+/-]{16,}=*",
    # Names and places that only sometimes hold one.
    rf"(?i)(?P<keep>(?:{SECRET_NAME}|auth|signature|\bsig|[_-](?:key|pass|pwd|pat)|key provided)"
    rf"(?:_[a-z]+)?{GIVEN})(?P<value>[\w.~+/%-]{{16,}}=*)",
    # A password can look like anything.
    rf"(?i)(?P<keep>(?:{PASSWORD})(?:{QUOTE}\s*[:=]\s*{QUOTE}?|={QUOTE}?|(?::| =) {QUOTE}))"
    r"(?:(?P<unset>None|null|false|true)\b|[^\s\"',;)]{4,})",
    r"(?i)(?P<keep>(?:[_-]secret|[_-]password|(?:api|access|secret)[_-]?key): "
    r"|--(?:password|api-key) )\S{6,}",
    r"\b(?:gh[pousr]_|github_pat_|glpat-|nvapi-|xox[abprs]-|pypi-AgE|dckr_pat_)[\w.-]{16,}",
    r"\b(?:[sr]k_live_|ya29\.)[\w.-]{16,}",
    r"\b(?:hf|npm)_[A-Za-z0-9]{30,}|\bsk-[\w-]{24,}|\bAIza[\w-]{35}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"(?P<keep>hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]+",
)
# Such as `some_long_identifier`, `/run/secrets/hf_token` or `Qwen/Qwen3-235B-A22B`.
WORDS = re.compile(r"[~./_-]*+(?>(?:[A-Z]?[a-z]{2,14}+|[A-Z]{1,10}+|\d{1,4}+){1,3}(?:[./_-]+|$))+")


@cache
def _patterns() -> list[Any]:
    return [re2.compile(pattern) for pattern in SECRETS]


def _masked(found: Any) -> str:
    parts = found.groupdict("")
    if parts.get("digest") or parts.get("unset") or WORDS.fullmatch(parts.get("value", "")):
        return str(found[0])
    return f"{parts.get('keep', '')}{MASK}{parts.get('after', '')}"


def redact(text: str) -> str:
    """The text without tokens, passwords, private keys and the queries of signed links."""
    for pattern in _patterns():
        if pattern.search(text):
            text = pattern.sub(_masked, text)
    return text
