"""Reads the job's own checkout, which usually holds what klaud would otherwise ask GitHub for.

Everything is looked up by its id, so a checkout that is old or edited gives nothing wrong.
"""

import subprocess
from pathlib import Path

from klaud.github.git import LINK, Entry, blob_id

# A partial clone would fetch a commit that it lacks, and a replace ref would swap one for another.
GIT = ("git", "-c", "protocol.allow=never", "--no-replace-objects")


def local_entries(checkout: Path, commit: str) -> dict[str, Entry] | None:
    """Every file of a commit but symbolic links, by path. None if the checkout cannot list it."""
    command = [*GIT, "ls-tree", "-rz", "--full-tree", "--end-of-options", commit]
    try:
        listing = subprocess.run(command, cwd=checkout, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    entries = {}
    for line in listing.decode(errors="replace").split("\0")[:-1]:
        about, path = line.split("\t", 1)
        mode, kind, sha = about.split()
        if kind == "blob" and mode != LINK:
            entries[path] = Entry(sha=sha, mode=mode)
    return entries


def local_blob(checkout: Path, path: str, sha: str) -> bytes | None:
    """The file's bytes, if they are those of the blob `sha`."""
    file = checkout / path
    content = file.read_bytes() if file.is_file() else b""
    return content if blob_id(content) == sha else None
