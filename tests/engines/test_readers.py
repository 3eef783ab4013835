"""What each reader makes of keys, short flags, entry points and retired variables."""

import io

import pytest

from klaud.engines.comparison import Comparison
from klaud.engines.findings import Item
from klaud.engines.readers import READERS
from tests.engines import structured
from tests.engines.sources import archive


def between(engine, old, new):
    read = READERS[engine].read
    return Comparison(read(io.BytesIO(archive(new)), "2"), read(io.BytesIO(archive(old)), "1"))


VLLM = between("vllm", structured.VLLM_OLD, structured.VLLM_NEW)
TRT = between("trt", structured.TRT_OLD, structured.TRT_NEW)
ATOM = between("atom", structured.ATOM_OLD, structured.ATOM_NEW)
DYNAMO = between("dynamo-vllm", structured.DYNAMO_OLD, structured.DYNAMO_NEW)


def result(comparison, text):
    found = comparison.finding(Item.parse(text))
    assert found.item == text
    return found.change, found.fatal, found.replacement


@pytest.mark.parametrize(
    ("comparison", "item"),
    [
        (VLLM, '--compilation-config={"mode": 3, "graphs": "full", "passes": {"fuse": true}}'),
        (VLLM, "--compilation_config.graphs=auto"),
        (VLLM, "--compilation-config={}"),
        (VLLM, '--kv-transfer-config={"kv_connector": "Nixl"}'),
        (TRT, "--tp_size=8"),
        (TRT, "--backend=pt"),
        (TRT, "--no-telemetry"),
        (TRT, "--config=options.yml"),
        (TRT, "--config.moe_config.backend=CUTLASS"),
        (TRT, '--config.speculative_config={"decoding_type": "Eagle", "model_dir": "x"}'),
        (ATOM, "-tp=8"),
        (ATOM, "--kv-cache-dtype=fp8"),
        (ATOM, "--server-port"),
        (DYNAMO, "--no-events"),
        (DYNAMO, "--old-events"),
    ],
)
def test_what_the_new_version_takes_is_unchanged(comparison, item):
    assert result(comparison, item) == ("unchanged", False, None)


@pytest.mark.parametrize(
    ("comparison", "item", "change", "replacement"),
    [
        (VLLM, '--compilation-config={"level": 3}', "renamed", "--compilation-config.mode"),
        (VLLM, "--compilation-config.level=3", "renamed", "--compilation-config.mode"),
        (VLLM, '--compilation-config={"mode": 1, "passes": {"old_pass": true}}', "removed", None),
        (VLLM, '--compilation-config={"never_read": 1}', "removed", None),
        (VLLM, '--kv-transfer-config={"kv_connector": "Shared"}', "choice-removed", None),
        (VLLM, '-O={"mode": 3}', "renamed", "--compilation-config"),
        (VLLM, "-O.mode=3", "renamed", "--compilation-config.mode"),
        (VLLM, "vllm.entrypoints.api_server", "removed", None),
        (TRT, "--fail_fast", "removed", None),
        (TRT, "--config.moe_config.backend=WIDEEP", "choice-removed", None),
        (
            TRT,
            "--config.speculative_config.loops=3",
            "renamed",
            "--config.speculative_config.fused_loops",
        ),
        (ATOM, "--level=3", "removed", None),
        (DYNAMO, "--connector=nixl", "removed", None),
        (DYNAMO, "--migration-limit=3", "removed", None),
        (DYNAMO, "--is-prefill", "renamed", "--role=prefill"),
    ],
)
def test_what_the_new_version_refuses_is_fatal(comparison, item, change, replacement):
    assert result(comparison, item) == (change, True, replacement)


@pytest.mark.parametrize(
    ("comparison", "item", "change", "replacement"),
    [
        (VLLM, "--kv-transfer-config.kv_ip=x", "removed", None),
        (VLLM, "-O3", "renamed", "--compilation-config"),
        (VLLM, "vllm.entrypoints.openai.api_server", "deprecated-alias", None),
        (VLLM, "VLLM_SLOW=1", "renamed", "--gemm-backend=slow"),
        (VLLM, "VLLM_V2=1", "removed", None),
        (ATOM, "ATOM_14_X=1", "removed", None),
    ],
)
def test_what_changes_without_stopping_the_engine_is_a_warning(
    comparison, item, change, replacement
):
    assert result(comparison, item) == (change, False, replacement)


@pytest.mark.parametrize(
    ("comparison", "item"),
    [
        (VLLM, '--hf-overrides={"a": 1}'),
        (VLLM, "--hf-overrides.a=1"),
        (VLLM, '--compilation-config={"mode": '),
        (VLLM, "--compilation-config=" + '{"a":' * 5000),
        (VLLM, '--kv-transfer-config={"kv_connector": "Nixl", "extra": {"a": 1}}'),
        (VLLM, '--kv-transfer-config={"kv_connector": "Shared", "kv_connector_module_path": "x"}'),
        (VLLM, "--kv-transfer-config.kv_connector=Shared"),
        (TRT, "--tp"),
        (TRT, "--of_another_command"),
        (TRT, "--config.disagg_cluster.uri=x"),
        (TRT, "--config.decoding_config.mode=x"),
        (TRT, "TRTLLM_ANYTHING=1"),
    ],
    ids=lambda value: value[:60] if isinstance(value, str) else "",
)
def test_what_klaud_cannot_check_is_unknown(comparison, item):
    assert result(comparison, item) == ("unknown", False, None)


def test_a_json_value_is_explained_key_by_key():
    item = Item.parse('--compilation-config={"level": 3, "mode": 3, "passes": {"old_pass": 1}}')

    said = str(VLLM.finding(item).explanation)

    assert "--compilation-config.level=3: " in said
    assert "--compilation-config.passes.old_pass=1: " in said
    assert ".mode=3" not in said


def test_a_short_flag_that_changed_its_meaning_says_so():
    said = str(VLLM.finding(Item.parse("-O3")).explanation)

    assert said == "It used to mean --compilation-config, and now means --optimization-level."
