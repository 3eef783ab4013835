"""InferenceX's runners.yaml: which clusters a runner label reaches."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from klaud.recipes.layouts.points import hardware_of
from klaud.recipes.yamlread import at, children, load

CLUSTER = "cluster:"


@dataclass(frozen=True, eq=False)
class Runners:
    document: Any

    def clusters(self, label: str) -> tuple[str, ...]:
        """Return the clusters that share a runner with the label, or else all with its GPU."""
        known = {
            name: set(map(str, runners or ()))
            for name, runners in children(at(self.document, ["labels"]))
            if str(name).startswith(CLUSTER)
        }
        if label.startswith(CLUSTER):
            return (label,)
        own = set(map(str, at(self.document, ["labels", label]) or ()))
        return (
            tuple(name for name, runners in known.items() if runners & own)
            or tuple(name for name in known if name == CLUSTER + label)
            or tuple(name for name in known if hardware_of(name) == hardware_of(label))
            or (label,)
        )

    def launchers(self, label: str) -> list[str]:
        """The scripts that start a job on these runners, named after each runner."""
        names = at(self.document, ["labels", label]) or [label.removeprefix(CLUSTER)]
        stems = {str(name).partition("_")[0] for name in names}
        # A runner's script can be a symbolic link to its cluster's, and klaud follows no link.
        clusters = {cluster.removeprefix(CLUSTER) for cluster in self.clusters(label)}
        stems |= {one for one in clusters if any(stem.startswith(f"{one}-") for stem in stems)}
        return sorted(f"runners/launch_{stem}.sh" for stem in stems)

    def gpus_per_node(self, label: str) -> int:
        for cluster in self.clusters(label):
            for keys in (["hardware", cluster], ["clusters", cluster.removeprefix(CLUSTER)]):
                if gpus := at(self.document, [*keys, "gpus-per-node"]):
                    return int(gpus)
        return 4 if is_grace(label) else 8


def is_grace(label: str) -> bool:
    """Whether the runner is a Grace machine, which is arm64 and has four GPUs."""
    return hardware_of(label).startswith(("gb", "gh"))


@lru_cache(maxsize=4)
def read_runners(file: str, text: str) -> Runners:
    return Runners(load(text, file))
