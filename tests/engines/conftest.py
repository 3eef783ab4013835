import pytest

from klaud.sandbox.wheels import DYNAMO, dynamo_wheel
from tests.engines import sources, structured

RELEASES = {
    "0.1.0": sources.SGLANG_CALLS,
    "0.2.0": sources.SGLANG_FIELDS,
    "0.3.0": sources.SGLANG_GROUPS,
    "0.5.19": sources.SGLANG_GROUPS,
}

VLLM = {"0.1.0": structured.VLLM_OLD, "0.3.0": structured.VLLM_NEW}


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A package index on disk, and an empty cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    packages = {
        "sglang": {version: sources.archive(files) for version, files in RELEASES.items()},
        "vllm": {version: sources.archive(files) for version, files in VLLM.items()},
        "ai-dynamo": {version: dynamo_wheel(version) for version in DYNAMO},
    }
    for package, wheels in packages.items():
        folder = tmp_path / "index" / package
        folder.mkdir(parents=True)
        names = {f"{package.replace('-', '_')}-{v}-py3-none-any.whl": wheels[v] for v in wheels}
        for name, content in names.items():
            (folder / name).write_bytes(content)
        (folder / "index.html").write_text("".join(f'<a href="{name}">x</a>' for name in names))
    return tmp_path / "index"
