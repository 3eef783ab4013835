"""Finds where a family's recipes change the engine at run time. Nothing is run."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from packaging.requirements import InvalidRequirement, Requirement

from klaud.known.description import Engine
from klaud.recipes.family import Family, is_script
from klaud.recipes.files import Files
from klaud.recipes.formats.shellwords import commands
from klaud.remedies.diagnosis import Recipes

COMMENT = re.compile(r"(?m)^[ \t]*#.*")
WRITES = re.compile(
    r"\b(sed|perl)( +-\S+)*? +(-\w*i|--in-place)|\bpatch +[-<]|\bgit +(-C +\S+ +)?apply\b"
    r"|\.write_text\(|\bopen\(.*[\"'][wa][\"']|\b(cp|install) .*(-packages|/python)/"
)
# In Python, a path may be built piece by piece: root / "models" / "model.py".
PIECES = re.compile(r"""(?:/\s*["'][\w./-]+["']\s*){1,12}""")
HELPER = re.compile(r"[\w.-]*patch[\w.-]*\.(?:sh|py)$", re.IGNORECASE)
SETUP_SCRIPT = re.compile(r"""(?m)^[ \t]*setup_script: *["']?([\w./-]+)""")
INSTALL = re.compile(r"pip[\d.]*(?: -\S+)*[ _]install\b(.*)", re.DOTALL)
PRINTS = ("echo", "printf")
OTHER_ENVIRONMENT = ("--target", "-t", "--python", "--prefix")
TAKES_VALUE = ("-i", "--index-url", "--extra-index-url", "-f", "--find-links", "-c", "-r", "-e")


@dataclass(frozen=True)
class Patch:
    place: str = field(compare=False)
    """`file:line`. One change that is made in several places counts once."""
    target: str
    """The engine's file, from its module's folder on."""


@dataclass(frozen=True)
class Install:
    place: str = field(compare=False)
    package: Requirement


@dataclass(frozen=True)
class Unread:
    """A patch or setup script whose effect klaud cannot tell."""

    place: str = field(compare=False)
    script: str


Change = Patch | Install | Unread


def helper_paths(family: Family, files: Files) -> list[str]:
    """List the patch and setup scripts that the recipes name and the repository has."""
    named = {path for file in _recipes(family) for _, path in _helpers(file, files)}
    return sorted(filter(files.exists, named))


def runtime_changes(recipes: Recipes, engine: Engine) -> list[Change]:
    """List the changes that the recipes, and the scripts that they run, make to the image."""
    family, files = recipes.family, recipes.files
    changes: list[Change] = []
    for file in _recipes(family):
        changes += _in_script(file, files.read(file), engine) if is_script(file) else []
        for place, path in _helpers(file, files):
            found = list(_in_script(path, files.read(path), engine)) if files.exists(path) else []
            changes += found or [Unread(place, posixpath.basename(path))]
    # A shared harness installs tools for every kind of run, so only its patches count.
    for file in filter(is_script, recipes.layout.harness_files(family, files)):
        changes += _patches(file, files.read(file), engine)
    return list(dict.fromkeys(changes))


def _recipes(family: Family) -> tuple[str, ...]:
    return (*family.recipes, *family.shared_recipes)


def _helpers(file: str, files: Files) -> Iterator[tuple[str, str]]:
    """Yield each helper's place and path. It is looked for beside the recipe, then anywhere."""
    text = files.read(file)
    if is_script(file):
        called = (words for words, _ in commands(text) if words[0].raw not in PRINTS)
        found = [(w.start, m[0]) for words in called for w in words if (m := HELPER.search(w.text))]
    else:
        found = [(m.start(1), posixpath.basename(m[1])) for m in SETUP_SCRIPT.finditer(text)]
    for position, name in found:
        beside = posixpath.join(posixpath.dirname(file), name)
        others = [] if files.exists(beside) else files.glob(f"**/{name}")
        yield _place(file, text, position), others[0] if len(others) == 1 else beside


def _in_script(file: str, text: str, engine: Engine) -> Iterator[Patch | Install]:
    yield from _patches(file, text, engine)
    if is_script(file):
        yield from _installs(file, text, engine)


def _patches(file: str, text: str, engine: Engine) -> Iterator[Patch]:
    code = COMMENT.sub("", text)
    if WRITES.search(code):
        for position, target in _engine_files(code, engine.module):
            yield Patch(_place(file, code, position), target)


def _engine_files(code: str, module: str) -> Iterator[tuple[int, str]]:
    for found in re.finditer(
        rf"(?<![\w.-])(?:{module}/)+(?:python/{module}/)?([\w/]+\.py)\b", code
    ):
        yield found.start(), f"{module}/{found[1]}"
    if re.search(rf"""find_spec\(["']{module}["']|\b{module}\.__(file|path)__""", code):
        for found in PIECES.finditer(code):
            path = "/".join(re.findall(r"""["']([^"']+)["']""", found[0]))
            if path.endswith(".py") and not path.startswith(f"{module}/"):
                yield found.start(), f"{module}/{path}"
    for found in re.finditer(rf"\bimport ({module}\.[\w.]+) as \w+", code):
        if "__file__" in code:
            yield found.start(), found[1].replace(".", "/") + ".py"


def _installs(file: str, text: str, engine: Engine) -> Iterator[Install]:
    """Yield what is installed before the server's last launch. The rest serves the client."""
    launch = re.compile("|".join([*map(re.escape, engine.commands), *engine.server_modules]))
    lines = [
        (words[0].start, " ".join(word.text for word in words))
        for words, _ in commands(text)
        if words[0].raw not in PRINTS
    ]
    last = max((start for start, line in lines if launch.search(line)), default=len(text))
    for start, line in lines:
        if start < last and (found := INSTALL.search(line)):
            for package in _packages(found[1].split()):
                yield Install(_place(file, text, start), package)


def _packages(words: Sequence[str]) -> Iterator[Requirement]:
    if any(word.partition("=")[0] in OTHER_ENVIRONMENT for word in words):
        return
    for before, word in zip(["", *words], words, strict=False):
        if before not in TAKES_VALUE and not word.startswith("-"):
            try:
                # A version that the script works out is left off.
                yield Requirement(re.sub(r"[=<>~!]+\$.*", "", word))
            except InvalidRequirement:
                continue


def _place(file: str, text: str, position: int) -> str:
    line = text.count("\n", 0, position) + 1
    return f"{file}:{line}"
