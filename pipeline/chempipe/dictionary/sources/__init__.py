"""The files that `dictionary build` reads, each known by its content."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from chempipe.dictionary.names import TYPES
from chempipe.dictionary.sources import (
    cellosaurus,
    ctd,
    gene_info,
    jochem,
    mesh_xml,
    obo,
    table,
    taxonomy,
)
from chempipe.dictionary.sources.record import Record
from chempipe.errors import InputError
from chempipe.formats.read import open_bytes, open_text
from chempipe.formats.read.records import FormatError
from chempipe.formats.read.xml_stream import root_name

_HEAD = 1 << 15
_KNOWN = (
    "Give MeSH descriptor or supplementary XML, a CTD vocabulary, Jochem, OBO, gene_info, "
    "names.dmp, cellosaurus.txt, or a CSV or TSV table with the columns name, id and type."
)


class Format(StrEnum):
    MESH = "MeSH XML"
    CTD = "CTD"
    JOCHEM = "Jochem"
    OBO = "OBO"
    TABLE = "table"
    GENES = "gene_info"
    TAXA = "names.dmp"
    CELL_LINES = "Cellosaurus"


_OF_CONCEPTS = {Format.GENES: gene_info, Format.TAXA: taxonomy, Format.CELL_LINES: cellosaurus}


@dataclass(frozen=True, kw_only=True)
class Source:
    path: Path
    format: Format
    records: list[Record] = field(default_factory=list)  # of MeSH's types, or the user's own
    table: str = ""  # or else the dictionary's table that it updates
    concepts: list[dict[str, object]] = field(default_factory=list)  # and its rows for that


def read_source(path: Path, default_type: str | None = None) -> Source:
    """Read a source. `default_type` is for table rows and OBO terms that do not tell their own."""
    try:
        format_, reader = _detect(path, default_type)
        records = list(reader)
        if module := _OF_CONCEPTS.get(format_):
            if not (rows := list(module.concepts(path))):
                raise FormatError(f"read as {format_}, it has no records. Check that it is whole.")
            return Source(path=path, format=format_, table=module.TABLE, concepts=rows)
    except FormatError as error:
        raise InputError(f"{path}: {error}") from None
    except csv.Error as error:
        raise InputError(
            f"{path}: a malformed table ({error}). Save or download it again."
        ) from None
    if format_ == Format.OBO and default_type:
        if default_type.title() not in TYPES:
            raise InputError(f"{path}: OBO terms are Chemical or Disease. Give one as --type.")
        type_ = TYPES.index(default_type.title())
        records = [replace(r, type=type_) if r.type is None else r for r in records]
    if all(record.type is None and not record.own_type for record in records):
        remedy = "Say with --type what its terms are." if records and format_ == Format.OBO else ""
        raise InputError(
            f"{path}: read as {format_}, it names no chemicals or diseases. "
            f"{remedy or 'Check that it is the right file, and whole.'}"
        )
    return Source(path=path, format=format_, records=records)


def _detect(path: Path, default_type: str | None) -> tuple[Format, Iterator[Record]]:
    with open_bytes(path) as stream:
        start = stream.read(256)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise FormatError('a workbook or a zip archive. Save it as "CSV UTF-8", or unpack it.')
    if start.startswith(b"PAR1"):
        raise FormatError("a Parquet file. To add to a compiled dictionary, give it as --base.")
    if start.lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n").startswith(b"<"):
        if (root := root_name(path)) not in mesh_xml.ROOTS:
            raise FormatError(f"XML with the root element {root} is not a source. {_KNOWN}")
        return Format.MESH, mesh_xml.records(path)
    with open_text(path) as file:
        head = file.read(_HEAD)
    for format_, module in _OF_CONCEPTS.items():
        if module.SIGN.search(head):
            return format_, iter(())
    for format_, module in ((Format.CTD, ctd), (Format.OBO, obo), (Format.JOCHEM, jochem)):
        if module.SIGN.search(head):
            return format_, module.records(path)
    if layout := table.find_layout(head):
        return Format.TABLE, table.records(path, layout, default_type)
    raise FormatError(f"{'not recognised' if head.strip() else 'empty'}. {_KNOWN}")
