"""The two replies of InferenceX's status service. Anything odd means no room."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    TypeAdapter,
    ValidationError,
)
from pydantic.alias_generators import to_camel

from klaud.errors import ServiceError
from klaud.messages import Message, say

SKEW = timedelta(seconds=5)
OLDEST_REPLY = timedelta(seconds=120)
OLDEST_SNAPSHOT = timedelta(seconds=300)

Nodes = Annotated[int, Field(ge=0, strict=True)]


class Unusable(ServiceError):
    def __init__(self, why: Message) -> None:
        super().__init__(str(why))
        self.why = why


class _Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class _Summary(_Shape):
    total_nodes: Nodes
    allocated_nodes: Nodes
    mixed_nodes: Nodes
    idle_nodes: Nodes
    down_nodes: Nodes
    other_nodes: Nodes

    @property
    def has_room(self) -> bool:
        used = self.allocated_nodes + self.mixed_nodes
        adds_up = used + self.idle_nodes + self.down_nodes + self.other_nodes == self.total_nodes
        return adds_up and self.idle_nodes > 0 and used * 5 < self.total_nodes * 4


class _Cluster(_Shape):
    cluster_id: str
    # One cluster's broken fields must not stop the others.
    stale: object = None
    status: object = None
    summary: Annotated[_Summary | object, Field(union_mode="left_to_right")] = None

    @property
    def has_room(self) -> bool:
        works = self.stale is False and self.status in ("operational", "degraded")
        return works and isinstance(self.summary, _Summary) and self.summary.has_room


class _Clusters(_Shape):
    available: Literal[True]
    clusters: list[_Cluster]

    def room(self, now: datetime) -> list[tuple[str, bool]]:
        return [(cluster.cluster_id, cluster.has_room) for cluster in self.clusters]


class _Queued(_Shape):
    node_count: Nodes | None = None
    runner_name: str | None = None
    cluster_ids: list[str]


class _Packing(_Shape):
    cluster_label: str
    schedulable_nodes: Nodes
    allocated_nodes: Nodes


class _Snapshot(_Shape):
    snapshot_at: AwareDatetime
    stalled: StrictBool
    queue: list[_Queued]
    packing_metrics: list[_Packing]

    def has_room(self, packing: _Packing) -> bool:
        queued = sum(
            1 if job.node_count is None else job.node_count
            for job in self.queue
            if job.runner_name is None and bare(packing.cluster_label) in map(bare, job.cluster_ids)
        )
        nodes = packing.schedulable_nodes
        return nodes > 0 and packing.allocated_nodes + queued <= 2 * nodes


class _Scheduler(_Shape):
    available: Literal[True]
    snapshot: _Snapshot

    def room(self, now: datetime) -> list[tuple[str, bool]]:
        snapshot = self.snapshot
        if snapshot.stalled or not -SKEW <= now - snapshot.snapshot_at <= OLDEST_SNAPSHOT:
            raise Unusable(say("capacity.old-snapshot"))
        return [(one.cluster_label, snapshot.has_room(one)) for one in snapshot.packing_metrics]


class _ClustersReply(_Shape):
    kind: Literal["inferencex.status.clusters"]
    generated_at: AwareDatetime
    data: _Clusters


class _SchedulerReply(_Shape):
    kind: Literal["inferencex.status.scheduler"]
    generated_at: AwareDatetime
    data: _Scheduler


_Reply = Annotated[_ClustersReply | _SchedulerReply, Field(discriminator="kind")]


def bare(cluster: str) -> str:
    return cluster.lower().removeprefix("cluster:")


def room_in(content: bytes, now: datetime) -> dict[str, bool]:
    """Tell for each cluster whether it has room. An error names a field, never its value."""
    try:
        reply: _Reply = TypeAdapter(_Reply).validate_json(content)
    except ValidationError as error:
        where = [part for part in error.errors()[0]["loc"][1:] if isinstance(part, str)]
        raise Unusable(say("capacity.odd-reply", field=".".join(where) or "kind")) from None
    if not -SKEW <= now - reply.generated_at <= OLDEST_REPLY:
        raise Unusable(say("capacity.old-reply"))
    room: dict[str, bool] = {}
    for name, free in reply.data.room(now):
        room[bare(name)] = free and room.get(bare(name), True)
    return room
