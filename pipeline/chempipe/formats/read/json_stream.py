"""The records of a JSON file, one at a time, however large the file."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from chempipe.formats.read.records import FormatError

WRAPPERS = ("documents", "PubTator3")  # keys whose value is the list of records

_CHUNK = 1 << 20
_NOT_SPACE = re.compile(r"[^ \t\n\r\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Numbers stay as they are written, since ids and infons are text. Raw tabs in strings pass.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)


def decode(text: str, start: int = 0) -> tuple[Any, int]:
    """The value at `start`, and its end. Half a surrogate pair becomes U+FFFD, so offsets hold."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        if _ESCAPED_SURROGATE.search(text, start, end):
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, start) from None
    return value, end


class JsonStream:
    """Steps through the outer arrays and wrappers, and leaves each record to the json module."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._text, self._at = file, "", 0
        self._lines_dropped = 0

    def records(self) -> Iterator[Any]:
        while self._peek():
            yield from self._records(in_array=False)

    def _records(self, in_array: bool) -> Iterator[Any]:
        if self._peek() == "[" and not in_array:
            for _ in self._members("]"):
                yield from self._records(in_array=True)
        elif self._peek() == "{":
            fields, wrapper = {}, False
            for _ in self._members("}"):
                if self._peek() != '"':
                    raise self._error("Expecting a name in double quotes", self._at)
                key = self._value()
                self._take(":")
                if key in WRAPPERS and self._peek() == "[":
                    wrapper = True
                    for _ in self._members("]"):
                        yield self._value()
                else:
                    fields[key] = self._value()
            if not wrapper:
                yield fields
        else:
            yield self._value()

    def _members(self, close: str) -> Iterator[None]:
        """Stop before each member of the array or object that opens here."""
        self._at += 1
        if self._peek() == close:
            self._at += 1
            return
        yield
        while self._take("," + close) == ",":
            yield

    def _take(self, allowed: str) -> str:
        mark = self._peek()
        if not mark or mark not in allowed:
            raise self._error("Expecting " + " or ".join(map(repr, allowed)), self._at)
        self._at += 1
        return mark

    def _peek(self) -> str:
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._extend():
                return ""
        self._at = found.start()
        return found[0]

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_off = self._near_end(error.pos) or error.msg.startswith("Unterminated")
                if not (cut_off and self._extend()):
                    raise self._error(error.msg, error.pos) from None
            else:
                if not (self._near_end(end) and self._extend()):  # a number may go on
                    self._at = end
                    return value

    def _near_end(self, at: int) -> bool:
        return len(self._text) - at < len("\\ud800\\udc00")

    def _extend(self) -> bool:
        """At least double what is unread, so that a long value takes time in step with its size."""
        more = self._file.read(max(_CHUNK, len(self._text) - self._at))
        if more:
            self._lines_dropped += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _error(self, cause: str, at: int) -> FormatError:
        line = self._lines_dropped + self._text.count("\n", 0, at) + 1
        return FormatError(
            f"line {line}: malformed or truncated JSON ({cause.removesuffix(' at')} "
            f"at {self._text[at : at + 20]!r}). Correct it, or download it again."
        )
