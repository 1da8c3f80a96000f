"""Telling a file's format from its first bytes, and starting that format's reader."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module

from chempipe.formats.read import json_records, plain, pubtator, table
from chempipe.formats.read.fields import FieldReader
from chempipe.formats.read.records import FormatError, Record
from chempipe.formats.read.streams import Member, open_bytes

_HEAD_BYTES = 1 << 20
_XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<\0?[?!A-Za-z]")
_JSON = re.compile(r'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{\]]|$))')
_ARCHIVE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|.{257}ustar[\0 ]", re.DOTALL)
_PARQUET = b"PAR1\x15"

_Reader = Callable[[Member, bytes, FieldReader], Iterator[Record]]  # takes the first bytes too


def _module(name: str) -> _Reader:
    """A reader that needs only the member. It is imported on use, since lxml is slow to load."""
    return lambda member, *_: import_module(f"{__package__}.{name}").records(member)


def _json(member: Member, start: bytes, fields: FieldReader) -> Iterator[Record]:
    return json_records.records(member, _head(start), fields)


def _table(member: Member, start: bytes, fields: FieldReader) -> Iterator[Record]:
    if not (layout := table.find_layout(_head(start), fields.chosen)):
        raise FormatError('it has no header with an "id" column. Add one.')
    return table.records(member, layout, fields)


def _parquet(member: Member, start: bytes, fields: FieldReader) -> Iterator[Record]:
    from chempipe.formats.read import parquet

    return parquet.records(member, fields)


READERS: dict[str, _Reader] = {
    "pubmed-xml": _module("pubmed_xml"),
    "nbib": _module("nbib"),
    "bioc-xml": _module("bioc_xml"),
    "bioc-json": _json,
    "pubtator": _module("pubtator"),
    "jats": _module("jats"),
    "json": _json,
    "table": _table,
    "parquet": _parquet,
    "text": lambda member, *_: plain.as_prose(member),
}


def detect(member: Member, fields: FieldReader, given: str = "") -> tuple[str, Iterator[Record]]:
    """The format's name, and the file's records. A format that is `given` is taken on trust."""
    with open_bytes(member) as stream:
        start = stream.read(_HEAD_BYTES)
    if _ARCHIVE.match(start):
        raise FormatError(
            "an archive inside an archive, or an Office file. It is never opened: unpack it."
            if member.archived
            else "an archive or an Office file. End an archive's name in .zip, .tar or .tar.gz, "
            "and save an Office file as CSV or text."
        )
    if len(start) < _HEAD_BYTES and not start.removeprefix(b"\xef\xbb\xbf").strip():
        raise FormatError("the file is empty. Download or copy it again.")
    name = given or _format_of(member, start, fields)
    if not name:
        return "text", plain.records(member, start)
    return name, READERS[name](member, start, fields)


def _head(start: bytes) -> str:
    return start.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def _format_of(member: Member, start: bytes, fields: FieldReader) -> str | None:
    if _XML.match(start):
        return _xml_format_of(member)
    if start.startswith(_PARQUET):
        return "parquet"
    head = _head(start)
    if _JSON.match(head):
        return json_records.format_name(head)
    # The first line that belongs to a format decides: later ones may be the documents' own text.
    layout = table.find_layout(head, fields.chosen)
    for number, line in enumerate(head.split("\n"), 1):
        if pubtator.TEXT_LINE.match(line):
            return "pubtator"
        if line.startswith("PMID- "):
            return "nbib"
        if layout and layout.header_line == number:
            return "table"
    return None


def _xml_format_of(member: Member) -> str:
    from chempipe.formats.read import jats, pubmed_xml, xml_stream

    root = xml_stream.root_name(member)
    if root in pubmed_xml.ROOTS:
        return "pubmed-xml"
    if root in jats.ROOTS:
        return "jats"
    if root == "collection":
        return "bioc-xml"
    raise FormatError(
        f"XML whose root is <{root}>, which is not PubMed XML, BioC or JATS. If it was downloaded, "
        "check that it is not an error page. If it holds one of these, give --input-format."
    )
