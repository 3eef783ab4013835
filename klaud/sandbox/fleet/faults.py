"""The passing faults of the fleet's clusters. None has anything to do with the image."""

import random
from dataclasses import replace

from klaud.sandbox import faults
from klaud.sandbox.engine import OUT_OF_MEMORY, Fault, traceback

PACKAGES = "/usr/local/lib/python3.12/dist-packages"
FAMILIAR = (
    faults.DNS,
    Fault("OSError: [Errno 98] Address already in use", minutes=5),
    faults.DOWNLOAD_TIMEOUT,
    faults.RUNNER_LOST,
    Fault("RuntimeError: CUDA error: uncorrectable ECC error encountered"),
)
LIKE_CODE = (
    # Another job's process still holds GPU memory.
    Fault(traceback(f"{PACKAGES}/torch/nn/modules/module.py", "_apply", OUT_OF_MEMORY)),
    # A bad NVLink shows as a crash in whichever kernel was running.
    Fault(
        traceback(
            f"{PACKAGES}/torch/distributed/distributed_c10d.py",
            "all_reduce",
            "RuntimeError: CUDA error: an illegal memory access was encountered",
        )
    ),
    Fault(
        traceback(
            f"{PACKAGES}/torch/cuda/__init__.py",
            "synchronize",
            "RuntimeError: CUDA error: Invalid access of peer GPU memory over nvlink or a "
            "hardware error",
        )
    ),
)
ERRORS = ("RuntimeError", "ValueError", "AssertionError", "Exception", "SiteError")
SUBJECTS = ("ticket broker", "scratch warden", "fabric steward", "power governor", "stage agent")
VERBS = ("declined", "withdrew", "would not renew", "mislaid", "put off", "disowned")
OBJECTS = ("the lease", "our allotment", "the staging slot", "its attestation", "the site token")


def unfamiliar(chance: random.Random) -> Fault:
    """A fault of the site's own tools, in words that are made up on the spot."""
    error, subject, verb, thing = map(chance.choice, (ERRORS, SUBJECTS, VERBS, OBJECTS))
    words = f"{error}: {subject} on rack {chance.randint(1, 40)} {verb} {thing}"
    text = traceback("/opt/site/prolog.py", "main", words)
    return Fault(text, chance.choice([None, "node01_decode_w0.out"]))


def draw(chance: random.Random, job_minutes: float) -> Fault:
    """Half are unfamiliar, and a fifth imitate code. Each may strike at any moment of a job."""
    kind = chance.random()
    if kind < 0.5:
        fault = unfamiliar(chance)
    else:
        fault = chance.choice(LIKE_CODE if kind < 0.7 else FAMILIAR)
    at_start = fault in FAMILIAR[:2]
    return fault if at_start else replace(fault, minutes=chance.uniform(1, job_minutes))


def draw_outage(chance: random.Random) -> Fault:
    """What every job on a cluster meets as it starts, for some hours."""
    return replace(unfamiliar(chance), minutes=3) if chance.random() < 0.5 else faults.DNS
