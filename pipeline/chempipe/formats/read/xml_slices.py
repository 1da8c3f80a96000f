"""Cutting a large XML file into the bytes of its records, without building their trees.

libxml2 checks every byte of the file, which takes a quarter of the time that a tree does. In
well-formed UTF-8 with no comment, CDATA section or entity of its own, each "<" opens a tag,
so a search for a tag is exact. Any other file is parsed, and its records written out in that form.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeVar

from lxml import etree

from chempipe.formats.read.records import squeeze
from chempipe.formats.read.streams import Member
from chempipe.formats.read.xml_stream import checked_chunks, elements

# What follows a start tag's name, up to and including its ">". A value may hold a ">" too.
_REST_OF_TAG = rb"""(?=[\s/>])([^>"']*+(?:(?:"[^"]*+"|'[^']*+')[^>"']*+)*+)>"""

_PROLOG = re.compile(
    rb"""(?:\xef\xbb\xbf)?
    (?:<\?xml\s+version=.1\.0.(?:\s+encoding=.(?i:utf-8).)?(?:\s+standalone=.\w+.)?\s*\?>)?
    \s*(?:<!DOCTYPE[^\[>]*>)?\s*<(\w+Set)>""",
    re.VERBOSE,
)
_NEXT_TAG = re.compile(rb"\s*+<(\w++)" + _REST_OF_TAG)
# NLM's files have instructions such as <?nihms ?>, which can pass for an empty tag.
_PLAIN_INSTRUCTION = re.compile(rb"""\?[^<>"'/]*+(?:(?<=\?)>|\Z)""")
_TAG = re.compile(rb"</?[^\s/>]*+" + _REST_OF_TAG)
# MathML's second spelling of a formula, often in TeX.
_ANNOTATION = re.compile(
    rb"<((?:\w++:)?annotation(?:-xml)?)" + _REST_OF_TAG + rb"(?<!/>).*?</\1\s*>", re.DOTALL
)
_ATTRIBUTE = re.compile(rb"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_REFERENCE = re.compile(r"&([^;&]*);")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_MAX_RECORD_BYTES = 4 << 20
_GREATER = ord(">")

_Result = TypeVar("_Result")


class _NeedsTree(Exception):
    """The file is not in the form that can be searched."""


def convert_records(
    member: Member, tags: Sequence[str], convert: Callable[[bytes, int], _Result]
) -> Iterator[_Result]:
    """Call `convert` on each element with one of these tags, and its number from 1."""
    done = 0
    try:
        for xml in _slices(member, {tag.encode() for tag in tags}):
            yield convert(xml, done + 1)
            done += 1
    except _NeedsTree:
        parsed = enumerate(elements(member, [f"{{*}}{tag}" for tag in tags]), 1)
        for number, element in islice(parsed, done, None):
            yield convert(etree.tostring(element, encoding="utf-8", with_tail=False), number)


def _slices(member: Member, tags: set[bytes]) -> Iterator[bytes]:
    content = checked_chunks(member)
    first = next(content)
    if not (prolog := _PROLOG.match(first)):
        raise _NeedsTree
    data, at = b"", 0
    for chunk in chain([first[prolog.end() :]], content):
        data, at = data[at:] + chunk, 0
        if len(data) > _MAX_RECORD_BYTES or _hides_markup(data):
            raise _NeedsTree
        while (tag := _NEXT_TAG.match(data, at)) and tag[1] in tags:
            found = data.find(b"</" + tag[1], at)
            last = found + len(tag[1]) + 2
            if found < 0 or last >= len(data):
                break
            if data[last] != _GREATER or tag[2].endswith(b"/"):
                raise _NeedsTree
            at = last + 1
            yield data[tag.start(1) - 1 : at]
    if data[at:].strip() != b"</" + prolog[1] + b">":
        raise _NeedsTree


def _hides_markup(data: bytes) -> bool:
    """Look for "<!" and "<?" by their second byte: one rare byte is found far faster than two."""
    for mark in b"!?":
        at = 0
        while (at := data.find(mark, at + 1)) > 0:
            if data.startswith(b"<", at - 1) and not _PLAIN_INSTRUCTION.match(data, at):
                return True
    return False


class Tag:
    """Finds elements of one name, which do not nest, in a record's bytes."""

    def __init__(self, name: str) -> None:
        self._open = f"<{name}".encode()
        content = rb"((?<=/>)|[^<]*+(?:<(?!/%b[\s>])[^<]*+)*+)" % name.encode()
        pattern = re.compile(self._open + _REST_OF_TAG + content)
        self._search = pattern.search
        self.every: Callable[[bytes], list[tuple[bytes, bytes]]] = pattern.findall

    def find(self, xml: bytes, at: int = 0) -> tuple[bytes, bytes, int]:
        """The first one's attributes, content and end. With none: nothing, nothing and `at`."""
        start = xml.find(self._open, at)  # several times as fast as the pattern's own search
        if start >= 0 and (found := self._search(xml, start)):
            return found[1], found[2], found.end()
        return b"", b"", at


def text(content: bytes) -> str:
    """An element's text without its markup, and with its white space squeezed."""
    if b"<" in content:
        if b"annotation" in content:
            content = _ANNOTATION.sub(b"", content)
        content = _TAG.sub(b"", content)
    flat = content.decode(errors="replace")  # the check refuses a file that is not UTF-8
    return squeeze(_REFERENCE.sub(_character, flat) if "&" in flat else flat)


def attribute(attributes: bytes, name: bytes) -> str:
    for key, double_quoted, single_quoted in _ATTRIBUTE.findall(attributes):
        if key == name:
            return text(double_quoted or single_quoted)
    return ""


def _character(reference: re.Match[str]) -> str:
    name = reference[1]
    try:
        if name.startswith("#"):
            return chr(int(name[2:], 16) if name.startswith("#x") else int(name[1:]))
        return _ENTITIES[name]
    except (KeyError, ValueError, OverflowError):
        raise _NeedsTree from None
