"""An input's tables: staging its shards, keys and rejections, and reading its documents."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.keys import KEYS_VERSION, stage_keys
from chempipe.corpus.members import File, with_members, with_only_file
from chempipe.corpus.parquet import read_table, stage_table
from chempipe.corpus.records import Array, Input, Shard, Source
from chempipe.formats.read import KEYED

# A shard ends with the reader's batch that reaches either.
SHARD_ROWS = 5000
SHARD_TEXT_BYTES = 8_000_000
_BUNDLE_STRETCH = 2  # a bundle is planned as one shard before its text is known, so it has slack

# A bundle's rejections also have `file`, and its rejections and keys have that file's `order`.
REJECTIONS = pa.schema([("place", pa.string()), ("reason", pa.string())])

_REPEATING = ["shard", "journal", "language", "license", "passages.list.element.section"]


def stage_shards(
    staging: Path, source: Source, batches: Iterable[pa.RecordBatch], bundle: bool
) -> list[Shard]:
    """Cut batches of `schema.DOCUMENT` into shards."""
    shards: list[Shard] = []
    waiting: list[pa.RecordBatch] = []
    rows = size = 0
    for batch in filter(len, batches):
        waiting.append(batch)
        rows += len(batch)
        texts = batch["passages"].flatten().field("text")
        size += pc.sum(pc.binary_length(texts), min_count=0).as_py()
        if _fill(rows, size) >= (_BUNDLE_STRETCH if bundle else 1):
            shards.append(_stage_shard(staging, source, len(shards), waiting, size))
            waiting, rows, size = [], 0, 0
    if waiting:
        shards.append(_stage_shard(staging, source, len(shards), waiting, size))
    return shards


def stage_input(
    staging: Path,
    source: Source,
    shards: list[Shard],
    keys: pa.Table,
    rejections: pa.Table,
    files: Sequence[File],
    bundle: bool,
) -> Input:
    """Stage the rest of an input's tables, and describe it for the ledger."""
    keyed = not bundle and files[0].format in KEYED
    name = source.name
    input_ = Input(
        source=source,
        sha256="",
        format="",
        keyed=keyed,
        partly_keyed=not keyed and keys["key"].null_count < len(keys),
        shards=shards,
        keys=stage_keys(staging, name, keys),
        keys_version=KEYS_VERSION,
        deletions=sum(file.deletions for file in files),
        rejected=len(rejections),
        rejections=stage_table(staging, f"rejected/{name}", rejections) if rejections else None,
    )
    return with_members(input_, staging, files) if bundle else with_only_file(input_, files[0])


def fill(*inputs: Input) -> float:
    """How many shards these inputs would fill together."""
    rows = sum(max(input_.rows, input_.file_count) for input_ in inputs)
    return _fill(rows, sum(shard.text_bytes for input_ in inputs for shard in input_.shards))


def read_documents(root: Path, shard: Shard, columns: Sequence[str]) -> pa.Table:
    """Columns of a shard. Release 0.1.0 stored no `license`, which reads as unknown."""
    if shard.has_license or "license" not in columns:
        return read_table(root, shard.file, columns)
    table = read_table(root, shard.file, [name for name in columns if name != "license"] or ["id"])
    return table.append_column("license", pa.nulls(len(table), pa.string())).select(columns)


def addresses(key: str, rows: Array) -> dict[str, pa.Array]:
    """The two columns that join a corpus's tables."""
    return {"shard": pa.repeat(key, len(rows)), "row": pa.array(rows.astype(np.int32))}


def _fill(rows: int, text_bytes: int) -> float:
    return max(rows / SHARD_ROWS, text_bytes / SHARD_TEXT_BYTES)


def _stage_shard(
    staging: Path, source: Source, number: int, batches: list[pa.RecordBatch], size: int
) -> Shard:
    documents = pa.Table.from_batches(batches)
    name = f"{source.name}-{number:03}"
    key = f"{name}@{source.run}"
    columns = dict(zip(documents.column_names, documents.columns, strict=True))
    table = pa.table(addresses(key, np.arange(len(documents))) | columns)
    file = stage_table(staging, f"documents/{name}", table, use_dictionary=_REPEATING)
    return Shard(name=name, key=key, rows=len(table), text_bytes=size, file=file, has_license=True)
