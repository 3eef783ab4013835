"""The sandbox's stand-ins for InferenceX's `run-sweep.yml` and `e2e-tests.yml`."""

import io
import tarfile
import zipfile

import pytest

from klaud.sandbox import faults
from klaud.sandbox.scenarios import FAMILY, NEW_IMAGE
from tests.steering.people import MASTER

WREN, NEW_VLLM = "wren-fp8-b200-vllm", "vllm/vllm-openai:v0.28.0"


def bump(world, family=WREN, image=NEW_VLLM):
    world.release(image)
    master = world.read(MASTER).replace(world.families[family].image, image)
    world.git.move("bump", world.pulls.main)
    return world.pulls.push("bump", {MASTER: master.encode(), "perf-changelog.yaml": b"- new\n"})


def sweep(world, label="full-sweep-fail-fast"):
    world.pulls.label(world.pulls.open("bump", "Bump", "", "someone"), label)
    world.clock.advance(600)
    return list(world.runs.all.values())[-1]


def dispatch(world, commit, arguments, family=WREN):
    command = f"test-config --config-files {MASTER} --config-keys {family} {arguments}"
    inputs = {"ref": commit, "generate-cli-command": command, "test-name": "probe"}
    run = world.workflows.dispatch("e2e-tests.yml", "main", inputs)
    world.clock.advance(600)
    return run


def files(run, prefix):
    artifact = next(one for one in run.artifacts if one.name.startswith(prefix))
    with zipfile.ZipFile(io.BytesIO(artifact.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


async def test_a_sweep_runs_its_canary_first_and_evals_in_jobs_of_their_own(story):
    bump(story.world)

    canary, *others = sweep(story.world).gpu_jobs

    assert [job.task.name for job in (canary, *others)] == [
        "canary / / p5.250 | wren fp8 b200 vllm TP8    c4",
        "single-node 8k1k / / p5.250 | wren fp8 b200 vllm TP8    c8",
        "single-node 8k1k / / p5.250 | wren fp8 b200 vllm TP8    c16",
        "eval / / p5.250 | wren fp8 b200 vllm TP8    c16 | eval-only",
    ]
    assert all(job.created_at == canary.completed_at for job in others)
    assert len({job.runner for job in others}) == len(others)


async def test_a_failed_canary_skips_the_matrices_and_its_rerun_starts_them(story):
    world = story.world
    world.cluster.fault = lambda trial: faults.DNS if trial.attempt == 1 else None
    bump(world)

    run = sweep(world)
    ends = {job.task.name: job.conclusion for job in run.latest}
    assert (run.conclusion, len(run.gpu_jobs)) == ("failure", 1)
    assert ends["single-node 8k1k /"] == "skipped"

    world.runs.rerun(run)
    world.clock.advance(600)
    assert (run.conclusion, len(run.gpu_jobs)) == ("success", 5)


async def test_a_pull_request_without_a_sweep_label_gets_a_green_run_with_no_gpu_job(story):
    world = story.world
    bump(world)
    world.pulls.open("bump", "Bump", "", "someone")

    world.pulls.push("bump", {"README.md": b"More\n"})
    world.clock.advance(10)

    [run] = world.runs.all.values()
    assert (run.conclusion, run.gpu_jobs) == ("success", [])


@pytest.mark.parametrize(
    ("arguments", "jobs"),
    [
        ("--conc 4", ["c4"]),
        ("--conc 8 16", ["c8", "c16", "c16 | eval-only"]),
        ("--conc 16 --no-evals", ["c16"]),
        ("--conc 4 --seq-lens 1k1k", []),
        ("--conc 4 --scenario-type agentic-coding", []),
        ("--no-evals", ["c4", "c8", "c16"]),
    ],
)
async def test_a_dispatch_runs_the_points_that_its_arguments_select(story, arguments, jobs):
    run = dispatch(story.world, bump(story.world), arguments)

    assert [job.task.name.partition("TP8")[2].strip() for job in run.gpu_jobs] == jobs


async def test_a_dispatch_runs_the_image_of_the_commit_that_it_names(story):
    world = story.world
    commits = {"v0.27.1": world.pulls.main, "v0.28.0": bump(world)}

    for version, commit in commits.items():
        run = dispatch(world, commit, "--conc 4")
        assert f"engine ({version})".encode() in files(run, "server_logs_")["server.log"]


async def test_a_launcher_that_ignores_the_pin_shows_only_in_the_servers_own_record(story):
    world = story.world
    world.cluster.launched = lambda trial: world.families[FAMILY].image

    run = dispatch(world, bump(world, FAMILY, NEW_IMAGE), "--conc 45", FAMILY)

    [result], [logs] = (files(run, name).values() for name in ("bmk_", "multinode_server_logs_"))
    with tarfile.open(fileobj=io.BytesIO(logs)) as tar:
        assert b'"sglang": "0.5.17"' in tar.extractfile("./fingerprint_decode_w0.json").read()
    assert NEW_IMAGE.encode() in result
