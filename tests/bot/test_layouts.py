"""The whole story on repositories that differ from the usual sample."""

from klaud.records.stages import Outcome
from klaud.sandbox import repositories
from klaud.sandbox.scenarios import NEW_IMAGE

VARIANTS = "inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes/heron/gb200/variants.yaml"
RENAMED = {"cuda-graph-max-bs": "cuda-graph-max-bs-decode"}


async def test_the_first_layout_lists_concurrencies_and_is_ready_before_its_sweep(story):
    smoke = await story.until_running("smoke")
    assert smoke.inputs["generate-cli-command"].endswith(f"{story.family} --conc 45 48 128")
    assert "klaud-run" not in smoke.inputs

    await story.until_running("sweep")
    assert not story.pull.draft


async def test_the_later_layout_asks_for_smoke_and_sweeps_a_draft(stage):
    story = await stage(sample="later", renamed_flags=RENAMED)

    smoke = await story.until_running("smoke")
    arguments = f"--config-files configs/nvidia-master.yaml --config-keys {story.family} --smoke"
    assert smoke.inputs["generate-cli-command"] == f"test-config {arguments}"
    assert smoke.inputs["klaud-run"] == "true"
    await story.until_running("sweep")
    assert story.pull.draft
    record = await story.until_ended()

    assert (story.score, story.pull.draft) == ((Outcome.VALIDATED, 0, 0), False)
    assert len(story.gpu_runs) == 2
    assert [point.nodes for point in record.family.points] == [8, 8, 6]
    assert record.files == (
        VARIANTS,
        "inferencex-e2e/configs/nvidia-master.yaml",
        "inferencex-e2e/perf-changelog.yaml",
    )
    before = story.world.read(VARIANTS)
    after = before.replace("0.5.17", "0.5.19").replace("max-bs:", "max-bs-decode:")
    assert story.world.read(VARIANTS, record.branch) == after


async def test_a_repository_described_by_config_alone_is_bumped_repaired_and_validated(stage):
    story = await stage(sample="generic", renamed_flags=RENAMED, most_memory=0.87)
    story.family = "otter-chat"

    record = await story.until_ended()

    assert story.score == (Outcome.VALIDATED, 1, 0)
    # The second is a control: running out of memory can be the machine's fault too.
    assert [run.workflow for run in story.gpu_runs] == [*["quick.yml"] * 3, "load-test.yml"]
    assert story.gpu_runs[0].inputs["users"] == "1"
    assert len(record.baseline.measurements) == len(record.family.points) == 4
    assert record.files == ("suites/chat.yml",)
    assert story.world.read("suites/chat.yml", record.branch) == (
        story.world.read("suites/chat.yml")
        .replace("v0.5.17-cu130", "v0.5.19-cu130")
        .replace("max-bs:", "max-bs-decode:")
        .replace("static: 0.9", "static: 0.85")
    )


async def test_a_single_node_script_is_repaired_in_place(stage):
    script = "benchmarks/single_node/fixed_seq_len/wren_fp8_b200_vllm.sh"
    story = await stage()
    story.family = "wren-fp8-b200-vllm"
    story.world.catalogue.withdraw(NEW_IMAGE)
    story.world.release("vllm/vllm-openai:v0.28.0", most_memory=0.87)

    record = await story.until_ended()

    assert story.score == (Outcome.VALIDATED, 1, 0)
    assert story.world.read(script, record.branch) == story.world.read(script).replace(
        "0.9", "0.85"
    )


async def test_a_shared_recipe_that_names_the_image_waits_for_a_family_that_is_ignored(stage):
    master = "configs/nvidia-master.yaml"
    text = repositories.sample()[master]
    twin = text.partition(b"\nwren-")[0].replace(b"-agentic:", b"-twin:")
    story = await stage(
        files={master: text + twin}, config={"families": {"*-twin": {"ignore": True}}}
    )

    skipped = (await story.tick()).skipped

    assert skipped[story.family].key == "plan.shared-pin"
    assert not story.world.pulls.all


async def test_the_later_layout_adds_a_changelog_file_for_its_pull_request(stage):
    story = await stage(sample="later", files={"inferencex-e2e/perf-changelog/README.md": b"x"})

    record = await story.until_ended()

    assert record.outcome == Outcome.VALIDATED
    assert [path for path in record.files if "changelog" in path] == [
        f"inferencex-e2e/perf-changelog/{record.pr}.yaml"
    ]
