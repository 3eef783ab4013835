"""The results of InferenceX's video-generation jobs."""

import re
from typing import Any

from klaud.messages import say
from klaud.recipes.family import Identity
from klaud.recipes.layouts.points import VIDEO, Role, identity
from klaud.results import fields
from klaud.results.measurements import Measurement, Metric, Upload

WORKLOAD = VIDEO
BUNDLE = re.compile(r"(?:^|/)h3-results-")
"""Starts the name of a job's artifact, which holds the clips and every record of making them."""
RESULT = re.compile(r"(?:^|/)gpu/c\d+/aggregate\.json$")
METRICS = tuple(
    Metric(
        name=name,
        title=(title := say(f"results.{name}")),
        heading=say("results.column", metric=title, unit=unit),
        unit=unit,
        better="lower" if unit == "s" else "higher",
    )
    for name, unit in (("clips", "clips/h"), ("clip-latency", "s"))
)


def is_video(point: Identity) -> bool:
    return point["workload"] == WORKLOAD


def shared_fields(point: Identity) -> Identity:
    """Return the fields that a result row and the config spell alike."""
    names = ("workload", "hardware", "framework", "precision", "conc")
    return {name: point[name] for name in names} | {"gpus": str(Role.parse(point["prefill"]).tp)}


def measurement(row: dict[str, Any], upload: Upload) -> Measurement:
    gpus = Role(int(row["num_gpus"]))
    point = identity(
        model=fields.clipped(row["model"]),
        runner=fields.clipped(row["cluster"]),
        framework=fields.clipped(row["framework"]),
        precision=fields.clipped(row["precision"]),
        speculation="none",
        disagg=False,
        lengths=None,
        offload=False,
        prefill=gpus,
        decode=gpus,
        concurrency=int(row["max_concurrency"]),
    )
    metrics = {
        "clips": fields.number(row.get("clips_per_hour")),
        "clip-latency": fields.number(row.get("latency_median_seconds")),
    }
    if row.get("power_valid") == 1 and (power := fields.number(row.get("avg_power_w"))):
        metrics["power"] = power
    scheduled = fields.count(row.get("scheduled"))
    return Measurement(
        identity=point | {"workload": WORKLOAD},
        image=fields.stated(row.get("image")),
        metrics=metrics,
        dataset=fields.stated(row.get("plan_id")),
        errors=max(scheduled - fields.count(row.get("valid")), 0),
        requests=scheduled,
        upload=upload,
    )
