"""JSON and JSON lines, whose records are BioC documents or have an id, title and abstract."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from chempipe.formats.read import bioc_document
from chempipe.formats.read.fields import IDS, FieldReader, canonical
from chempipe.formats.read.json_advice import advice
from chempipe.formats.read.json_stream import WRAPPERS, JsonStream, decode
from chempipe.formats.read.records import (
    Document,
    FormatError,
    Record,
    RecordError,
    Rejection,
    attempt,
)
from chempipe.formats.read.streams import Member, open_text

_BIOC = re.compile(r'"passages"\s*:')
# The first line is a whole object, or a damaged one that another follows.
_LINES = re.compile(r'\s*\{[ \t]*"[^\n]*(?:\}[ \t]*\n(?!\s*[,\]}])|[^\s,\[{:][ \t]*\n\s*\{)')


def format_name(head: str) -> str:
    return "bioc-json" if _BIOC.search(head) else "json"


def records(member: Member, head: str, reader: FieldReader) -> Iterator[Record]:
    convert = partial(_document, reader)
    with open_text(member) as file:
        if _LINES.match(head):
            yield from _lines(file, convert)
        else:
            for number, value in enumerate(JsonStream(file).records(), 1):
                yield attempt(convert, value, f"record {number}")
    reader.finish()


def _lines(lines: Iterable[str], convert: Callable[[Any], Document]) -> Iterator[Record]:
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
                yield attempt(convert, record, place)


def _unwrapped(value: Any) -> list[Any]:
    for key in WRAPPERS:
        if isinstance(value, dict) and isinstance(value.get(key), list):
            return list(value[key])
    return [value]


def _document(reader: FieldReader, value: Any) -> Document:
    if not isinstance(value, dict):
        raise RecordError("it is not a JSON object")
    if "passages" in value:
        return bioc_document.document(value)
    try:
        return reader.document(value)
    except RecordError:
        if not any(canonical(key) in IDS for key in value) and (reason := advice(value)):
            raise RecordError(reason) from None
        raise
