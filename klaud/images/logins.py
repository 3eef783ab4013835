"""Registry credentials, from KLAUD_REGISTRY_LOGINS or else from Docker's config.json."""

import asyncio
import base64
import json
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from klaud.images.details import LoginRefused
from klaud.images.reference import canonical_host

VARIABLE = "KLAUD_REGISTRY_LOGINS"
# The user name under which Docker keeps an OAuth refresh token.
REFRESH_TOKEN = "<token>"
HELPER_SECONDS = 30


@dataclass(frozen=True)
class Login:
    user: str
    password: str = field(repr=False)
    source: str
    """Where it was found, for messages."""

    @property
    def basic(self) -> str:
        """The value of an Authorization header."""
        return f"Basic {base64.b64encode(f'{self.user}:{self.password}'.encode()).decode()}"


async def find_login(host: str, env: Mapping[str, str]) -> Login | None:
    """The login for a `host[:port]`. Raises LoginRefused if its source cannot be read."""
    host = _host_of(host)
    return _listed(env).get(host) or await asyncio.to_thread(_from_docker, host, env)


def _host_of(address: str) -> str:
    """The host of an address. Docker's may be URLs, such as https://index.docker.io/v1/."""
    return canonical_host(address.rpartition("://")[2].partition("/")[0].lower())


def _listed(env: Mapping[str, str]) -> dict[str, Login]:
    logins = {}
    for number, line in enumerate(env.get(VARIABLE, "").lstrip("\ufeff").splitlines(), 1):
        words = line.strip().split(maxsplit=2)
        if not words or words[0].startswith("#"):
            continue
        if len(words) < 3:
            raise LoginRefused(f"Line {number} of {VARIABLE} must read HOST USER PASSWORD")
        logins[_host_of(words[0])] = Login(words[1], words[2], VARIABLE)
    return logins


def _from_docker(host: str, env: Mapping[str, str]) -> Login | None:
    path = Path(env.get("DOCKER_CONFIG") or Path(env.get("HOME", "/"), ".docker"), "config.json")
    try:
        config = json.loads(path.read_text("utf-8-sig").strip() or "{}")
        for address, helper in (config.get("credHelpers") or {}).items():
            if _host_of(address) == host:
                return _from_helper(helper, address, env)
        for address, entry in (config.get("auths") or {}).items():
            if _host_of(address) == host:
                store = config.get("credsStore")
                login = _from_entry(entry, str(path))
                return login or (_from_helper(store, address, env) if store else None)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError, AttributeError, TypeError):
        raise LoginRefused(f"{path} cannot be read as Docker's config, for {host}") from None
    return None


def _from_entry(entry: dict[str, Any], source: str) -> Login | None:
    if token := entry.get("identitytoken"):
        return Login(REFRESH_TOKEN, token, source)
    user, _, password = base64.b64decode(entry.get("auth") or "").decode().partition(":")
    user, password = user or entry.get("username", ""), password or entry.get("password", "")
    return Login(user, password, source) if user and password else None


def _from_helper(helper: str, address: str, env: Mapping[str, str]) -> Login | None:
    """Asks a credential helper. None if it is missing or has no login: the image may be public."""
    program = f"docker-credential-{helper}"
    if not re.fullmatch(r"[\w.-]+", program):
        raise ValueError(program)
    try:
        said = subprocess.run(
            [program, "get"],
            input=address.encode(),
            capture_output=True,
            check=True,
            timeout=HELPER_SECONDS,
            env=env,
        )
        found = json.loads(said.stdout)
        return Login(found["Username"], found["Secret"], program) if found["Secret"] else None
    except (OSError, subprocess.SubprocessError, ValueError, KeyError):
        return None
