"""The engine's flags and variables beside an image, as Kubernetes, Compose and Helm keep them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from klaud.recipes.family import Setting
from klaud.recipes.formats.pin import Pin
from klaud.recipes.formats.script import read_script
from klaud.recipes.formats.yamlcommand import settings_under
from klaud.recipes.yamlread import KeyPath, at, children, load_if_yaml

PROGRAM_KEYS = ("entrypoint", "command")
FLAG_KEY = re.compile(r"command|(extra|engine|server|serve)?[-_]?(args|flags)", re.IGNORECASE)
VARIABLE_KEY = re.compile(r"(extra)?[-_]?env(s|ironment|[-_]?vars)?", re.IGNORECASE)
GPU_REQUEST = re.compile(r"\.com/gpu|'gpu'")


def settings_beside(file: str, text: str, pins: Iterable[Pin]) -> Iterator[Setting]:
    """Yield the settings of each container that runs the engine in one of these images."""
    document = load_if_yaml(text, file)
    for path in dict.fromkeys(_container_of(pin.path) for pin in pins):
        container = at(document, path)
        if not isinstance(container, dict) or not _runs_engine(container):
            continue
        for keys, value in _near(container):
            is_flags = FLAG_KEY.fullmatch(str(keys[-1])) and _holds_flags(value)
            if is_flags or VARIABLE_KEY.fullmatch(str(keys[-1])):
                found = settings_under(
                    file, text, (*path, *keys), "flag" if is_flags else "variable"
                )
                yield from (one.but(scope=path or keys[:1]) for one in found)


def asks_for_gpus(file: str, text: str, pin: Pin) -> bool:
    """Whether the pin's container asks for a GPU, in the words of Kubernetes or Compose."""
    if "gpu" not in text and "nvidia" not in text:
        return False
    container = at(load_if_yaml(text, file), _container_of(pin.path))
    resources = str([at(container, [key]) for key in ("resources", "deploy")])
    by_runtime = at(container, ["gpus"]) or at(container, ["runtime"]) == "nvidia"
    return bool(by_runtime or GPU_REQUEST.search(resources))


def _container_of(path: KeyPath) -> KeyPath:
    """Return the mapping that holds the image, or the one above `image: {repository, tag}`."""
    return path[:-2] if path[-2:-1] == ("image",) else path[:-1]


def _near(container: dict[Any, Any]) -> Iterator[tuple[KeyPath, Any]]:
    """Yield its keys, and those of a section such as `vllmConfig`."""
    for key, value in container.items():
        yield (key,), value
        if isinstance(value, dict) and re.search("config$|engine|server", str(key), re.IGNORECASE):
            yield from (((key, inner), one) for inner, one in children(value))


def _runs_engine(container: dict[Any, Any]) -> bool:
    """Whether the container starts the engine, and not a frontend or client in its image."""
    command = " ".join(_text(container.get(key)) for key in (*PROGRAM_KEYS, "args")).strip()
    if _launches(command) or any(_launches(_text(one)) for one in _texts(container)):
        return True
    # With no program of its own, the container's arguments go to the image's entry point.
    has_program = any(_text(container.get(key))[:1] not in ("", "-") for key in PROGRAM_KEYS)
    return not has_program and not re.match(r"(\S*/)?(python[\d.]*|(ba)?sh|bench)\b", command)


def _holds_flags(value: Any) -> bool:
    """Whether the value holds flags, as a command such as `[bash, -c]` does not."""
    return isinstance(value, dict) or "--" in _text(value)


def _texts(container: dict[Any, Any]) -> Iterator[Any]:
    for key in (*PROGRAM_KEYS, "args"):
        yield from (item for _, item in children(container.get(key)))


def _launches(command: str) -> bool:
    return " " in command and bool(read_script(command).launches)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return value if isinstance(value, str) else ""
