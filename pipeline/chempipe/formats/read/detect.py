"""Telling a file's format from its first bytes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from chempipe.formats.read import json_records, nbib, plain, pubtator, table
from chempipe.formats.read.fields import FieldReader
from chempipe.formats.read.records import FormatError, Record
from chempipe.formats.read.streams import open_bytes

_HEAD_BYTES = 1 << 20
_XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<\0?[?!A-Za-z]")
_JSON = re.compile(r'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{\]]|$))')
_ARCHIVE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|.{257}ustar[\0 ]", re.DOTALL)


def detect(path: Path, text_fields: Sequence[str] = ()) -> tuple[str, Iterator[Record]]:
    """The format's name, and the file's records."""
    with open_bytes(path) as stream:
        start = stream.read(_HEAD_BYTES)
    if _ARCHIVE.match(start):
        raise FormatError("an archive or an Office file. Unpack it, or save it as CSV or text.")
    if _XML.match(start):
        return _detect_xml(path)
    head = start.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
    if len(start) < _HEAD_BYTES and not head.strip():
        raise FormatError("the file is empty. Download or copy it again.")
    reader = FieldReader(path, text_fields)
    if _JSON.match(head):
        return json_records.format_name(head), json_records.records(path, head, reader)
    # The first line that belongs to a format decides: later ones may be the documents' own text.
    layout = table.find_layout(head, reader.chosen)
    for number, line in enumerate(head.split("\n"), 1):
        if pubtator.TEXT_LINE.match(line):
            return "pubtator", pubtator.records(path)
        if line.startswith("PMID- "):
            return "nbib", nbib.records(path)
        if layout and layout.header_line == number:
            return "table", table.records(path, layout, reader)
    return "text", plain.records(path, start)


def _detect_xml(path: Path) -> tuple[str, Iterator[Record]]:
    from chempipe.formats.read import bioc_xml, jats, pubmed_xml, xml_stream

    root = xml_stream.root_name(path)
    if root in pubmed_xml.ROOTS:
        return "pubmed-xml", pubmed_xml.records(path)
    if root in jats.ROOTS:
        return "jats", jats.records(path)
    if root == "collection":
        return "bioc-xml", bioc_xml.records(path)
    raise FormatError(
        f"XML whose root is <{root}>, which is not PubMed XML, BioC or JATS. "
        "If it was downloaded, check that it is not an error page."
    )
