"""Flags and variables in Bash scripts: reading them, and changing nothing else."""

import shutil
import subprocess

import pytest

from klaud.errors import EditRefused, InputError
from klaud.recipes.edits import DropSetting, RenameSetting, SetSetting, apply_edits
from klaud.recipes.formats.script import script_settings
from tests.recipes.repository import holding

SCRIPT = """\
#!/usr/bin/env bash
# 启动服务: python3 -m sglang.launch_server --in-a-comment, and it's fine
export SGL_JIT=0 NCCL_DEBUG="WARN"  # two at once
export TIMEOUT=${TIMEOUT:-600}
cat > notes.txt <<'END'
python3 -m sglang.launch_server --in-a-heredoc it's
END
SPEC=()
EXTRA="--page-size 64 --enable-metrics"
if [[ $CONC -ge 16 && "$(uname -m)" == x86_64 ]]; then
  export SGLANG_BIG=1
  SPEC+=(
    --stream-interval 30  # why
    --nsa-backend=trtllm
  )
  PYTHONNOUSERSITE=1 python3 -m sglang.launch_server --model-path=$MODEL \\
    --cuda-graph-max-bs $((CONC * 2)) \\
    --trust-remote-code "${SPEC[@]}" $EXTRA \\
    --mem-fraction-static 0.85 > "$LOG" 2>&1 &
else
  python3 -m sglang.launch_server --cuda-graph-max-bs 16 --cuda-graph-bs 1 2 4 \\
    --loader '{"threads": 8}' --mem-fraction-static "0.8" \\
    --disable-overlap &
fi
echo "vllm serve --printed"
run_benchmark_serving --model "$MODEL" --max-concurrency "$CONC"
"""


def read(text):
    return [(s.name, s.value) for s in script_settings("run.sh", text)]


def edited(text, name, make):
    edits = [make(s) for s in script_settings("run.sh", text) if s.name == name]
    return apply(text, edits)


def apply(text, edits):
    return apply_edits(holding({"run.sh": text}), edits).get("run.sh", text)


def test_every_branch_is_read_and_the_clients_flags_are_not():
    assert read(SCRIPT) == [
        ("SGL_JIT", "0"),
        ("NCCL_DEBUG", "WARN"),
        ("TIMEOUT", "${TIMEOUT:-600}"),
        ("page-size", "64"),
        ("enable-metrics", None),
        ("SGLANG_BIG", "1"),
        ("stream-interval", "30"),
        ("nsa-backend", "trtllm"),
        ("PYTHONNOUSERSITE", "1"),
        ("model-path", "$MODEL"),
        ("cuda-graph-max-bs", "$((CONC * 2))"),
        ("trust-remote-code", None),
        ("mem-fraction-static", "0.85"),
        ("cuda-graph-max-bs", "16"),
        ("cuda-graph-bs", "1 2 4"),
        ("loader", '{"threads": 8}'),
        ("mem-fraction-static", "0.8"),
        ("disable-overlap", None),
    ]
    settings = list(script_settings("run.sh", SCRIPT))
    assert all(s.name in SCRIPT.split("\n")[s.line - 1] for s in settings)
    assert [s.name for s in settings if s.computed] == [
        "TIMEOUT",
        "model-path",
        "cuda-graph-max-bs",
    ]


def test_crlf_and_a_byte_order_mark_read_the_same():
    assert read("\ufeff" + SCRIPT.replace("\n", "\r\n")) == read(SCRIPT)


def test_a_command_kept_in_an_array_is_a_launch():
    text = 'CMD=(\n  vllm serve "$M"\n  --max-num-seqs 8\n)\nCMD+=(--async)\n'
    text += 'printf "%q " "${CMD[@]}"\n"${CMD[@]}" > log &\n'
    assert read(text) == [("max-num-seqs", "8"), ("async", None)]

    setting = next(script_settings("run.sh", text)).sibling((), "flag", "new")
    new = apply(text, [SetSetting(setting=setting, value="1")])
    assert new == text.replace("seqs 8\n", "seqs 8\n  --new 1\n")


def test_asking_for_help_is_no_launch():
    assert read("if vllm serve --help | grep -q x; then :; fi\n") == []


@pytest.mark.parametrize(
    "text", ['vllm serve m --size "${N:-8}"\n', 'N="${N:-8}"\nvllm serve m --size=$N\n']
)
def test_a_default_is_the_value_that_is_read_and_set(text):
    assert read(text) == [("size", "8")]
    assert edited(text, "size", lambda s: SetSetting(setting=s, value="4")) == text.replace(
        "8", "4"
    )


@pytest.mark.parametrize("name", ["cuda-graph-max-bs", "nsa-backend", "page-size", "TIMEOUT"])
def test_a_rename_changes_the_name_everywhere_and_nothing_else(name):
    new = edited(SCRIPT, name, lambda s: RenameSetting(setting=s, to="NEW"))
    assert new == SCRIPT.replace(name, "NEW")


def test_each_branch_keeps_its_own_value_and_quotes():
    lower = {"0.85": "0.8", "0.8": "0.75"}
    new = edited(
        SCRIPT, "mem-fraction-static", lambda s: SetSetting(setting=s, value=lower[s.value])
    )
    assert new == SCRIPT.replace('"0.8"', '"0.75"').replace("0.85", "0.8")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", dict(read(SCRIPT)))
def test_a_drop_leaves_every_other_setting_and_valid_bash(name, newline):
    new = edited(SCRIPT.replace("\n", newline), name, lambda s: DropSetting(setting=s))
    assert read(new) == [pair for pair in read(SCRIPT) if pair[0] != name]
    assert new.count("\n") == new.count(newline)
    if newline == "\n":
        subprocess.run([shutil.which("bash"), "-n"], input=new.encode(), check=True)


def test_dropping_the_only_command_of_a_branch_leaves_a_null_command():
    text = "if true; then\n  export A=1\nfi\nvllm serve m\n"
    assert edited(text, "A", lambda s: DropSetting(setting=s)) == text.replace("export A=1", ":")


def test_a_variable_that_the_script_reads_is_not_dropped():
    with pytest.raises(EditRefused, match="itself reads A"):
        edited("export A=1\nvllm serve m --port $A\n", "A", lambda s: DropSetting(setting=s))


@pytest.mark.parametrize(
    ("kind", "name", "value", "pair"),
    [
        ("flag", "watchdog", "900", ("watchdog", "900")),
        ("flag", "eager", "true", ("eager", None)),
        ("variable", "NEW", "a b; c", ("NEW", "a b; c")),
    ],
)
def test_a_new_setting_reaches_every_launch_once(kind, name, value, pair):
    edit = SetSetting(
        setting=next(script_settings("run.sh", SCRIPT)).sibling((), kind, name), value=value
    )
    new = apply(SCRIPT, [edit, edit])
    assert read(new).count(pair) == 2
    assert [other for other in read(new) if other != pair] == read(SCRIPT)


def test_a_literal_behind_a_variable_is_read_and_set_where_it_is_assigned():
    text = 'MEM=0.9\nif [ "$TP" = 4 ]; then MEM="0.85"; fi\nN=8\necho "$MEM"\n'
    text += 'vllm serve m --gpu-memory-utilization "$MEM" --max-num-seqs $N\nclient $N\n'
    assert [(s.value, s.conditional) for s in script_settings("run.sh", text)] == [
        ("0.9", False),
        ("0.85", True),
        ("$N", False),
    ]
    lower = {"0.9": "0.85", "0.85": "0.8"}
    new = edited(
        text, "gpu-memory-utilization", lambda s: SetSetting(setting=s, value=lower[s.value])
    )
    assert new == text.replace("0.85", "0.8").replace("0.9", "0.85")


@pytest.mark.parametrize("last", ["", "\n"])
def test_lines_that_end_in_cr_alone_are_named_as_the_cause(last):
    with pytest.raises(InputError, match=r"run\.sh: its lines end in CR alone"):
        read(SCRIPT.replace("\n", "\r") + last)
