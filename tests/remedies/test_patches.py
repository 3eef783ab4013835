"""Run-time patches and installs: what the pull request says, and who is blamed when one fails."""

from dataclasses import replace

import pytest

from klaud.config.load import parse_settings
from klaud.engines.advisor import Advisor
from klaud.engines.library import Library
from klaud.engines.package import Unreadable
from klaud.engines.surface import Surface
from klaud.known.engines import ENGINES
from klaud.messages import say
from klaud.recipes.files import Edited
from klaud.records.lessons import Lessons
from klaud.records.stages import Outcome
from klaud.remedies.diagnosis import Recipes
from klaud.remedies.head_start import with_head_start
from klaud.remedies.notes import with_notes
from klaud.remedies.patches import Install, Patch, Unread, helper_paths, runtime_changes
from klaud.sandbox.world import START
from tests.remedies.samples import HERON, SCRIPT, WREN, attempt, bump, failure, recipes, situation

SITE = "/usr/lib/python3/dist-packages"
WORKER = "vllm/v1/worker.py"
SED = f"sed -i 's/a/b/' {SITE}/{WORKER}"
OLD, NEW = "0.1.0", "0.2.0"


def scripted(before, after="", **more):
    of = recipes(WREN)
    first, rest = of.files.read(SCRIPT).split("\n", 1)
    folder = SCRIPT.rpartition("/")[0]
    texts = {f"{folder}/{name}.sh": text for name, text in more.items()}
    files = Edited(of.files, {SCRIPT: f"{first}\n{before}\n{rest}\n{after}\n"} | texts)
    return Recipes(of.family.but(image=f"vllm/vllm-openai:v{OLD}"), of.layout, files)


def changes(*parts, **more):
    found = runtime_changes(scripted(*parts, **more), ENGINES["vllm"])
    fields = {Patch: "target", Install: "package", Unread: "script"}
    return [str(getattr(change, fields[type(change)])) for change in found]


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (SED, [WORKER]),
        (f"{SED}\n{SED}", [WORKER]),
        (f'F="$ROOT/{WORKER}"\nperl -pi -e "s/a/b/" "$F"', [WORKER]),
        (f"patch -p1 -d {SITE} <<'EOF'\n--- a/{WORKER}\n+++ b/{WORKER}\nEOF", [WORKER]),
        (f"cp fixed.py {SITE}/{WORKER}", [WORKER]),
        (
            "python3 - <<'EOF'\nimport vllm\nroot = Path(vllm.__file__).parent\n"
            "(root / 'v1' / 'worker.py').write_text(text)\nEOF",
            [WORKER],
        ),
        ("pip install -q --no-deps 'transformers==5.2.0' peft", ["transformers==5.2.0", "peft"]),
        ("uv pip install -i https://example.org/simple lmcache==$VERSION", ["lmcache"]),
        ('python3 "$HERE/patch_scheduler.py"', ["patch_scheduler.py"]),
        (f"# {SED}", []),
        (f"cat {SITE}/{WORKER}", []),
        ("sed -i 's/a/b/' config.yaml", []),
        ("echo 'run pip install peft first'", []),
        ("pip install --target /tmp/client pandas", []),
    ],
)
def test_a_change_to_the_image_is_found_however_the_script_makes_it(lines, found):
    assert changes(lines) == found


def test_what_is_installed_after_the_server_has_started_does_not_count():
    assert changes("", "pip install pandas") == []


def test_a_patch_script_of_the_repository_is_read():
    of = scripted('bash "$(dirname "$0")/apply_patches.sh"', apply_patches=SED)

    (patch,) = runtime_changes(of, ENGINES["vllm"])

    (helper,) = helper_paths(of.family, of.files)
    assert (patch.place, patch.target) == (f"{helper}:1", WORKER)


def test_a_setup_script_that_the_repository_lacks_is_named():
    of = recipes(HERON, ("\nbackend:\n", "\nsetup_script: rebuild.sh\nbackend:\n"))

    assert runtime_changes(of, ENGINES["sglang"]) == [Unread("", "rebuild.sh")]


class Upstream(Library):
    """Two versions of the engine, given in place of downloaded."""

    def __init__(self, files, requires=None):
        super().__init__(parse_settings("preset: inferencex").preflight)
        self.files, self.requires = files, requires

    async def file(self, engine, ref, path):
        if self.files is None:
            raise Unreadable(say("preflight.why-download", error="HTTP 503"))
        return (
            ({"vllm/__init__.py": b""} | self.files[ref]).get(path) if ref in self.files else None
        )

    async def surface(self, engine, ref):
        return Surface(engine="vllm", ref=ref, flags=(), requires=self.requires[ref])


def moving(of, upstream, *attempts):
    record = bump(WREN, *attempts, of=of, target=f"vllm/vllm-openai:v{NEW}")
    return replace(situation(of, record), engine=Advisor(upstream, record.family, record.image))


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({OLD: {WORKER: b"a\n"}, NEW: {WORKER: b"a\n"}}, "is the same in both versions."),
        (
            {OLD: {WORKER: b"a\nb\n"}, NEW: {WORKER: b"a\nc\nd\n"}},
            "2 lines added, 1 removed). Check",
        ),
        ({OLD: {WORKER: b"a\n"}, NEW: {}}, "no longer has that file. Check"),
        ({OLD: {WORKER: b"a\n"}}, "could not compare"),
        (None, "could not compare"),
    ],
)
async def test_the_note_says_whether_the_patched_file_changed(files, says):
    record = await with_notes(moving(scripted(SED), Upstream(files)))

    (note,) = record.notes
    assert str(note.text).startswith(f"{SCRIPT}:2 patches the engine's {WORKER}.")
    assert says in str(note.text)
    assert record.patched == {WORKER: f"{SCRIPT}:2"}


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ({"flashinfer-python": "0.6.7"}, {"flashinfer-python": "0.6.9"}, "from 0.6.7 to 0.6.9"),
        ({"torch": "2"}, {"flashinfer-python": ""}, "from none to any version"),
        ({"flashinfer-python": "0.6.7"}, {"flashinfer-python": "0.6.7"}, "did not change"),
        ({"torch": "2"}, {"torch": "3"}, "Neither version"),
        ({}, {"torch": "3"}, "could not read"),
    ],
)
async def test_the_note_says_whether_the_engine_wants_another_version_of_a_package(old, new, says):
    of = scripted("pip install flashinfer_python==0.6.8")

    (note,) = (await with_notes(moving(of, Upstream({}, {OLD: old, NEW: new})))).notes

    assert "installs flashinfer_python==0.6.8" in str(note.text)
    assert says in str(note.text)


async def given_up(failed, outcome=Outcome.INCOMPATIBLE):
    files = {OLD: {WORKER: b"a\n", "vllm/core.py": b""}, NEW: {WORKER: b"b\n", "vllm/core.py": b""}}
    moved = moving(scripted(SED), Upstream(files), attempt("failed", failed))
    record = (await with_notes(moved)).ended(outcome, say("step.no-remedy"), START, (failed,))
    return await with_head_start(record.with_ending(blamed=True), moved.engine)


def bug(*files):
    frames = tuple(f"/src/vllm/{file}" for file in files)
    return failure("NameError: name 'b' is not defined", category="engine-bug", frames=frames)


@pytest.mark.parametrize(
    ("failed", "spreads"),
    [
        (bug("vllm/core.py", WORKER), True),
        (bug(WORKER, "vllm/core.py"), False),
        (failure("Hunk #1 FAILED at 212.", category="stale-patch"), False),
    ],
)
async def test_a_failure_in_the_familys_own_patch_holds_no_sibling(failed, spreads):
    crashes = Lessons().learning(await given_up(failed)).crashes

    assert any(crash.spreads for crash in crashes) == spreads


async def test_the_head_start_has_the_changes_to_the_traces_files_and_the_branch():
    record = await given_up(bug(".venv/site-packages/triton/jit.py", WORKER, "vllm/core.py"))

    patched, same, branch = record.ending.head_start

    assert f"{WORKER}, which {SCRIPT}:2 patches. That file changed" in str(patched.text)
    assert patched.link == f"https://github.com/vllm-project/vllm/commits/v{NEW}/{WORKER}"
    assert "vllm/core.py. That file is the same" in str(same.text)
    assert record.branch in str(branch.text)
    assert "git fetch origin pull/7/head" in str(branch.text)


async def test_a_bump_that_the_cluster_failed_needs_no_head_start():
    assert (await given_up(bug(WORKER), Outcome.INFRA_FAILED)).ending.head_start == ()
