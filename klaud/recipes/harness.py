"""The scripts that a family's own scripts source or run. klaud reads them and never edits them."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from klaud.errors import InputError
from klaud.known.engines import engines_in
from klaud.recipes.family import Family, Setting, is_script
from klaud.recipes.files import Files
from klaud.recipes.formats.script import script_settings
from klaud.recipes.lines import code_lines

MOST_FILES = 40
# The literal end of a path. What comes before it is usually a variable or `$(dirname "$0")`.
PATH = re.compile(r"(?<![\w./-])[\w./-]+\.(?:sh|bash|slurm|sbatch|env|ya?ml)(?![\w.-])")
FOLDER = re.compile(r"""\b(?:cd|pushd)\s+["']?(?:\$\(.*\)|\$\{?\w+\}?)?["']?([\w./-]+)""")
VARIABLE = re.compile(r"\$\w+")
MESSAGE = re.compile(r"\s*(echo|printf)\b")


def harness_files(family: Family, files: Files, root: str = "") -> Iterator[str]:
    """Each file that the family's scripts lead to, nearest first, without other engines' files.

    A path is yielded before it is read, so that a caller can fetch it in between.
    """
    seen = [*family.recipes, *family.shared_recipes]
    limit = len(seen) + MOST_FILES
    for script in filter(is_script, seen):
        for path in _named_in(script, files, root):
            engines = [engine.name for engine in engines_in(posixpath.basename(path))]
            is_wanted = not engines or family.engine in engines
            if is_wanted and path not in seen and len(seen) < limit:
                seen.append(path)
                yield path


def settings_in(paths: Iterable[str], files: Files) -> list[Setting]:
    """The engine's flags and variables in those of the files that are scripts."""
    scripts = (path for path in paths if is_script(path) or path.endswith(".env"))
    return [one for path in scripts for one in script_settings(path, files.read(path))]


def _named_in(script: str, files: Files, root: str) -> Iterator[str]:
    try:
        lines = [line for _, line in code_lines(files.read(script)) if not MESSAGE.match(line)]
    except InputError:
        return
    folders = [posixpath.dirname(script), root]
    for line in lines:
        if found := FOLDER.search(line):
            folders += [path for base in folders[:2] for path in _candidates(found[1], base)]
        for written in PATH.findall(VARIABLE.sub(" ", line)):
            paths = (path for folder in folders for path in _candidates(written, folder))
            if path := next(filter(files.exists, paths), None):
                yield path


def _candidates(written: str, folder: str) -> Iterator[str]:
    """The path from a folder, then without its first part, which may be a mount point."""
    parts = written.lstrip("/").split("/")
    for start in range(1 + (written.startswith("/") and len(parts) > 2)):
        path = posixpath.normpath(posixpath.join(folder, *parts[start:]))
        if not path.startswith(".."):
            yield path
