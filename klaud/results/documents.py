"""Parses a result file: JSON, several JSON values one after another, or CSV."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

MOST_ROWS = 50_000
# Parsed, each value takes up to thirty times the bytes that it does in a file.
MOST_CONTAINERS, MOST_VALUES = 1_000_000, 5_000_000
SUFFIXES = (".json", ".jsonl", ".csv")
DELIMITERS = ",;\t"
BLANK = re.compile(r"\s*")


class TooMany(Exception):
    """The file holds more than any benchmark writes."""


def is_csv(name: str) -> bool:
    return name.lower().endswith(".csv")


def is_crowded(files: Mapping[str, bytes]) -> bool:
    """Whether these files would take too much memory once parsed."""
    containers = sum(content.count(mark) for content in files.values() for mark in b"{[")
    values = sum(
        content.count(mark)
        for name, content in files.items()
        for mark in (DELIMITERS if is_csv(name) else ",").encode()
    )
    return containers > MOST_CONTAINERS or values > MOST_VALUES


def parse(name: str, content: bytes) -> Any:
    """A file's only JSON value, or else a list of its rows. Raises ValueError or TooMany."""
    text = content.decode(json.detect_encoding(content))
    try:
        rows = list(islice(_csv_rows(text) if is_csv(name) else _values(text), MOST_ROWS + 1))
    except (csv.Error, RecursionError) as error:
        raise ValueError(error) from None
    if not rows and not name.endswith(".jsonl"):
        raise ValueError("it is empty")
    document = rows[0] if len(rows) == 1 else rows
    if isinstance(document, list) and len(document) > MOST_ROWS:
        raise TooMany
    return document


def _values(text: str) -> Iterator[Any]:
    """Parse JSON values that follow each other, as `--append-result` of vLLM writes them."""
    decoder, at = json.JSONDecoder(), 0
    while (blank := BLANK.match(text, at)) and blank.end() < len(text):
        value, at = decoder.raw_decode(text, blank.end())
        yield value


def _csv_rows(text: str) -> Iterator[dict[str, str]]:
    """Parse CSV rows. Empty cells are left out, as absent keys are in JSON."""
    lines = (line for line in io.StringIO(text, newline="") if line.strip() and line[0] != "#")
    first = next(lines, "")
    delimiter = max(DELIMITERS, key=first.count)
    reader = csv.reader(chain([first], lines), delimiter=delimiter, skipinitialspace=True)
    header = [name.strip() for name in next(reader, [])]
    for cells in reader:
        row = {
            name: cell.strip() for name, cell in zip(header, cells, strict=False) if cell.strip()
        }
        # A script that appends to its table may write the header each time.
        if row and list(row.values()) != list(row):
            yield row
