"""srt-slurm recipes, in both schemas: a plain file, or a `base` with variants merged over it."""

import re
from collections.abc import Iterator
from typing import Any

from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.images.tags import Tag
from klaud.known.engines import ENGINES
from klaud.recipes.edits import SetPin
from klaud.recipes.family import Companion, Setting
from klaud.recipes.formats.yamlsettings import Kind, settings_at
from klaud.recipes.formats.yamltext import line_of
from klaud.recipes.yamlread import KeyPath, at, children, is_yaml, load

IMAGE_KEYS = (("model", "container"), ("identity", "container", "image"))
FRAMEWORKS = ("identity", "frameworks")
ROLES = {"prefill": "prefill", "decode": "decode", "agg": "aggregated"}
"""Each role, and the word for it in the first schema."""
DYNAMO_FORMS = ("wheel", "version", "hash")
ZIPPED = "zip_override_"
FIRST_YEAR = 20
CONTAINER_KEY = re.compile(r"""container["']?\s*:""")


def is_recipe(file: str, text: str) -> bool:
    if not is_yaml(file) or not CONTAINER_KEY.search(text):
        return False
    try:
        return any(values_at(file, text, IMAGE_KEYS[0]))
    except InputError:
        return False


def variants(file: str, text: str) -> list[tuple[KeyPath, Any]]:
    recipe = load(text, file)
    if at(recipe, ["base"]) is None:
        return [((), recipe)]
    return [((name,), variant) for name, variant in recipe.items() if isinstance(variant, dict)]


def values_at(file: str, text: str, keys: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """The key's value in each variant that sets it."""
    for prefix, variant in variants(file, text):
        value = at(variant, keys)
        if isinstance(value, list):
            yield from (((*prefix, *keys, index), one) for index, one in enumerate(value))
        elif value is not None:
            yield (*prefix, *keys), value


def hardware_of(file: str, text: str) -> str:
    return next((str(value) for _, value in values_at(file, text, ("resources", "gpu_type"))), "")


def concurrencies_of(file: str, text: str) -> list[Any]:
    """Return the concurrencies of every variant, without those that a sweep's template fills in."""
    found = (value for _, value in values_at(file, text, ("benchmark", "concurrencies")))
    each = (one for value in found for one in (value if isinstance(value, list) else [value]))
    return [one for one in each if str(one)[:1].isdecimal()]


def version_edits(file: str, text: str, engine: str, image: Image) -> list[SetPin]:
    """Return the edits that set the engine's version where the recipe states it.

    There are none if the tag counts something else: Dynamo's releases, or months as NGC's `25.10`.
    """
    release = Tag.parse(image.tag).release
    counts_other = "ai-dynamo/" in image.repository or (release and release.major >= FIRST_YEAR)
    if counts_other or engine not in ENGINES:
        return []
    found = values_at(file, text, (*FRAMEWORKS, ENGINES[engine].module))
    return [SetPin(file=file, path=path, value=str(release or image.tag)) for path, _ in found]


def section_of(role: str, kind: Kind, engine: str, *, schema: int) -> KeyPath:
    if schema == 2:
        return ("roles", role, "args" if kind == "flag" else "env")
    if kind == "flag":
        backend = ENGINES[engine].backend if engine in ENGINES else engine
        return ("backend", f"{backend}_config", ROLES[role])
    return ("backend", f"{ROLES[role]}_environment")


def recipe_settings(file: str, text: str, engine: str) -> Iterator[Setting]:
    found = variants(file, text)
    kinds: tuple[Kind, ...] = ("flag", "variable")
    sections = [
        (role, kind, keys)
        for role in ROLES
        for kind in kinds
        for keys in (section_of(role, kind, engine, schema=schema) for schema in (1, 2))
        if any(at(variant, keys) for _, variant in found)
    ]
    roles = dict.fromkeys(role for role, _, _ in sections)
    sections += [(role, "variable", ("environment",)) for role in roles]
    for prefix, _ in found:
        zipped = bool(prefix) and str(prefix[0]).startswith(ZIPPED)
        for role, kind, keys in sections:
            yield from settings_at(file, text, (*prefix, *keys), role, kind, zipped=zipped)


def new_section(like: Setting, kind: Kind, engine: str) -> KeyPath:
    in_variant = like.section[0] not in ("backend", "roles", "environment")
    schema = 2 if "roles" in like.section[:2] else 1
    return (*like.section[:in_variant], *section_of(like.role, kind, engine, schema=schema))


def dynamo_pins(file: str, text: str) -> Iterator[Companion]:
    """Yield the recipe's pins of Dynamo. There are none if Dynamo comes with the image."""
    installs = [value for _, value in values_at(file, text, ("dynamo", "install"))]
    if installs and not any(installs):
        return
    sources = {
        key
        for _, source in values_at(file, text, ("dynamo", "source"))
        for key, _ in children(source)
    }
    forms = [
        *((form,) for form in (*DYNAMO_FORMS, "top_of_tree")),
        *(("source", key) for key in sorted(sources - {"git"})),
    ]
    for keys in forms:
        for path, value in values_at(file, text, ("dynamo", *keys)):
            if value:
                yield Companion(
                    package="ai-dynamo",
                    file=file,
                    path=path,
                    line=line_of(text, path),
                    form=".".join(keys),
                    value=str(value),
                    movable=path[-1] in DYNAMO_FORMS,
                )


def is_pin(path: KeyPath) -> bool:
    keys = tuple(part for part in path if isinstance(part, str))
    return (
        keys[-3:-1] == FRAMEWORKS
        or any(keys[-len(image) :] == image for image in IMAGE_KEYS)
        or ("dynamo" in keys[-3:-1] and keys[-1] in DYNAMO_FORMS)
    )


def nodes_of(file: str, text: str, selector: str) -> int | None:
    """The nodes that the selected variant asks for, or None if it does not say."""
    recipe = load(text, file)
    name, index = re.findall(r"^([^\[]*)(?:\[(\d+)\])?", selector)[0]

    def value(*keys: str) -> Any:
        chosen = at(recipe, [name, *keys])
        if name.startswith(ZIPPED) and isinstance(chosen, list):
            chosen = at(chosen, [int(index or 0) if len(chosen) > 1 else 0])
        layers = (chosen, at(recipe, ["base", *keys]), at(recipe, keys))
        return next((layer for layer in layers if layer is not None), None)

    counts = [
        value("resources", f"{role}_nodes") or value("roles", role, "nodes") for role in ROLES
    ]
    workers = sum(count for count in counts if isinstance(count, int))
    return workers + bool(value("infra", "etcd_nats_dedicated_node")) if workers else None
