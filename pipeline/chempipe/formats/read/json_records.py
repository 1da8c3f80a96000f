"""JSON and JSON lines, whose records are BioC documents or have an id, title and abstract."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from chempipe.formats.read import bioc_document, fields
from chempipe.formats.read.json_stream import WRAPPERS, JsonStream, decode
from chempipe.formats.read.records import (
    Document,
    FormatError,
    Record,
    RecordError,
    Rejection,
    attempt,
)
from chempipe.formats.read.streams import open_text

_BIOC = re.compile(r'"passages"\s*:')
# The first line is a whole object, or a damaged one that another follows.
_LINES = re.compile(r'\s*\{[ \t]*"[^\n]*(?:\}[ \t]*\n(?!\s*[,\]}])|[^\s,\[{:][ \t]*\n\s*\{)')


def format_name(head: str) -> str:
    return "bioc-json" if _BIOC.search(head) else "json"


def records(path: Path, head: str) -> Iterator[Record]:
    with open_text(path) as file:
        if _LINES.match(head):
            yield from _lines(file)
        else:
            for number, value in enumerate(JsonStream(file).records(), 1):
                yield attempt(_document, value, f"record {number}")


def _lines(lines: Iterable[str]) -> Iterator[Record]:
    """With a record a line, a bad one need not spoil the rest."""
    for number, raw in enumerate(lines, 1):
        line, place = raw.strip().removeprefix("\ufeff"), f"line {number}"
        if not line:
            continue
        try:
            value, end = decode(line)
            if end < len(line):
                raise json.JSONDecodeError("Extra data", line, end)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            if not raw.endswith("\n"):
                raise FormatError(
                    f"{place}: truncated JSON ({cause}). Download or copy it again."
                ) from None
            yield Rejection(place, f"malformed JSON ({cause})")
        else:
            for record in _unwrapped(value):
                yield attempt(_document, record, place)


def _unwrapped(value: Any) -> list[Any]:
    for key in WRAPPERS:
        if isinstance(value, dict) and isinstance(value.get(key), list):
            return list(value[key])
    return [value]


def _document(value: Any) -> Document:
    if not isinstance(value, dict):
        raise RecordError("it is not a JSON object")
    if "passages" in value:
        return bioc_document.document(value)
    named = {fields.canonical(key): item for key, item in value.items()}
    if len(named) < len(value):  # as with "id" and "_id": a value wins, and then the plain name
        keys = sorted(value, key=lambda key: (bool(value[key]), key.lower() in named))
        named = {fields.canonical(key): value[key] for key in keys}
    return fields.document(named)
