"""Any input file as a stream of Arrow tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from chempipe.errors import InputError
from chempipe.formats.read.detect import detect
from chempipe.formats.read.records import (
    MAX_CHARACTERS,
    Deletion,
    Document,
    FormatError,
    Record,
    Rejection,
)
from chempipe.formats.read.streams import open_bytes, open_text
from chempipe.schema import DOCUMENT

__all__ = ["Batch", "Rejection", "open_bytes", "open_text", "read"]

BATCH_ROWS = 1000
BATCH_CHARACTERS = 4_000_000  # a batch ends with the document that reaches this

_KEYED = ("pubmed-xml", "nbib")
_ROW = pa.struct(list(DOCUMENT))


@dataclass(frozen=True, kw_only=True)
class Batch:
    format: str
    keyed: bool  # whether records replace one another by PMID and version
    documents: pa.Table  # schema.DOCUMENT, in file order
    deleted: list[tuple[str, int]]  # PMID and version; they apply after all the file's records
    rejected: list[Rejection]


def read(path: Path, text_fields: Sequence[str] = ()) -> Iterator[Batch]:
    """Yield at least one batch. An InputError may come after some: discard those.

    `text_fields` names the fields that hold the text of a table's or a JSON file's records.
    """
    try:
        name, records = detect(path, text_fields)
        keyed = name in _KEYED
        usable, rejected = False, list[Rejection]()
        for documents, deleted, set_aside in _groups(records):
            usable = usable or bool(documents or deleted)
            rejected = rejected or set_aside
            yield Batch(
                format=name,
                keyed=keyed,
                documents=_table(documents),
                deleted=deleted,
                rejected=set_aside,
            )
        if not usable and rejected:
            first = rejected[0]
            raise FormatError(f"no usable record; {first.place}: {first.reason}. Correct the file.")
        if not usable and not keyed:  # an update with no records still has its place in the series
            raise FormatError(f"read as {name}, it holds no documents. Check how it was made.")
    except FormatError as error:
        raise InputError(f"{path}: {error}") from None


def _groups(
    records: Iterable[Record],
) -> Iterator[tuple[list[Document], list[tuple[str, int]], list[Rejection]]]:
    documents: list[Document] = []
    deleted: list[tuple[str, int]] = []
    rejected: list[Rejection] = []
    characters = 0
    for record in records:
        if len(documents) + len(rejected) >= BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield documents, deleted, rejected
            documents, deleted, rejected, characters = [], [], [], 0
        if isinstance(record, Document):
            size = _size(record)
            if size > MAX_CHARACTERS:
                reason = f"it spans {size:,} characters, and the limit is {MAX_CHARACTERS:,}"
                rejected.append(Rejection(f"document {record.id}", reason))
            else:
                documents.append(record)
                characters += size
        elif isinstance(record, Deletion):
            deleted.append((record.pmid, record.version))
        else:
            rejected.append(record)
    yield documents, deleted, rejected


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
