"""Reads a family's facts from the YAML paths that the `benchmarks` section names."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from klaud.config.benchmarks import Benchmarks
from klaud.images.tags import variant_of
from klaud.known.engines import engines_in
from klaud.recipes.family import Family, Point, limited, require_plain_name
from klaud.recipes.yamlread import KeyPath, matches

ARM = re.compile(r"(?<![a-z\d])(g[bh]\d|grace|arm64|aarch64)")
NUMBERS = re.compile(r"\d+(?:\s*[x, ]\s*\d+)+")


def keys_of(dotted: str) -> list[str]:
    return dotted.split(".") if dotted else []


def found_at(entry: Any, dotted: str) -> list[tuple[KeyPath, Any]]:
    return list(matches(entry, keys_of(dotted))) if dotted else []


def value_at(entry: Any, dotted: str) -> Any:
    return next((value for _, value in found_at(entry, dotted)), None)


def values_at(entry: Any, dotted: str) -> list[Any]:
    found = (value for _, value in found_at(entry, dotted))
    return [one for value in found for one in (value if isinstance(value, list) else [value])]


def concurrencies(values: list[Any]) -> list[str]:
    """Return each concurrency once. A text may hold several, as `4x8x32` or `4,8,32`."""
    texts = map(str, values)
    each = (re.findall(r"\d+", text) if NUMBERS.fullmatch(text) else [text] for text in texts)
    return list(dict.fromkeys(number for numbers in each for number in numbers))


def axes_of(config: Benchmarks, entry: Any) -> dict[str, list[str]]:
    axes = {
        name: list(dict.fromkeys(map(str, values_at(entry, keys))))
        for name, keys in config.axes.items()
    }
    if config.concurrency:
        axes["conc"] = concurrencies(values_at(entry, config.concurrency))
    return axes


def described(
    family: Family, config: Benchmarks, entry: Any, axes: Mapping[str, list[str]], recipe: str
) -> Family:
    """Return the family with its engine, hardware and points. Raises ValueError on a bad value."""
    require_plain_name(family.name, spaces=True)
    hardware = str(value_at(entry, config.hardware) or family.hardware).lower()
    by_hardware = "arm64" if ARM.search(hardware) else family.architecture
    stated = variant_of(str(value_at(entry, config.architecture) or by_hardware))
    if not (architecture := min(stated & {"amd64", "arm64"}, default=None)):
        raise ValueError(f"`{config.architecture}` must be amd64 or arm64")
    engine = str(value_at(entry, config.engine) or "").lower()
    named = (known.name for known in engines_in(engine or family.image))
    return family.but(
        engine=next(named, engine or "engine"),
        hardware=hardware,
        architecture=architecture,
        clusters=tuple(map(str, values_at(entry, config.cluster))),
        points=limited(_points(axes, value_at(entry, config.nodes) or 1, recipe)),
    )


def _points(axes: Mapping[str, list[str]], nodes: Any, recipe: str) -> Iterator[Point]:
    if odd := [value for value in axes.get("conc", ()) if not value.isdecimal()]:
        raise ValueError(f"a concurrency must be a whole number, not {odd[0]!r}")
    for combination in product(*axes.values()):
        identity = dict(zip(axes, combination, strict=True))
        words = [f"c{v}" if name == "conc" else f"{name} {v}" for name, v in identity.items()]
        yield Point(
            identity=identity,
            label=" ".join(words) or "all",
            concurrency=int(identity.get("conc", 1)),
            nodes=nodes,
            recipe=recipe,
        )
