"""`klaud init` on a large repository, beside `git grep`."""

import shutil
from functools import partial

from tests.bench.measure import KLAUD, Figure, cost_of, medians

IMAGE = "vllm/vllm-openai:v0.27.1"
KEYS = "".join(f"key{number}: {{name: value, sizes: [1, 2]}}\n" for number in range(40))
COMMANDS = "".join(f'run_step --number {number} "$INPUT"\n' for number in range(40))
# Each kind of file: how many, and its text.
KINDS = {
    "module.py": (6_500, "def add(first, second):\n    return first + second\n" * 100),
    "settings.yaml": (2_000, KEYS),
    "tool.sh": (1_000, COMMANDS),
    "deployment.yaml": (300, f"{KEYS}containers: [{{image: '{IMAGE}'}}, {{image: 'redis:7'}}]\n"),
    "serve.sh": (100, f"IMAGE={IMAGE}\n{COMMANDS}"),
    "Dockerfile": (100, "ARG VERSION=v0.27.1\nFROM vllm/vllm-openai:${VERSION}\n"),
}
PINS = 500


async def discovery(folder):
    for name, (count, text) in KINDS.items():
        for number in range(count):
            path = folder / f"area{number % 5}" / f"part{number % 500}" / f"{number}.{name}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    git = partial(cost_of, "git", "-C", folder)
    await git("init", "--quiet")
    await git("add", "--all")
    ours, grep = await medians(
        partial(init_cost, folder), partial(git, "grep", "-ciE", "image|container|^from ")
    )
    yield Figure(
        f"`init` on 10,000 files, {PINS} with a pin, beside `git grep`",
        f"{ours.seconds:.2f} s against {grep.seconds:.2f}; "
        f"{ours.cpu:.2f} CPU-s, {ours.megabytes:.0f} MB",
    )


async def init_cost(folder):
    shutil.rmtree(folder / ".github", ignore_errors=True)
    cost = await cost_of(KLAUD, "init", "--json", "--repo", folder)
    assert cost.json["families"] == PINS, cost.output
    return cost
