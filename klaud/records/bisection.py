"""The search for the first bad image between the old pin and the target."""

from typing import Literal

from klaud.values import Value

Probed = Literal["good", "bad", "skipped"]


class Culprit(Value):
    """The last good image and the first bad one."""

    good: str
    bad: str
    untested: tuple[str, ...] = ()
    """The images between the two. There are some only if they could not be run."""
    compare_url: str | None = None
    """The upstream commits between the two."""
    commits: tuple[str, ...] = ()
    """The short id and subject of the first few of them."""
    command: str = ""
    """The engine's flags on the point that shows the fault, for a bug report."""
    offer: str | None = None
    """The newest good release, if it is newer than the old pin."""


class Bisection(Value):
    images: tuple[str, ...]
    """Oldest first, from the old pin to the target."""
    releases: tuple[str, ...] = ()
    """Those of them that are no nightlies."""
    point: str
    """The key of the cheapest point that shows the fault."""
    signatures: tuple[str, ...] = ()
    """Of the crash. Empty when the fault is a regression."""
    probed: dict[str, Probed] = {}
    culprit: Culprit | None = None

    def bounds(self) -> tuple[int, int]:
        """The positions of the newest good image and of the oldest bad one after it."""
        results = [self.probed.get(image) for image in self.images]
        bad = results.index("bad") if "bad" in results else len(results) - 1
        return max((at for at in range(bad) if results[at] == "good"), default=0), bad

    def closed(self) -> Culprit:
        """The result, once no image is left to try."""
        good, bad = self.bounds()
        releases = [image for image in self.images[: good + 1] if image in self.releases]
        return Culprit(
            good=self.images[good],
            bad=self.images[bad],
            untested=self.images[good + 1 : bad],
            offer=releases[-1] if releases else None,
        )

    def next_image(self) -> str | None:
        """The untried image nearest to the middle of what is still in doubt."""
        good, bad = self.bounds()
        left = [at for at in range(good + 1, bad) if self.images[at] not in self.probed]
        middle = min(left, key=lambda at: abs(2 * at - good - bad), default=None)
        return None if middle is None else self.images[middle]
