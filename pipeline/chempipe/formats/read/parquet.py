"""Parquet with an id and text, whose columns are named as a table's are."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from chempipe.formats.read.fields import FieldReader
from chempipe.formats.read.records import FormatError, Record, attempt
from chempipe.formats.read.streams import Member, open_bytes, open_raw

_ROWS = 200  # at a time, so that memory stays flat with full texts
_BUFFER = 1 << 20


def records(member: Member, reader: FieldReader) -> Iterator[Record]:
    number = 0
    with _seekable(member) as stream:
        try:
            file = pq.ParquetFile(
                stream, buffer_size=_BUFFER, pre_buffer=False, page_checksum_verification=True
            )
            for batch in file.iter_batches(_ROWS, use_threads=False):
                columns = [_values(column) for column in batch.columns]
                for row in zip(*columns, strict=True):
                    number += 1
                    cells = dict(zip(batch.schema.names, row, strict=True))
                    yield attempt(reader.document, cells, f"row {number}")
        except (OSError, UnicodeError, pa.ArrowException) as error:
            cause = " ".join(str(error).split())
            raise FormatError(
                f"truncated or damaged Parquet ({cause}). Download or copy it again."
            ) from None
    reader.finish()


def _seekable(member: Member) -> BinaryIO:
    """Parquet is read from its end, so a file that was compressed whole is expanded in memory."""
    with open_raw(member) as file:
        if file.read(4) == b"PAR1":
            return open_raw(member)
    with open_bytes(member) as stream:
        return io.BytesIO(stream.read())


def _values(column: pa.Array) -> list[object]:
    """A column's values. Numbers, dates and bytes are text, as they would be in a table."""
    if pa.types.is_floating(column.type):  # as pandas makes of ids with gaps
        return [None if v is None else repr(v) for v in column.cast(pa.float64()).to_pylist()]
    if pa.types.is_nested(column.type):
        return list(column.to_pylist())
    try:
        return list(column.cast(pa.large_string()).to_pylist())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # such as an image's bytes
        return list(column.to_pylist())
