"""Changes the flags and variables of a Bash script, so that every other byte stays."""

import re
import shlex
from collections.abc import Iterable

from klaud.errors import EditRefused
from klaud.recipes.family import Setting
from klaud.recipes.formats.script import Site, option_parents, read_script
from klaud.recipes.formats.shellwords import Word

Splice = tuple[int, int, str]


def rename_setting(text: str, setting: Setting, name: str) -> str:
    sites, taken = _sites(text, setting), _sites(text, setting.but(name=name))
    if not sites and not taken:
        raise EditRefused(f"{setting.name} is not there")
    if sites and taken:
        raise EditRefused(f"{name} is set already")
    # Only a new key under the same short flag keeps the single dash.
    lengthens = name.partition(".")[0] != setting.name.partition(".")[0]
    splices = [
        (site.name.start, site.name.end, "-" * (site.is_short and lengthens) + name)
        for site in sites
    ]
    if sites and setting.kind == "variable":
        # The script may read the variable back, or give it a default from itself.
        uses = re.finditer(rf"(?:\$\{{?|\bunset +)({re.escape(setting.name)})\b", text)
        splices += [(*use.span(1), name) for use in uses]
    return _spliced(text, splices)


def set_setting(text: str, setting: Setting, value: str) -> str:
    """Set a flag or variable. A flag set to `true` is written bare, and `false` removes it."""
    if option_parents(setting) is not None:
        return _set_option(text, setting, value)
    is_switch = setting.kind == "flag" and value.lower() in ("true", "false")
    sites = _sites(text, setting)
    if not sites and setting.value is not None:
        sites = _sites(text, setting.but(section=()))
    if is_switch and not any(site.values for site in sites):
        if value.lower() == "false":
            return drop_setting(text, setting)
        return text if sites else _added(text, setting, None)
    if not sites:
        return _added(text, setting, value)
    if setting.item is not None and setting.item < len(sites):
        sites = [sites[setting.item]]
    return _spliced(text, [_revalued(site, value) for site in sites])


def drop_setting(text: str, setting: Setting) -> str:
    sites = _sites(text, setting)
    if sites and setting.kind == "variable":
        rest = _spliced(text, [_removal(text, site) for site in sites])
        if re.search(rf"\$\{{?{re.escape(setting.name)}\b", rest):
            raise EditRefused(f"the script itself reads {setting.name}")
    if option_parents(setting) and sites and len(_beside(text, setting)) == len(sites):
        raise EditRefused(f"{setting.section[-1]} would be left empty")
    while sites := _sites(text, setting):
        text = _spliced(text, [_removal(text, sites[-1])])
    return text


def _sites(text: str, setting: Setting) -> list[Site]:
    return read_script(text).like(setting.kind, setting.name, setting.section)


def _beside(text: str, setting: Setting) -> list[Site]:
    return [site for site in read_script(text).sites if site.section == setting.section != ()]


def _set_option(text: str, setting: Setting, value: str) -> str:
    """Change a key of an option file, or add it before the first of its siblings."""
    if sites := _sites(text, setting):
        chosen = sites if setting.item is None else sites[setting.item : setting.item + 1]
        return _spliced(text, [_revalued(site, value) for site in chosen])
    if not (beside := _beside(text, setting)):
        raise EditRefused(f"the option file has no place for {setting.name}")
    start, newline = min(site.name.start for site in beside), "\r\n" if "\r\n" in text else "\n"
    line = f"{setting.name}: {shlex.quote(value)}{newline}{_line_before(text, start)}"
    return _spliced(text, [(start, start, line)])


def _revalued(site: Site, value: str) -> Splice:
    if site.in_string and shlex.quote(value) != value:
        raise EditRefused(f"{value!r} cannot be written inside a quoted list of flags")
    if not site.values or site.values[0].start == site.name.start:
        joint = " " if site.kind == "flag" else "="
        return site.words[-1].end, site.words[-1].end, joint + shlex.quote(value)
    return site.values[0].start, site.values[-1].end, _quoted_like(site.values[0], value)


def _quoted_like(old: Word, value: str) -> str:
    if shlex.quote(value) == value and old.raw[:1] in ("'", '"'):
        return old.raw[0] + value + old.raw[0]
    return shlex.quote(value)


def _added(text: str, setting: Setting, value: str | None) -> str:
    script = read_script(text)
    launches = script.launches
    if beside := _beside(text, setting):
        # Its section may be one branch's list of flags, which other launches must not get.
        end = beside[-1].words[-1].end
        flag = f" --{setting.name}" + ("" if value is None else f" {shlex.quote(value)}")
        return _spliced(text, [(end, end, flag)])
    if not launches:
        raise EditRefused("the script starts no server that klaud knows")
    newline, splices = "\r\n" if "\r\n" in text else "\n", []
    for launch in launches:
        if setting.kind == "variable":
            start, pair = launch.first.start, f"{setting.name}={shlex.quote(value or '')}"
            indent = _line_before(text, start)
            new = f"{pair} " if indent.strip() else f"export {pair}{newline}{indent}"
            splices.append((start, start, new))
        else:
            flag = f"--{setting.name}" + ("" if value is None else f" {shlex.quote(value)}")
            line = _line_before(text, launch.last.start)
            indent = line[: len(line) - len(line.lstrip())]
            joint = "" if launch.in_array else " \\"
            gap = f"{joint}{newline}{indent}" if launch.stacked else " "
            splices.append((launch.last.end, launch.last.end, gap + flag))
    return _spliced(text, splices)


def _removal(text: str, site: Site) -> Splice:
    start, end = site.words[0].start, site.words[-1].end
    before = _line_before(text, start)
    line_start = start - len(before)
    rest = re.compile(r"[ \t]*(\\|#[^\n]*)?\r?(\n|\Z)").match(text, end)
    if site.statement:
        # Bash allows no empty branch or body, and a list needs both of its sides.
        earlier = re.sub(r"(?m)(^|\s)#.*", "", text[:start])
        opens = re.search(r"(\b(then|else|do)|[{(])\s*\Z", earlier)
        closes = re.match(r"(\s|#.*)*((fi|else|elif|done)\b|[})])", text[end:])
        joined = re.search(r"(&&|\|\||\\)\s*\Z", earlier)
        if before.strip() or not rest or joined or (opens and closes):
            return start, end, ":"
        return line_start, rest.end(), ""
    continues = re.search(r"[ \t]*\\\r?\n\Z", text[:line_start])
    if not before.strip() and rest and (rest[1] == "\\" or not continues):
        return line_start, rest.end(), ""
    if not before.strip() and rest and continues:
        return continues.start(), end, ""
    if before.strip() and before[-1] in " \t":
        return line_start + len(before.rstrip()), end, ""
    return start, len(text) - len(text[end:].lstrip(" \t")), ""


def _line_before(text: str, position: int) -> str:
    return text[text.rfind("\n", 0, position) + 1 : position]


def _spliced(text: str, splices: Iterable[Splice]) -> str:
    for start, end, new in sorted(set(splices), reverse=True):
        text = text[:start] + new + text[end:]
    return text
