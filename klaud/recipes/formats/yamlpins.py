"""Pins in YAML: under any key, split over several keys, or in a command's text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from klaud.config import safeyaml
from klaud.recipes.formats.pin import Piece, Pin
from klaud.recipes.formats.references import WORD, Lookup, expanded, image_of, pins_among_words
from klaud.recipes.formats.textpins import assignments
from klaud.recipes.formats.yamltext import MERGE, NULL, PROPERTIES, spelled
from klaud.recipes.yamlread import BOM, KeyPath

# Keys are compared in lower case and without dashes, so `imageTag` is `image_tag`.
TAG_KEY = re.compile(r"(.*?)(newtag|tag|version)")
NAME_KEYS = ("newname", "repository", "repo", "image", "imagename", "name", "")
COMMAND_KEY = re.compile(r"run|cmd|(.*)(commands?|args|script|options)|entrypoint|setup|.*\.sh")
VARIABLE_KEYS = ("env", "envs", "variables")


def pins(file: str, text: str) -> Iterator[Pin]:
    with safeyaml.explained(file):
        documents = safeyaml.compose(text.removeprefix(BOM))
    for index, document in enumerate(documents):
        yield from _Document(text, document, (index,) if documents[1:] else ()).pins()


class _Document:
    def __init__(self, text: str, root: yaml.Node, path: KeyPath) -> None:
        self.text = text
        # The parser's positions do not count a byte-order mark.
        self.shift = int(text.startswith(BOM))
        self.nodes = list(_walk(root, path))
        self.variables: dict[str, list[tuple[KeyPath, Any]]] = defaultdict(list)
        for where, node in self.nodes:
            if where[1:] and where[-2] in VARIABLE_KEYS and isinstance(node, yaml.ScalarNode):
                self.variables[str(where[-1])].append((where[:-2], node))

    def pins(self) -> Iterator[Pin]:
        for path, node in self.nodes:
            if isinstance(node, yaml.MappingNode):
                yield from self._split(path, node)
            elif isinstance(node, yaml.ScalarNode) and (":" in node.value or "$" in node.value):
                yield from self._in_scalar(path, node)

    def _in_scalar(self, path: KeyPath, node: yaml.ScalarNode) -> Iterator[Pin]:
        key = next((part for part in reversed(path) if isinstance(part, str)), "")
        written, lookup = self._piece(node), self._lookup(path)
        start, end = self._range(node)
        if WORD.fullmatch(written.text):
            pieces = expanded(written, lookup)
            if image := image_of(pieces):
                yield Pin(image, path, start, pieces, context=key)
        elif COMMAND_KEY.fullmatch(_plain(key)) or re.fullmatch(r"[\w.-]+=\S+", written.text):
            assigned = assignments(self.text, start, end)

            def either(name: str, position: int) -> Piece | None:
                return assigned(name, position) or lookup(name, position)

            yield from pins_among_words(self.text, start, end, either, path)

    def _split(self, path: KeyPath, node: yaml.MappingNode) -> Iterator[Pin]:
        """Yield the pins whose tag has a key of its own, as in Helm values and kustomize."""
        keys = {
            _plain(key): (key, value)
            for key, value in _pairs(node).items()
            if isinstance(value, yaml.ScalarNode) and value.tag != NULL
        }
        for plain, (key, tag) in keys.items():
            if not (found := TAG_KEY.fullmatch(plain)):
                continue
            beside = {
                k.removeprefix(found[1]): v for k, (_, v) in keys.items() if k.startswith(found[1])
            }
            name_key = next((one for one in NAME_KEYS if one in beside and beside[one].value), None)
            if name_key is None:
                continue
            around = f"{path[-1] if path else ''} {name_key} {plain}".lower()
            # A `name` with a `version` is as likely a chart or a package.
            if found[2] == "version" and not re.search("image|container", around):
                continue
            if pin := self._joined((*path, key), beside, beside[name_key], tag):
                # A comment on `image:` is meant for the keys under it.
                above = self.text.rfind("image:", 0, node.start_mark.index + self.shift)
                pin = (
                    replace(pin, position=above) if path[-1:] == ("image",) and above >= 0 else pin
                )
                yield replace(pin, context="image", name_key=keys[found[1] + name_key][0])

    def _joined(self, path: KeyPath, beside: dict[str, Any], name: Any, tag: Any) -> Pin | None:
        parts = [self._piece(name), Piece(":"), self._piece(tag)]
        if "registry" in beside and beside["registry"].value:
            parts = [self._piece(beside["registry"]), Piece("/"), *parts]
        each = [expanded(part, self._lookup(path)) for part in parts]
        pieces = tuple(piece for found in each for piece in found)
        if not all(each) or not (image := image_of(pieces)):
            return None
        digest = self._piece(beside["digest"]) if "digest" in beside else None
        if digest and digest.text:
            image = image.with_digest(digest.text)
        return Pin(image, path, self._range(name)[0], pieces, digest)

    def _lookup(self, path: KeyPath) -> Lookup:
        """Look a variable up in the nearest `env` above this path, as a workflow does."""

        def lookup(name: str, position: int) -> Piece | None:
            above = (one for one in self.variables.get(name, ()) if path[: len(one[0])] == one[0])
            found = max(above, key=lambda one: len(one[0]), default=None)
            piece = self._piece(found[1]) if found else None
            return piece if piece and piece.span and piece.span[0] != position else None

        return lookup

    def _piece(self, node: yaml.ScalarNode) -> Piece:
        start, end = self._range(node)
        is_anchored = self.text.startswith("&", node.start_mark.index + self.shift)
        return Piece(
            self.text[start:end], (start, end), is_anchored, str if node.style else spelled
        )

    def _range(self, node: yaml.ScalarNode) -> tuple[int, int]:
        """Return where a scalar's text is, without its anchor, its quotes or a block's header."""
        start, end = node.start_mark.index + self.shift, node.end_mark.index + self.shift
        if properties := PROPERTIES.match(self.text, start, end):
            start = properties.end()
        if node.style not in ("|", ">"):
            return (start + 1, end - 1) if node.style else (start, end)
        body = self.text[start:end].partition("\n")[2]
        # A block of several lines keeps its indentation, so that an assignment starts a line.
        start = end - len(body if "\n" in body.strip() else body.lstrip())
        return start, start + len(self.text[start:end].rstrip())


def _walk(node: yaml.Node, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    yield path, node
    if isinstance(node, yaml.MappingNode):
        for key, value in _pairs(node).items():
            yield from _walk(value, (*path, key))
    elif isinstance(node, yaml.SequenceNode):
        for index, value in enumerate(node.value):
            yield from _walk(value, (*path, index))


def _pairs(node: yaml.MappingNode) -> dict[str, Any]:
    """Return a mapping's keys, with those that `<<` merges in."""
    found: dict[str, Any] = {}
    for key, value in node.value:
        if key.tag == MERGE:
            for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                found = (_pairs(source) if isinstance(source, yaml.MappingNode) else {}) | found
        elif isinstance(key, yaml.ScalarNode):
            found[key.value] = value
    return found


def _plain(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "")
