"""Reading each capacity source."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from klaud.capacity.source import Reading
from klaud.capacity.status import room_in
from klaud.config.lifecycle import Capacity
from klaud.errors import ServiceError

NOW = datetime(2026, 9, 11, tzinfo=UTC)


def reply(kind, data, age=0):
    at = (NOW - timedelta(seconds=age)).isoformat()
    body = {"kind": f"inferencex.status.{kind}", "generatedAt": at}
    return json.dumps(body | {"data": {"available": True} | data}).encode()


def cluster(allocated=0, mixed=0, idle=10, down=0, total=10, **fields):
    counts = {"total": total, "allocated": allocated, "mixed": mixed, "idle": idle, "down": down}
    summary = {f"{name}Nodes": count for name, count in counts.items()} | {"otherNodes": 0}
    return {
        "clusterId": "b200-a",
        "stale": False,
        "status": "operational",
        "summary": summary,
    } | fields


def scheduler(allocated=0, nodes=10, queue=(), age=0, stalled=False):
    packing = {
        "clusterLabel": "cluster:b200-a",
        "schedulableNodes": nodes,
        "allocatedNodes": allocated,
    }
    at = (NOW - timedelta(seconds=age)).isoformat()
    snapshot = {"snapshotAt": at, "stalled": stalled, "queue": queue, "packingMetrics": [packing]}
    return reply("scheduler", {"snapshot": snapshot})


def queued(nodes, runner=None, on="cluster:b200-a"):
    return {"nodeCount": nodes, "runnerName": runner, "clusterIds": [on]}


@pytest.mark.parametrize(
    ("row", "room"),
    [
        (cluster(), True),
        (cluster(allocated=5, mixed=2, idle=3, status="degraded"), True),
        (cluster(allocated=5, mixed=3, idle=2), False),
        (cluster(idle=0, down=10), False),
        (cluster(total=11), False),
        (cluster(stale=True), False),
        (cluster(stale=None), False),
        (cluster(stale="no"), False),
        (cluster(status=None), False),
        (cluster(status="down"), False),
        (cluster(idle="10"), False),
        (cluster(summary=None), False),
    ],
)
def test_a_cluster_has_room_below_four_fifths(row, room):
    content = reply("clusters", {"clusters": [row, cluster(clusterId="h100")]})

    assert room_in(content, NOW) == {"b200-a": room, "h100": True}


@pytest.mark.parametrize(
    ("content", "room"),
    [
        (scheduler(10, queue=[queued(10)]), True),
        (scheduler(10, queue=[queued(10), queued(None)]), False),
        (scheduler(10, queue=[queued(11, runner="b200-a_01")]), True),
        (scheduler(10, queue=[queued(11, on="cluster:h100")]), True),
        (scheduler(nodes=0), False),
    ],
    ids=["at the limit", "over it", "placed", "elsewhere", "no nodes"],
)
def test_the_scheduler_has_room_up_to_twice_its_nodes(content, room):
    assert room_in(content, NOW) == {"b200-a": room}


ODD = {
    "old": (reply("clusters", {"clusters": []}, age=121), "out of date"),
    "future": (reply("clusters", {"clusters": []}, age=-6), "out of date"),
    "unavailable": (reply("clusters", {"available": False}), "data.available"),
    "new kind": (reply("nodes", {}), "kind"),
    "html": (b"<html>4711", "kind"),
    "old snapshot": (scheduler(age=301), "out of date"),
    "stalled": (scheduler(stalled=True), "stalled"),
    "negative": (scheduler(-4711), "allocatedNodes"),
}


@pytest.mark.parametrize(("content", "cause"), ODD.values(), ids=ODD)
def test_an_odd_reply_names_its_fault_and_no_number(content, cause):
    with pytest.raises(ServiceError, match=cause) as caught:
        room_in(content, NOW)

    assert "4711" not in str(caught.value)
    assert "its " not in caught.value.why.text("zh")


@pytest.mark.parametrize(
    ("clusters", "lack"),
    [
        (["cluster:b200-a"], None),
        (["cluster:b200-a", "cluster:b200-b"], "capacity.busy"),
        (["b200"], "capacity.busy"),
        (["cluster:b200"], "capacity.unlisted"),
        (["gb200"], None),
        (["cluster:renamed"], None),
    ],
)
def test_every_one_of_a_familys_clusters_must_have_room(clusters, lack):
    config = Capacity(source="runners", clusters={"cluster:renamed": ["B200-a"]})
    reading = Reading(config, {"b200-a": True, "b200-b": False, "gb200-a": True})

    found = reading.lack(clusters)

    assert (found and found.key) == lack
