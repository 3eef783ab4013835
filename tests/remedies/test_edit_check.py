"""What no edit may do, whoever proposed it."""

import pytest

from klaud.config.load import parse_settings
from klaud.errors import EditRefused
from klaud.recipes.editcheck import check_edits
from klaud.recipes.edits import AppendEntry, DropSetting, RenameSetting, SetPin, SetSetting
from klaud.remedies.changes import named
from tests.remedies.samples import (
    HERON,
    RECIPE,
    SETTINGS,
    WREN,
    recipes,
    with_decode_flag,
    with_script_flag,
)

YAML, SHELL = recipes(), recipes(WREN)
FLAG = next(s for s in YAML.settings if s.file == RECIPE and s.name == "cuda-graph-max-bs")


def check(edit, of=YAML, settings=SETTINGS):
    return check_edits([edit], of.family, of.files, of.layout, settings)


def adding(name, value="1", of=YAML):
    kind = "variable" if name.isupper() else "flag"
    return SetSetting(
        setting=of.layout.new_setting(of.family, of.settings[0], kind, name), value=value
    )


PROTECTED = """
    model-path served-model-name json-model-override-args hf-overrides.num_layers MODEL
    quantization kv-cache-dtype kv_cache_dtype kv-cache-d quant
    tensor-parallel-size tp tensor-par ep-size enable-dp-attention no-enable-expert-parallel TP
    speculative-num-steps speculative-config.method SGLANG_SIMULATE_ACC_LEN
    max-model-len context-length disable-radix-cache ISL CONC RUN_EVAL AIPERF_EXTRA_INPUTS
    CUDA_VISIBLE_DEVICES nnodes cpu-offload-gb
    enable-fp4-indexer attention_config.use_fp4_indexer_cache SGLANG_DSV4_UNIFIED_KV_FP8 config
    SGLANG_INT4_WEIGHT SGLANG_SIMULATE_UNIFORM_EXPERTS disable-sliding-window NUM_SPEC_TOKENS
    speculative-adaptive enable-multi-layer-eagle shared-experts-tp-size dwdp-size cp-strategy
    enable-hicache device-ids default-chat-template-kwargs model-class-overrides sidecar
    PYTHONPATH LD_PRELOAD BASH_ENV PATH PIP_INDEX_URL trust-remote-code worker-cls VLLM_PLUGINS
"""


@pytest.mark.parametrize("name", PROTECTED.split())
def test_what_is_measured_and_which_code_runs_cannot_be_set(name):
    for of in (YAML, SHELL):
        with pytest.raises(EditRefused, match=r"what is measured|which code runs"):
            check(adding(name, of=of), of)


@pytest.mark.parametrize(
    "name",
    [
        *("attention-backend", "max-running-requests", "enforce-eager", "fp8-gemm-backend"),
        *("SGLANG_ENABLE_JIT_DEEPGEMM", "VLLM_USE_FLASHINFER_MOE_FP4"),
    ],
)
def test_a_compatibility_setting_passes_with_its_files_and_hash(name):
    for of in (YAML, SHELL):
        checked = check(adding(name, of=of), of)

        assert list(checked.changes) == [of.settings[0].file]
        assert checked.diff_hash != check(adding(name, "2", of), of).diff_hash


@pytest.mark.parametrize(
    "value", ["$(id)", "`id`", "1; id", "a b", "1\nmodel: x", "--tp=1", "../x", "'", "{a: b}"]
)
def test_a_value_must_be_one_plain_word(value):
    with pytest.raises(EditRefused, match="plain word"):
        check(adding("page-size", value, SHELL), SHELL)


@pytest.mark.parametrize(
    "edit",
    [
        SetSetting(setting=FLAG.but(file=".github/workflows/run-sweep.yml"), value="1"),
        SetSetting(setting=FLAG.but(file=SHELL.settings[0].file), value="1"),
        SetSetting(setting=FLAG.but(section=("resources",), name="spare"), value="1"),
        SetSetting(setting=FLAG.but(section=(), name="name"), value="other"),
        SetSetting(
            setting=FLAG.but(file=YAML.family.file, section=(HERON,), name="runner"), value="a"
        ),
        SetSetting(setting=FLAG.but(name="a: 1\nb"), value="1"),
        RenameSetting(setting=FLAG, to="dp-size"),
        DropSetting(setting=named(YAML.settings, "flag", "tensor-parallel-size")[0]),
        RenameSetting(
            setting=named(YAML.settings, "flag", "tensor-parallel-size")[0], to="dp-size"
        ),
        SetPin(file=RECIPE, path=("model", "path"), value="other"),
        SetPin(file=YAML.family.file, path=(WREN, "image"), value="other:v1"),
        SetPin(file=YAML.family.file, path=(HERON, "image"), value="$(id)"),
        AppendEntry(file=RECIPE, text="setup_script: patch.sh"),
    ],
)
def test_an_edit_outside_the_engines_settings_and_the_pins_is_refused(edit):
    with pytest.raises(EditRefused):
        check(edit)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("dp", "data-parallel-size"),
        ("speculative-algo", "speculative-algorithm"),
        ("enable-thinking", "default-thinking"),
    ],
)
def test_a_protected_flag_may_be_respelled(old, new):
    of = recipes(HERON, with_decode_flag(f"{old}: x"))

    assert check(RenameSetting(setting=named(of.settings, "flag", old)[0], to=new), of).changes


def test_a_key_inside_a_protected_mapping_is_protected():
    of = recipes(HERON, with_decode_flag("speculative_config: {depth: 3}"))
    outer = named(of.settings, "flag", "speculative_config")[0]
    inner = outer.but(section=(*outer.section, outer.name), name="depth", value="3")

    with pytest.raises(EditRefused, match="what is measured"):
        check(SetSetting(setting=inner, value="1"), of)


@pytest.mark.parametrize("line", ["kv_cache_config: {dtype: fp8}", "config: more.yaml"])
def test_what_holds_a_protected_setting_cannot_be_dropped_or_overwritten(line):
    of = recipes(HERON, with_decode_flag(line))
    holder = named(of.settings, "flag", line.partition(":")[0])[0]

    for edit in (DropSetting(setting=holder), SetSetting(setting=holder, value="x")):
        with pytest.raises(EditRefused, match="what is measured"):
            check(edit, of)


def test_a_respelling_may_not_invert():
    of = recipes(HERON, with_decode_flag("enable-thinking: true"))
    flag = named(of.settings, "flag", "enable-thinking")[0]

    with pytest.raises(EditRefused, match="what is measured"):
        check(RenameSetting(setting=flag, to="disable-thinking"), of)


@pytest.mark.parametrize("use", ['--seed "$LENGTH"', "${LENGTH[@]}", "--seed $((2 * LENGTH))"])
def test_a_variable_that_the_script_reads_cannot_be_given_a_value(use):
    of = recipes(WREN, with_script_flag(use))
    other = named(of.settings, "variable", "VLLM_LOGGING_LEVEL")[0]

    for edit in (adding("LENGTH", of=of), RenameSetting(setting=other, to="LENGTH")):
        with pytest.raises(EditRefused, match="reads LENGTH"):
            check(edit, of)


def test_config_protects_more():
    settings = parse_settings("preset: inferencex\nrepair: {protected: ['^page-']}")

    with pytest.raises(EditRefused, match="what is measured"):
        check(adding("page_size"), settings=settings)
