"""Where the baseline comes from, and what counts as a regression."""

from typing import Literal

from klaud.config.section import Section


class BaselineSource(Section):
    source: Literal["dashboard", "none"] = "none"
    """Where the old image's numbers come from."""
    url: str = ""
    """Base URL of the dashboard's API."""
    models: dict[str, str] = {}
    """Model prefix to the dashboard's display name."""


class Regression(Section):
    throughput: float = 10
    """Percent of lost throughput that ends a bump `regressed`."""
    latency: float = 25
    """Percent of added latency that ends a bump `regressed`."""
