"""An input's keys: the few small columns that say which records are live, and which changed."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.parquet import Stored, stage_table
from chempipe.corpus.records import Array

VERSION_BITS = 30
KEYS_VERSION = 2  # version 1 lacks the outline

# What, beside its id, decides whether a record is exported and under which ids.
OUTLINE = pa.schema([("passages", pa.int32()), ("year", pa.int32()), ("language", pa.string())])

# A row for each record in file order, then one for each deletion, which has no hashes.
KEYS = pa.schema(
    [
        ("id", pa.string()),
        ("key", pa.int64()),  # PMID and version; null unless records replace one another
        ("text_hash", pa.uint64()),  # of all that the annotator reads, and the id
        ("record_hash", pa.uint64()),  # of that and every other column
        *OUTLINE,
    ]
)


def record_keys(documents: pa.RecordBatch, keyed: bool) -> pa.Table:
    ids, passages = documents["id"], documents["passages"]
    flat = passages.flatten()

    def passage_fields(*names: str) -> pa.ListArray:
        fields = pa.StructArray.from_arrays([flat.field(name) for name in names], names)
        return _regroup(passages, fields)

    text = _hashes([ids, passage_fields("offset", "text")])
    rest = documents.drop_columns(["passages"]).columns
    record = text ^ _hashes([*rest, passage_fields("section", "infons")])
    key = _key(ids, documents["version"]) if keyed else pa.nulls(len(ids), pa.int64())
    details = (outline(documents[name], name) for name in OUTLINE.names)
    return pa.table([ids, key, text, record, *details], schema=KEYS)


def outline(column: pa.Array, name: str) -> pa.Array:
    """A column of `OUTLINE`, from the documents' column of the same name."""
    return pc.list_value_length(column) if name == "passages" else column


def deletion_keys(deleted: list[tuple[str, int]]) -> pa.Table:
    ids = pa.array([pmid for pmid, _ in deleted], pa.string())
    versions = pa.array([version for _, version in deleted], pa.int32())
    unknown = (pa.nulls(len(ids), kind) for kind in KEYS.types[2:])
    return pa.table([ids, _key(ids, versions), *unknown], schema=KEYS)


def stage_keys(staging: Path, name: str, keys: pa.Table) -> Stored:
    return stage_table(staging, f"keys/{name}", keys, use_dictionary=OUTLINE.names)


def _key(pmids: pa.StringArray, versions: pa.Int32Array) -> pa.Int64Array:
    return pc.add(pc.shift_left(pmids.cast(pa.int64()), VERSION_BITS), versions)


def _hashes(columns: list[pa.Array]) -> Array:
    rows = pc.binary_join_element_wise(*map(_spell, columns), "\x1f").cast(pa.binary())
    digests = b"".join([hashlib.sha256(row).digest() for row in rows.to_pylist()])
    return np.frombuffer(digests, "<u8")[::4].copy()


def _spell(values: pa.Array) -> pa.StringArray:
    """A string for each value, of any type."""
    if pa.types.is_map(values.type):
        values = values.cast(pa.list_(values.type.field(0).type))
    if pa.types.is_list(values.type):
        return pc.binary_join(_regroup(values, _spell(values.flatten())), "\x1e")
    if pa.types.is_struct(values.type):
        return pc.binary_join_element_wise(*map(_spell, values.flatten()), "\x1f")
    return values.cast(pa.string()).fill_null("")


def _regroup(lists: pa.ListArray, items: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(pc.subtract(lists.offsets, lists.offsets[0]), items)
