"""Checkouts to install klaud in, and an App to install."""

from functools import cache

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from klaud.config.load import CONFIG_PATH
from klaud.sandbox import repositories
from klaud.sandbox.installation import APP_ID

ACTION = "example/klaud@v1"


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def without_klaud(root, sample="inferencex"):
    return write(root, {p: c for p, c in repositories.sample(sample).items() if p != CONFIG_PATH})


@cache
def as_app():
    """The variables that replace a token."""
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return {"GITHUB_TOKEN": "", "KLAUD_APP_ID": APP_ID, "KLAUD_APP_PRIVATE_KEY": key.decode()}
