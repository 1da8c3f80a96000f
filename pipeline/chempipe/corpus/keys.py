"""An input's keys: the few small columns that say which records are live, and which changed."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.parquet import Stored, stage_table
from chempipe.corpus.records import Array
from chempipe.formats.read import KEYED
from chempipe.formats.read.bioc_document import is_full_text
from chempipe.formats.read.records import Document, pmc_version

VERSION_BITS = 30
ARTICLE = 1 << 62  # set in the key of a full text, whose number is PMC's and no PMID
NO_KEY = -1
KEYS_VERSION = 2  # version 1 lacks the outline

# What, beside its id, decides whether a record is exported and under which ids.
OUTLINE = pa.schema([("passages", pa.int32()), ("year", pa.int32()), ("language", pa.string())])

# A row for each record in file order, then one for each deletion, which has no hashes.
KEYS = pa.schema(
    [
        ("id", pa.string()),
        ("key", pa.int64()),  # see `key_of`; null for a record that replaces no other
        ("text_hash", pa.uint64()),  # of all that the annotator reads, and the id
        ("record_hash", pa.uint64()),  # of that and every other column
        *OUTLINE,
    ]
)


def key_of(format_: str, document: Document) -> int:
    """A citation's PMID and version, or a full text's PMCID and version, as one number."""
    if format_ in KEYED:
        return int(document.id) << VERSION_BITS | document.version
    pmcid = pmc_version(document.pmcid)[0]
    bioc = format_.startswith("bioc") and is_full_text(document.id, pmcid, document.passages)
    if pmcid and (bioc or format_ == "jats"):
        return ARTICLE | int(pmcid.removeprefix("PMC")) << VERSION_BITS | document.version
    return NO_KEY


def record_keys(documents: pa.RecordBatch, keys: Array) -> pa.Table:
    """The `KEYS` of documents, given the `key_of` each."""
    ids, passages = documents["id"], documents["passages"]
    flat = passages.flatten()

    def passage_fields(*names: str) -> pa.ListArray:
        fields = pa.StructArray.from_arrays([flat.field(name) for name in names], names)
        return _regroup(passages, fields)

    text = _hashes([ids, passage_fields("offset", "text")])
    rest = documents.drop_columns(["passages", "license"]).columns
    record = text ^ _hashes([*rest, passage_fields("section", "infons")])
    licensed = documents["license"].is_valid().to_numpy(zero_copy_only=False)
    if licensed.any():  # the others keep the hash that release 0.1.0 gave them
        record[licensed] ^= _hashes([documents["license"].drop_null()])
    key = pa.array(keys, mask=keys == NO_KEY)
    details = (outline(documents[name], name) for name in OUTLINE.names)
    return pa.table([ids, key, text, record, *details], schema=KEYS)


def record_digests(keys: pa.Table, counts: Sequence[tuple[int, int]]) -> list[int]:
    """A hash of all the records of each of an input's files, given its rows and deletions."""
    columns = (
        keys[name].fill_null(0).to_numpy().view(np.uint64) for name in ("key", "record_hash")
    )
    pairs = np.stack(list(columns), axis=1)
    row, deletion, digests = 0, sum(rows for rows, _ in counts), []
    for rows, deletions in counts:
        content = (
            pairs[row : row + rows].tobytes() + pairs[deletion : deletion + deletions].tobytes()
        )
        digests.append(int.from_bytes(hashlib.sha256(content).digest()[:8]))
        row, deletion = row + rows, deletion + deletions
    return digests


def outline(column: pa.Array, name: str) -> pa.Array:
    """A column of `OUTLINE`, from the documents' column of the same name."""
    return pc.list_value_length(column) if name == "passages" else column


def deletion_keys(deleted: Sequence[tuple[str, int]]) -> pa.Table:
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
