"""What changed upstream between the old image and the new one."""

from klaud.values import Value


class Release(Value):
    version: str
    url: str


class Move(Value):
    """A library whose version differs between the two images. None where one lacks it."""

    name: str
    old: str | None
    new: str | None


class Upstream(Value):
    releases: tuple[Release, ...] = ()
    """The engine's releases after the old image, up to the new one, oldest first."""
    compare_url: str | None = None
    moves: tuple[Move, ...] = ()
