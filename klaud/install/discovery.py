"""Finds the images that a repository runs on GPUs, and the files that pin them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from posixpath import commonpath

from klaud.errors import InputError
from klaud.images.reference import Image
from klaud.known.engines import ENGINES, engines_in
from klaud.recipes.files import Files
from klaud.recipes.formats import format_of, pins_in
from klaud.recipes.formats.pin import Pin
from klaud.recipes.layouts.containers import asks_for_gpus

NOT_OURS = re.compile(
    r"(?:^|/)(\.(?!github/)[^/]+|node_modules|site-packages|third[-_]party|vendor"
    r"|testdata|fixtures|golden|_*snapshots_*|results|reports|archived?|deprecated)/"
)
GPU_WORDS = (
    *(word for engine in ENGINES.values() for word in engine.words),
    *("cuda", "rocm", "gpu", "torch", "tensorflow", "jax", "nemo", "triton", "dynamo", "gaudi"),
    *("inference", "lmdeploy", "ollama", "llama", "deepspeed", "nim/"),
)
GPU_IMAGE = re.compile(rf"(?<![a-z])(?:py|lib)?(?:{'|'.join(GPU_WORDS)})(?:server)?(?![a-z])")
# What runs beside a model server, whatever its name says about GPUs.
SIDE_IMAGE = re.compile(
    r"(?<![a-z])(router|operator|exporter|controller|sidecar|plugin|proxy|gateway|scheduler|picker"
    r"|epp|sim|\w*ui|dashboard|driver|toolkit|discovery|webhook|etcd|nats|redis|grafana|prometheus"
    r"|curl|kubectl|busybox|nginx|postgres\w*|minio|otel|jaeger)(?![a-z])"
)
IMAGE_KEY = re.compile(r"(image|img|container)\w*\W*$|^\s*FROM\b", re.IGNORECASE)
IMAGE_COMMAND = re.compile(r"docker|podman|enroot|apptainer|singularity", re.IGNORECASE)
IMAGE_WORDS = ("image", "container", "repository", "from ", "docker")


@dataclass
class Discovery:
    pins: dict[str, list[Pin]] = field(default_factory=dict)
    """By file, the pins of the images that klaud should bump."""
    side_images: list[str] = field(default_factory=list)
    floating: int = 0
    """How many mentions of those images have a tag such as `latest`."""
    skipped: dict[str, str] = field(default_factory=dict)

    @property
    def images(self) -> Counter[str]:
        return Counter(pin.image.repository for pins in self.pins.values() for pin in pins)


def discover(files: Files) -> Discovery:
    """Look for inference and GPU images. Without any, take all that are not known side images."""
    paths = [path for path in files.glob("**") if format_of(path) and not NOT_OURS.search(path)]

    def is_for_gpus(file: str, pin: Pin) -> bool:
        name = pin.image.repository
        is_named = engines_in(name) or GPU_IMAGE.search(name)
        return bool(is_named) or asks_for_gpus(file, files.read(file), pin)

    found = _search(files, paths, GPU_WORDS, is_for_gpus)
    if found.pins or found.floating:
        return found
    # Docker's official images, which have no owner in their name, are databases and base systems.
    return _search(files, paths, IMAGE_WORDS, lambda _, pin: "/" in pin.image.repository)


def _search(
    files: Files, paths: list[str], words: Iterable[str], wants: Callable[[str, Pin], bool]
) -> Discovery:
    skipped: dict[str, str] = {}
    every = _pins_in_files(files, paths, words, skipped)
    declared = [(file, pin) for file, pins in every.items() for pin in pins if _is_image(pin)]
    wanted = {
        pin.image.repository
        for file, pin in declared
        if not _is_side(pin.image) and wants(file, pin)
    }
    # A file may name a wanted image and hold none of the words.
    names = {name.rpartition("/")[2].lower() for name in wanted}
    if names := {name for name in names if not any(word in name for word in words)}:
        every |= _pins_in_files(files, paths, names, skipped)
    found = Discovery(skipped=skipped)
    for file in sorted(every):
        mentions = [pin for pin in every[file] if pin.image.repository in wanted]
        fixed = [pin for pin in mentions if pin.is_fixed]
        found.floating += len(mentions) - len(fixed)
        found.pins |= {file: fixed} if fixed else {}
    others = Counter(pin.image.repository for _, pin in declared if pin.is_fixed)
    found.side_images = [name for name, _ in others.most_common() if name not in wanted]
    return found


def _pins_in_files(
    files: Files, paths: list[str], words: Iterable[str], skipped: dict[str, str]
) -> dict[str, tuple[Pin, ...]]:
    """Parse only the files that hold one of the words, since parsing is the slow part."""
    found = {}
    for path in paths:
        try:
            text = files.read(path)
            if any(map(text.lower().__contains__, words)):
                found[path] = pins_in(path, text)
        except InputError as error:
            skipped[path] = str(error)
    return found


def _is_image(pin: Pin) -> bool:
    """`host:8000` and `a/b:c` read as images too, so the place or the tag must say that it is."""
    has_owner, has_version = "/" in pin.image.repository, re.match(r"v?\d+\.\d", pin.image.tag)
    is_likely = has_version or IMAGE_COMMAND.search(pin.context)
    return bool(IMAGE_KEY.search(pin.context) or (has_owner and is_likely))


def _is_side(image: Image) -> bool:
    return bool(SIDE_IMAGE.search(image.repository.rpartition("/")[2]))


def covering(paths: Iterable[str], files: Files) -> dict[str, list[str]]:
    """Return `files` and `exclude` globs that take in these paths, and later files beside them."""
    by_top: dict[str, list[str]] = {}
    for path in paths:
        by_top.setdefault(path.partition("/")[0], []).append(path)
    globs = []
    for own in by_top.values():
        if len(own) == 1 or own[0].startswith(".github/"):
            globs += own
        else:
            globs.append(commonpath(own) + "/**")
    inside = {path for glob in globs for path in files.glob(glob) if format_of(path)}
    foreign = {found[1] for path in inside if (found := NOT_OURS.search(path))}
    return {"files": globs, "exclude": [f"**/{name}/**" for name in sorted(foreign)]}
