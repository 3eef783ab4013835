"""Flags that reach the server through option files, command strings and functions."""

import pytest

from klaud.errors import EditRefused
from klaud.recipes.formats import scripttext
from klaud.recipes.formats.script import script_settings

OPTIONS = """\
# 启动
FRACTION=0.8
FILE="options.yml"
cat > $FILE << EOF
kv_cache_config:
    dtype: fp8  # why
    free_gpu_memory_fraction: $FRACTION
graphs:
    sizes:
    - 1
    - 2
stream_interval: 10
EOF
if [[ $DP == true ]]; then
    cat << EOF >> "${FILE}"
attention_dp: true
EOF
fi
cat > notes.yml << EOF
unrelated: 1
EOF
trtllm-serve $MODEL > log --extra_llm_api_options=options.yml
"""
HARNESS = """\
MODE="--graph-bs $(seq 1 8) "
config() {
    local all="--tp-size $1"
    echo "--logged" >&2
    echo "$all $MODE"
}
CONFIG=$(config 8)
CMD="SGLANG_A=1 python3 -m sglang.launch_server \\
    --loader '{\\"threads\\": 8}' ${CONFIG} 2>&1 | tee --append log"
eval "$CMD"
CMD="python3 -m router --policy random"
"""


def setting(text, name):
    return next(one for one in script_settings("run.sh", text) if one.name == name)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_keys_of_an_option_file_are_settings(newline):
    found = script_settings("run.sh", OPTIONS.replace("\n", newline))

    assert [(s.section[1:], s.name, s.value.split()[-1], s.conditional) for s in found][:-1] == [
        (("kv_cache_config",), "dtype", "fp8", False),
        (("kv_cache_config",), "free_gpu_memory_fraction", "0.8", False),
        (("graphs",), "sizes", "2", False),
        ((), "stream_interval", "10", False),
        ((), "attention_dp", "true", True),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_editing_an_option_changes_nothing_else(newline):
    text = OPTIONS.replace("\n", newline)
    fraction, interval = setting(text, "free_gpu_memory_fraction"), setting(text, "stream_interval")
    added = setting(text, "dtype").but(name="reuse", value=None)

    assert scripttext.set_setting(text, fraction, "0.75") == text.replace("0.8", "0.75")
    assert scripttext.rename_setting(text, interval, "gap") == text.replace(interval.name, "gap")
    assert scripttext.drop_setting(text, interval) == text.replace(
        f"stream_interval: 10{newline}", ""
    )
    assert f"    reuse: false{newline}" in scripttext.set_setting(text, added, "false")
    with pytest.raises(EditRefused, match="left empty"):
        scripttext.drop_setting(text, setting(text, "sizes"))


def test_flags_are_followed_through_strings_and_functions():
    assert {s.name: s.value for s in script_settings("run.sh", HARNESS)} == {
        "graph-bs": "$(seq 1 8)",
        "tp-size": "$1",
        "SGLANG_A": "1",
        "loader": '{"threads": 8}',
    }


@pytest.mark.parametrize(
    ("old", "new", "written"),
    [("cc.level", "cc.mode", "-cc.mode=3"), ("O.x", "compile.x", "--compile.x=3")],
)
def test_a_short_flag_keeps_its_dash_only_if_it_keeps_its_name(old, new, written):
    text = f"vllm serve m -{old}=3\n"

    assert scripttext.rename_setting(text, setting(text, old), new) == f"vllm serve m {written}\n"
