"""Any input file as a stream of Arrow tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from chempipe.errors import InputError
from chempipe.formats.read.detect import detect
from chempipe.formats.read.fields import FieldReader
from chempipe.formats.read.records import (
    MAX_CHARACTERS,
    Deletion,
    Document,
    FormatError,
    Record,
    Rejection,
)
from chempipe.formats.read.streams import Member, as_member, open_bytes, open_text
from chempipe.schema import DOCUMENT

__all__ = ["Batch", "Rejection", "open_bytes", "open_text", "read"]

BATCH_ROWS = 1000
BATCH_CHARACTERS = 4_000_000  # a batch ends with the document that reaches this

KEYED = ("pubmed-xml", "nbib")  # the formats of PubMed's own records
_ROW = pa.struct(list(DOCUMENT))


@dataclass(frozen=True, kw_only=True)
class Batch:
    format: str
    keyed: bool  # whether records replace one another by PMID and version
    documents: pa.Table  # schema.DOCUMENT, in file order
    deleted: list[tuple[str, int]]  # PMID and version; they apply after all the file's records
    rejected: list[Rejection]


def read(
    file: Path | Member, text_fields: Sequence[str] = (), input_format: str = ""
) -> Iterator[Batch]:
    """Yield at least one batch. An InputError may come after some: discard those.

    `text_fields` names the fields that hold the text of a table's or a JSON file's records.
    `input_format` is one of `input_names.FORMATS`, or empty to tell it from the content.
    """
    name, records = read_records(as_member(file), text_fields, input_format)
    for documents, deleted, rejected in in_batches(records):
        yield Batch(
            format=name,
            keyed=name in KEYED,
            documents=documents,
            deleted=deleted,
            rejected=rejected,
        )


def read_records(
    member: Member, text_fields: Sequence[str] = (), input_format: str = ""
) -> tuple[str, Iterator[Record]]:
    """As `read`, but the format's name and single records, so that many files can share a batch."""
    try:
        name, records = detect(member, FieldReader(member.name, text_fields), input_format)
    except FormatError as error:
        raise InputError(f"{member.name}: {error}") from None
    return name, _checked(member, name, records)


def _checked(member: Member, name: str, records: Iterable[Record]) -> Iterator[Record]:
    """Reject oversized documents, and refuse a file that has nothing usable."""
    usable, first = False, None
    try:
        for record in records:
            if isinstance(record, Document) and (size := _size(record)) > MAX_CHARACTERS:
                reason = f"it spans {size:,} characters, and the limit is {MAX_CHARACTERS:,}"
                record = Rejection(f"document {record.id}", reason)
            if isinstance(record, Rejection):
                first = first or record
            else:
                usable = True
            yield record
        if not usable and first:
            raise FormatError(f"no usable record; {first.place}: {first.reason}. Correct the file.")
        if not usable and name not in KEYED:  # an empty update still has its place in the series
            raise FormatError(f"read as {name}, it holds no documents. Check how it was made.")
    except FormatError as error:
        raise InputError(f"{member.name}: {error}") from None


def in_batches(
    records: Iterable[Record],
) -> Iterator[tuple[pa.Table, list[tuple[str, int]], list[Rejection]]]:
    """Yield at least one batch's documents, deletions and rejections."""
    documents: list[Document] = []
    deleted: list[tuple[str, int]] = []
    rejected: list[Rejection] = []
    characters = 0
    for record in records:
        if len(documents) + len(rejected) >= BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield _table(documents), deleted, rejected
            documents, deleted, rejected, characters = [], [], [], 0
        if isinstance(record, Document):
            documents.append(record)
            characters += _size(record)
        elif isinstance(record, Deletion):
            deleted.append((record.pmid, record.version))
        else:
            rejected.append(record)
    yield _table(documents), deleted, rejected


def _size(document: Document) -> int:
    """Gaps between passages count, since PubTator output fills them."""
    total = end = 0
    for offset, _, text, _ in document.passages:
        total += len(text)
        end = max(end, offset + len(text))
    return max(total, end)


def _table(documents: list[Document]) -> pa.Table:
    rows = pa.array(documents, _ROW)
    return pa.Table.from_batches([pa.RecordBatch.from_struct_array(rows)])
