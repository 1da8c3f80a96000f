"""Documents as flat tables, spelled for a profile: what the PubTator and BioC writers read."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.options import Profile
from chempipe.formats.write.spelling import among_types, spell_concepts, spell_types
from chempipe.formats.write.strings import Array, gather, unnest
from chempipe.schema import ANNOTATION, RELATION

_OWNERS = [("document", pa.int64()), ("passage", pa.int64())]  # rows; the passage may be -1
ANNOTATIONS = pa.schema(
    [
        *_OWNERS,
        ("start", pa.int64()),
        ("end", pa.int64()),
        ("exact", pa.bool_()),  # whether it is one stretch of its passage, as ours always are
        ("score", pa.float32()),  # null in the input's own
        ("name", pa.string()),  # likewise
        *(ANNOTATION.field(n) for n in ("id", "locations", "text", "type", "concept", "infons")),
    ]
)
RELATIONS = pa.schema([*_OWNERS, *(field for field in RELATION if field.name != "passage")])


@dataclass(frozen=True, kw_only=True)
class Flat:
    profile: Profile
    documents: pa.RecordBatch
    passages: pa.RecordBatch  # `document`, and the fields of `schema.PASSAGE`
    annotations: pa.RecordBatch
    relations: pa.RecordBatch
    left_out: int = 0


def flatten(documents: pa.RecordBatch, profile: Profile) -> Flat:
    """`documents` has `passages` and `mentions`, and any more of `schema.DOCUMENT`."""
    owners, items = unnest(documents["passages"])
    passages = pa.RecordBatch.from_struct_array(items).append_column("document", pa.array(owners))
    firsts = owners.searchsorted(np.arange(len(documents) + 1))
    return Flat(
        profile=profile,
        documents=documents,
        passages=passages,
        annotations=_mentions(documents["mentions"], firsts, profile),
        relations=pa.RecordBatch.from_pylist([], RELATIONS),
    )


def column(table: pa.RecordBatch, name: str) -> Array:
    values: Array = table[name].to_numpy(zero_copy_only=False)
    return values


def updated(table: pa.RecordBatch, **columns: pa.Array | Array) -> pa.RecordBatch:
    merged = dict(zip(table.schema.names, table.columns, strict=True)) | columns
    return pa.RecordBatch.from_pydict(merged).cast(table.schema)


def locations_of(starts: Array, ends: Array) -> pa.ListArray:
    """BioC's locations, for spans that are in one piece."""
    columns = [pa.array(values, pa.int32()) for values in (starts, ends - starts)]
    places = pa.StructArray.from_arrays(columns, ["offset", "length"])
    return pa.ListArray.from_arrays(np.arange(len(starts) + 1, dtype=np.int32), places)


def _mentions(lists: pa.ListArray, firsts: Array, profile: Profile) -> pa.RecordBatch:
    owners, mentions = unnest(lists)
    if profile.types:
        written = among_types(mentions.field("type"), profile.types)
        owners, mentions = owners[written], mentions.filter(written)
    start, end, count = mentions.field("start"), mentions.field("end"), len(owners)
    columns = {
        "document": owners,
        "passage": firsts[owners] + mentions.field("passage").to_numpy(),
        "start": start,
        "end": end,
        "exact": pa.repeat(True, count),
        "score": mentions.field("score"),
        "name": _joined_names(mentions.field("names")),
        "id": pa.nulls(count, pa.string()),
        "locations": locations_of(start.to_numpy(), end.to_numpy()),
        "text": mentions.field("text"),
        "type": spell_types(mentions.field("type"), profile),
        "concept": spell_concepts(mentions.field("type"), mentions.field("concepts"), profile),
        "infons": pa.nulls(count, ANNOTATION.field("infons").type),
    }
    return pa.RecordBatch.from_pydict(columns).cast(ANNOTATIONS)


def _joined_names(lists: pa.ListArray) -> pa.StringArray:
    """Each mention's known names, or null if it has none."""
    owners, names = unnest(lists)
    known = names.is_valid().to_numpy(zero_copy_only=False)
    joined = gather(names.filter(known), owners[known], len(lists), ";")
    return pc.if_else(pc.equal(joined, ""), None, joined)
