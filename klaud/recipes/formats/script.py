"""The flags and variables that a Bash script gives its engine, in every branch."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from klaud.errors import InputError
from klaud.known.engines import ENGINES
from klaud.recipes.family import Setting
from klaud.recipes.formats.heredoc import options
from klaud.recipes.formats.shellwords import Word, parse
from klaud.recipes.yamlread import KeyPath

SERVERS = re.compile(
    "|".join(
        pattern
        for engine in ENGINES.values()
        for pattern in (
            *(rf"(\S*/)?{command}" for command in engine.commands),
            *(f"-m {module}" for module in (*engine.server_modules, rf"dynamo\.{engine.backend}")),
        )
    )
)
OPTION_FILE_FLAGS = {flag for engine in ENGINES.values() for flag in engine.option_file_flags}
# The section of a key in an option file is this mark, then the keys above it.
OPTION_FILE = "<<"
PRINTS = ("echo", "printf", "pgrep", "pkill", "grep")
DECLARES = ("export", "local", "declare", "readonly", "typeset")
FLAG = re.compile(r"""["']?--?([A-Za-z][\w.-]*)(=|["']?$)""")
OPERATOR = re.compile(r"\d*[|&;<>]")
CALL = re.compile(r'"?\$\((\w+)')
LITERAL = re.compile(r"""(["']?)[\w.,:+/-]+\1|(["'])\{.*\}\2""", re.DOTALL)
OPTION = re.compile(r"-{1,2}[A-Za-z]")
EXPANSION = re.compile(r""""?\$\{?(\w+)(?:\[[@*]\])?(?::?[-+].*)?\}?"?""")


@dataclass(frozen=True)
class Site:
    """Where one flag or variable is written."""

    kind: Literal["flag", "variable"]
    section: KeyPath
    name: Word
    words: tuple[Word, ...]
    """All that dropping it removes."""
    values: tuple[Word, ...] = ()
    statement: bool = False
    """Whether those words are a whole command."""
    in_string: bool = False

    @property
    def value(self) -> str | None:
        text = " ".join(word.text for word in self.values) if self.values else None
        return text.replace('\\"', '"') if text and self.in_string else text

    @property
    def is_option(self) -> bool:
        return self.section[:1] == (OPTION_FILE,)

    @property
    def is_short(self) -> bool:
        """Tell whether it is a flag with one dash."""
        return re.match(r"""["']?-[A-Za-z]""", self.words[0].raw) is not None


@dataclass(frozen=True)
class Launch:
    first: Word
    """The start of the command that runs the server."""
    last: Word
    """The word after which a new flag goes."""
    stacked: bool
    """Whether its flags are on several lines."""
    in_array: bool


@dataclass
class Script:
    sites: list[Site] = field(default_factory=list)
    launches: list[Launch] = field(default_factory=list)
    branches: list[range] = field(default_factory=list)
    """The commands that may not run."""

    def like(self, kind: str, name: str, section: KeyPath) -> list[Site]:
        """Return the places that set the same flag or variable. An empty section matches all."""
        return [
            site
            for site in self.sites
            if (site.kind, site.name.raw) == (kind, name)
            if not section or not site.section or site.section == section
        ]


def option_parents(setting: Setting) -> tuple[str, ...] | None:
    """The keys above a setting in a script's option file. None if it is not in one."""
    in_file = setting.section[:1] == (OPTION_FILE,)
    return tuple(map(str, setting.section[1:])) if in_file else None


def script_settings(file: str, text: str) -> Iterator[Setting]:
    if "\r" in (lines := text.strip()) and "\n" not in lines:
        raise InputError(
            f"{file}: its lines end in CR alone, so Bash reads it as one line. Save it with LF."
        )
    script = read_script(text)
    for site in script.sites:
        alike = script.like(site.kind, site.name.raw, site.section)
        starts = [word.start for word in (site.name, *site.values[:1])]
        yield Setting(
            file=file,
            section=site.section,
            role="agg",
            kind=site.kind,
            name=site.name.raw,
            value=site.value,
            line=text.count("\n", 0, site.name.start) + 1,
            item=alike.index(site) if len(alike) > 1 else None,
            computed=any(_is_computed(word, site) for word in site.values),
            dashes="-" if site.is_short else "",
            conditional=any(start in branch for branch in script.branches for start in starts),
        )


def _is_computed(word: Word, site: Site) -> bool:
    """Tell whether the shell expands a part of the value when the script runs."""
    literal = re.fullmatch(r"'[^']*'", word.raw) and not (site.in_string or site.is_option)
    return not literal and re.search(r"[$`]", word.raw) is not None


@lru_cache(maxsize=32)
def read_script(text: str) -> Script:
    try:
        return _Reader(text).script
    except RecursionError:
        raise InputError("A script nests its quotes too deeply. Is one left open?") from None


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.commands = parse(text)
        self.script = Script()
        self.statements = [command.words for command in self.commands]
        self.script.branches = [
            range(command.words[0].start, (command.document or command.words[-1]).end)
            for command in self.commands
            if command.conditional
        ]
        self.assigned: dict[str, list[Word]] = {}
        self.lists: dict[str, list[tuple[Sequence[Word], bool]]] = {}
        """Each value that a variable is given, as words, and whether they are in a string."""
        for words in self.statements:
            if words[0].raw in DECLARES or all(word.assigns for word in words):
                for word in words:
                    if word.assigns:
                        self.assigned.setdefault(word.assigns, []).append(word.value)
                        self.lists.setdefault(word.assigns, []).append(_words_of(word))
        self.servers = {
            name for name, values in self.lists.items() if any(_server(w) for w, _ in values)
        }
        self.reached: set[str] = set()
        self.counts: Counter[str] = Counter()
        for words in self.statements:
            self._statement(words)
        self._option_files()
        self._exported_later()
        self.script.sites.sort(key=lambda site: site.name.start)

    def _statement(self, words: Sequence[Word]) -> None:
        if words[0].raw == "export":
            for word in words[1:]:
                alone = len(words) == 2
                self._variable(word, words if alone else [word], statement=alone)
            return
        prefix = len(list(takewhile(lambda word: word.assigns, words)))
        if prefix == len(words) or words[prefix].raw in (*PRINTS, *DECLARES):
            return
        after = _server(words)
        held = next((i for i, word in enumerate(words) if _expands(word) in self.servers), None)
        if (not after and held is None) or words[-1].raw in ("--help", "-h", "--version"):
            return
        start = after or held or 0
        for before, word in zip([words[0], *words], words[:start], strict=False):
            if not OPTION.match(before.raw):
                self._variable(word, [word])
        # Scripts log the array that they run, so that is where a new flag belongs.
        values = [] if after else self.lists[_expands(words[start]) or ""]
        arrays = [listed for listed, quoted in values if _server(listed) and not quoted]
        for listed in arrays or [words]:
            stacked = "\n" in self.text[listed[0].start : listed[-1].start]
            self.script.launches.append(Launch(words[0], listed[-1], stacked, bool(arrays)))
        self._flags(words[start:], "launch", in_string=False)

    def _flags(self, words: Sequence[Word], holder: str, *, in_string: bool) -> None:
        section = (holder, self.counts[holder])
        self.counts[holder] += 1
        words = list(takewhile(lambda word: not OPERATOR.match(word.raw), words))
        for index, word in enumerate(words):
            if flag := FLAG.match(word.raw):
                name = Word(word.start + flag.start(1), flag[1])
                rest = tuple(takewhile(self._is_value, words[index + 1 :]))
                # After a value, a bare expansion is more likely to hold flags than a second value.
                rest = rest[:1] + tuple(takewhile(lambda w: not _expands(w), rest[1:]))
                own, values = (word, *rest), rest
                if flag[2] == "=":
                    quoted = word.raw[0] in "'\"" and word.raw[-1] == word.raw[0]
                    value = Word(word.value.start, word.value.raw[:-1]) if quoted else word.value
                    own, values = (word,), (value,)
                behind = self._behind(name.raw, values)
                for given in behind or [values]:
                    inside = in_string and not (behind and given[0].raw[0] in "'\"")
                    site = Site("flag", section, name, own, given, in_string=inside)
                    self.script.sites.append(site)
            elif (held := _expands(word)) and held not in self.reached:
                self.reached.add(held)
                for listed, quoted in self.lists.get(held, []):
                    start = _server(listed)
                    if not start and any(one.raw == "-m" for one in listed):
                        continue  # The same variable also holds another program's command.
                    for one in takewhile(lambda w: not OPTION.match(w.raw), listed[:start]):
                        self._variable(one, [one], in_string=quoted)
                    self._flags(listed[start:], held, in_string=quoted)
            elif (call := CALL.match(word.raw)) and f"{call[1]}()" not in self.reached:
                self.reached.add(f"{call[1]}()")
                self._printed_by(call[1])

    def _printed_by(self, function: str) -> None:
        """Read the flags that one of the script's functions prints."""
        for command in self.commands:
            is_output = command.words[0].raw == "echo" and not command.output
            if command.function == function and is_output:
                words = [one for word in command.words[1:] for one in word.split() or [word]]
                self._flags(words, function, in_string=True)

    def _option_files(self) -> None:
        """Read the here-documents that are written to a file which the server is given."""
        given = {
            self._file(site.value or "")
            for site in self.script.sites
            if site.kind == "flag" and site.name.raw in OPTION_FILE_FLAGS
        }
        for command in self.commands:
            target = command.words[-1] if command.words[0].raw == "tee" else command.output
            if command.document and target and self._file(target.text) in given:
                for option in options(command.document):
                    section, own = (OPTION_FILE, *option.parents), (option.name, option.value)
                    for values in self._behind(option.name.raw, own[1:]) or [own[1:]]:
                        self.script.sites.append(Site("flag", section, option.name, own, values))

    def _file(self, path: str) -> str:
        """One spelling for a file, whether it is named outright or through a variable."""
        assigned = self.assigned.get(_expands(Word(0, path)) or "")
        return re.sub(r"[{}]|^\./", "", assigned[0].text if assigned else path)

    def _behind(self, flag: str, values: Sequence[Word]) -> list[tuple[Word, ...]]:
        """For `--flag $NAME`: the literals and defaults of NAME, if it serves this flag alone."""
        if len(values) != 1 or not (name := _expands(values[0])):
            return []
        given = [*self.assigned.get(name, []), *([values[0]] if ":-" in values[0].raw else [])]
        literals = [_literal(word, name) for word in given]
        code = " ".join(
            word.raw
            for command in self.commands
            if command.words[0].raw not in PRINTS
            for word in filter(None, [*command.words, command.document])
        )
        use = rf'"?\$\{{?{name}\b'
        elsewhere = re.sub(rf"\b{re.escape(flag)}(?:[= ]|: +){use}|\b{name}=({use})?", "", code)
        if not all(literals) or re.search(rf"\b{name}\b", elsewhere):
            return []
        return [(word,) for word in literals if word]

    def _is_value(self, word: Word) -> bool:
        held = _expands(word)
        return not OPTION.match(word.text) and not (held and self._holds_flags(held, set()))

    def _holds_flags(self, name: str, seen: set[str]) -> bool:
        seen.add(name)
        return any(
            OPTION.match(word.text)
            or ((held := _expands(word)) and held not in seen and self._holds_flags(held, seen))
            for words, _ in self.lists.get(name, [])
            for word in words
        )

    def _variable(
        self, word: Word, whole: Sequence[Word], *, statement: bool = False, in_string: bool = False
    ) -> None:
        if word.assigns and word.elements is None:
            name = Word(word.start, word.assigns)
            site = Site("variable", (), name, tuple(whole), (word.value,), statement, in_string)
            self.script.sites.append(site)

    def _exported_later(self) -> None:
        """Read variables that one line assigns and another line exports."""
        for words, word in self._bare_exports():
            alone, name = len(words) == 2, word.raw
            whole = tuple(words) if alone else (word,)
            inherited = Word(word.start, f"${name}")
            self.script.sites.append(Site("variable", (), word, whole, (inherited,), alone))
            for other in self.statements:
                if len(other) == 1 and other[0].assigns == name:
                    self._variable(other[0], other, statement=True)

    def _bare_exports(self) -> Iterator[tuple[Sequence[Word], Word]]:
        for words in self.statements:
            if words[0].raw == "export":
                yield from ((words, word) for word in words[1:] if word.raw.isidentifier())


def _words_of(assignment: Word) -> tuple[Sequence[Word], bool]:
    """The words that an assignment gives its variable, and whether they are in a string."""
    if assignment.elements is not None:
        return assignment.elements, False
    words = assignment.value.split()
    return [assignment.value] if words is None else words, True


def _server(words: Sequence[Word]) -> int:
    """How many words lead up to and name a server, or 0."""
    for index in range(len(words)):
        for length in (2, 1):
            if SERVERS.fullmatch(" ".join(word.text for word in words[index : index + length])):
                return index + length
    return 0


def _expands(word: Word) -> str | None:
    """The variable, if the word is nothing but its expansion."""
    found = EXPANSION.fullmatch(word.raw)
    return found[1] if found else None


def _literal(word: Word, name: str) -> Word | None:
    """The word if it is a literal, or the default in `${NAME:-default}`."""
    if default := re.fullmatch(rf'"?\$\{{{name}:-(.*)\}}"?', word.raw):
        word = Word(word.start + default.start(1), default[1])
    return word if LITERAL.fullmatch(word.raw) else None
