import subprocess

import pytest

from klaud.github.git import Entry, blob_id
from klaud.recipes.checkout import local_blob, local_entries

FILES = {"a.yml": b"a: 1\n", "in a folder/镜像\t.sh": b"true\n", "empty": b""}


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", *identity, *words], cwd=folder, text=True).strip()


@pytest.fixture
def commit(tmp_path):
    for path, content in FILES.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content)
    (tmp_path / "link").symlink_to("a.yml")
    git(tmp_path, "init", "--quiet")
    git(tmp_path, "add", ".")
    git(tmp_path, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},submodule")
    git(tmp_path, "commit", "--quiet", "--message", "Start")
    return git(tmp_path, "rev-parse", "HEAD")


@pytest.mark.parametrize("folder", [".", "in a folder"])
def test_a_commit_s_files_are_listed_whatever_was_edited_since(tmp_path, commit, folder):
    (tmp_path / "a.yml").write_text("a: 2\n")

    assert local_entries(tmp_path / folder, commit) == {
        path: Entry(sha=blob_id(content), mode="100644") for path, content in FILES.items()
    }


def test_nothing_is_listed_without_the_commit_the_folder_or_git(tmp_path, commit, monkeypatch):
    assert local_entries(tmp_path, "2" * 40) is None
    assert local_entries(tmp_path / "absent", commit) is None
    monkeypatch.setenv("PATH", "")
    assert local_entries(tmp_path, commit) is None


def test_a_file_is_read_only_if_it_is_the_blob(tmp_path, commit):
    assert local_blob(tmp_path, "a.yml", blob_id(b"a: 1\n")) == b"a: 1\n"
    assert local_blob(tmp_path, "a.yml", blob_id(b"a: 2\n")) is None
    assert local_blob(tmp_path, "absent", blob_id(b"a: 1\n")) is None
