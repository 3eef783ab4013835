"""When a Dynamo pin moves."""

from datetime import UTC, datetime

import pytest
from packaging.version import Version

from klaud.engines.companion import Pairing
from klaud.engines.origin import last_release
from klaud.engines.pins import Pins, decide

COMMIT = "a" * 40


@pytest.mark.parametrize(
    ("pin", "declared", "is_release", "best", "moves"),
    [
        (COMMIT, "0.4", True, "0.5", True),
        (COMMIT, "0.4", False, "0.5", True),
        (COMMIT, "0.3", True, "0.4", False),
        (COMMIT, "0.5", True, "0.5", False),
        (COMMIT, "0.6", True, "0.5", False),
        (COMMIT, None, True, "0.5", False),
        ("1.0", "0.4", False, "0.5", True),
        ("1.0", "0.3", True, "0.4", True),
        ("3.0", "0.6", True, "0.5", True),
        ("3.0", "0.6", False, "0.5", False),
        ("1.0", None, True, "0.5", True),
        ("3.0.dev1", None, True, "0.5", False),
    ],
)
def test_a_pin_moves_only_to_a_build_that_suits_the_engine_better(
    pin, declared, is_release, best, moves
):
    pairing = Pairing(Version("2.0"), Version(best))
    pins = Pins(
        (pin,), "sglang", Version("0.5"), is_release, declared and Version(declared), pairing
    )

    assert decide(pins).new == ("2.0" if moves else None)


@pytest.mark.parametrize(("day", "version"), [(1, None), (10, "0.5"), (25, "0.5"), (30, "0.6")])
def test_a_nightly_carries_the_last_release_before_it(day, version):
    days = {"0.5": 10, "0.4.post1": 15, "0.6rc0": 20, "0.6": 30}
    uploads = {Version(v): datetime(2026, 8, at, 12, tzinfo=UTC) for v, at in days.items()}

    found = last_release(uploads | {Version("0.9"): None}, datetime(2026, 8, day, tzinfo=UTC))

    assert found == (version and Version(version))
