"""A contributor's pull request whose checks end in seven red jobs with four causes."""

from collections.abc import Callable, Mapping

from klaud.sandbox.pulls import Pull
from klaud.sandbox.runs import Job, Result, Run, Task, always
from klaud.sandbox.world import World

WORKFLOW = "pr.yml"
EXIT = "##[error]Process completed with exit code 1."

COMPILE = """\
   Compiling router v0.9.0 (/workspace/lib/router)
error[E0063]: missing field `block_bytes` in initializer of `Transfer`
   --> lib/router/src/plan.rs:212:9
error[E0063]: missing field `block_bytes` in initializer of `Transfer`
   --> lib/router/src/replay.rs:87:21
error: could not compile `router` (lib) due to 2 previous errors
##[error]Process completed with exit code 101."""
KILLED = """\
tests/serve/test_deploy.py::test_recovers_from_connection_reset PASSED [ 74%]
##[error]Error: command terminated with exit code 137
##[error]Process completed with exit code 1.
Post job cleanup.
##[error]Error: unable to upgrade connection: container not found ("job")"""
NO_BUILDER = f"""\
#0 building with "ci" instance using remote driver
#1 [internal] waiting for connection
#1 ERROR: context deadline exceeded
ERROR: failed to build: context deadline exceeded
{EXIT}"""


def failing_tests(job: Job) -> str:
    errors = {f"test_plans[{n}]": "ValueError: depth conflicts with the planner" for n in range(20)}
    errors |= {f"test_replays[{n}]": "ValueError: no block size is set" for n in range(2)}
    # Parallel workers report in any order.
    names = sorted(errors, reverse=job.id % 2 == 0)
    reports = [f"{f' {name} ':_^70}\nE       {errors[name]} (pid {job.id})" for name in names]
    failed = [f"FAILED tests/test_planner.py::{name} - {errors[name]}" for name in names]
    return "\n".join([*reports, *failed, "===== 22 failed, 810 passed in 93.2s =====", EXIT])


def task(name: str, output: str | Callable[[Job], str] | None, *, summary: bool = False) -> Task:
    """A job of one step. It fails with `output`, or passes without."""

    def work(job: Job) -> Result:
        text = output(job) if callable(output) else output
        script = ["##[group]Run ./ci.sh", "./ci.sh", "shell: /usr/bin/bash -e {0}", "##[endgroup]"]
        lines = [*script, *(text or "Done").splitlines()]
        log = "".join(f"{job.created_at:%Y-%m-%dT%H:%M:%S}.0000000Z {line}\n" for line in lines)
        return Result(5, "failure" if text else "success", log)

    return Task(name, work, step="Run checks", stage=int(summary), condition=always)


def checks(outputs: Mapping[str, str | Callable[[Job], str] | None]) -> list[Task]:
    summary = EXIT if any(outputs.values()) else None
    return [*(task(*job) for job in outputs.items()), task("status-check", summary, summary=True)]


SEVEN_RED: dict[str, str | Callable[[Job], str] | None] = {
    "lint": None,
    "build (amd64)": None,
    "build (arm64)": NO_BUILDER,
    "rust": COMPILE,
    "test (core, amd64)": failing_tests,
    "test (core, arm64)": failing_tests,
    "test (planner, amd64)": failing_tests,
    "test (planner, arm64)": failing_tests,
    "gpu (sglang)": None,
    "gpu (vllm)": KILLED,
}


def contribute(world: World, branch: str = "planner") -> Pull:
    world.git.move(branch, world.pulls.main)
    world.pulls.push(branch, {"planner.py": b"DEPTH = 3\n"})
    return world.pulls.open(branch, "Plan deeper", "", "contributor")


def run_checks(world: World, pull: Pull, tasks: list[Task]) -> Run:
    """Starts the run and lets it end."""
    run = world.runs.start(WORKFLOW, pull.title, "pull_request", pull.branch, pull.head, tasks)
    world.clock.advance(30)
    return run
