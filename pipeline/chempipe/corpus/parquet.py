"""The corpus's Parquet files: written to staging, and checked when read."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from chempipe.corpus.files import checksum, stage
from chempipe.errors import ChempipeError

# Whoever finds a file damaged leaves an empty one with this suffix, for the next run to see.
DAMAGED = ".damaged"


class DamageError(ChempipeError):
    """A stored file is missing, or is not what was written."""


@dataclass(frozen=True, kw_only=True)
class Stored:
    path: str  # within the corpus
    size: int
    sha256: str


def stage_table(staging: Path, path: str, table: pa.Table, **options: Any) -> Stored:
    """Write a file for `Run.record` to move to `path`. In a folder, its name gets its checksum."""
    sink = pa.BufferOutputStream()
    settings = {"compression": "zstd", "write_statistics": False, "write_page_checksum": True}
    pq.write_table(table, sink, **settings | options)
    staged = stage(staging, memoryview(sink.getvalue()))
    mark = f".{staged.sha256[:8]}" if "/" in path else ""
    stored = Stored(path=f"{path}{mark}.parquet", size=staged.size, sha256=staged.sha256)
    staged.path.replace(staged_path(staging, stored))
    return stored


def staged_path(staging: Path, stored: Stored) -> Path:
    return staging / stored.path.replace("/", ".")


def read_table(
    root: Path,
    stored: Stored,
    columns: Sequence[str] | None = None,
    row_groups: Sequence[int] | None = None,
) -> pa.Table:
    """Read columns as single chunks. Each page that is read is checked against its CRC."""
    try:
        with (root / stored.path).open("rb") as source:
            file = pq.ParquetFile(source, page_checksum_verification=True)
            groups = range(file.num_row_groups) if row_groups is None else row_groups
            table = file.read_row_groups(groups, columns, use_threads=False)
        return (table.select(columns) if columns else table).combine_chunks()
    except (OSError, KeyError, ValueError, pa.ArrowException):
        if fault := find_fault(root, stored, thorough=True):
            raise DamageError(f"{fault}. Run `chempipe annotate` to make it again.") from None
        raise


def find_fault(root: Path, stored: Stored, thorough: bool = False) -> str | None:
    """What is wrong with a file. It is read only if `thorough`, or if marked as damaged."""
    path = root / stored.path
    marker = path.with_suffix(DAMAGED)
    try:
        if path.stat().st_size != stored.size:
            return f"{path}: damaged (its size has changed)"
        if (thorough or marker.exists()) and checksum(path) != stored.sha256:
            with suppress(OSError):  # the corpus may be read-only to this user
                marker.touch()
            return f"{path}: damaged (its checksum has changed)"
    except FileNotFoundError:
        return f"{path}: missing"
    return None
