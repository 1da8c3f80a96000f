"""Documents as flat tables, spelled for a profile: what the PubTator and BioC writers read."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.options import PROFILES, Options, Profile
from chempipe.formats.write.strings import ONE_LINE, Array, translate, unnest
from chempipe.schema import ANNOTATION, RELATION

_OWNERS = [("document", pa.int64()), ("passage", pa.int64())]  # rows; the passage may be -1
_ANNOTATIONS = pa.schema(
    [
        *_OWNERS,
        ("start", pa.int64()),
        ("end", pa.int64()),
        ("exact", pa.bool_()),  # whether `text` is that slice of the passage, as ours always are
        ("score", pa.float32()),  # null in the input's own
        *(ANNOTATION.field(n) for n in ("id", "locations", "text", "type", "concept", "infons")),
    ]
)
_RELATIONS = pa.schema([*_OWNERS, *(field for field in RELATION if field.name != "passage")])


@dataclass(frozen=True, kw_only=True)
class Flat:
    profile: Profile
    documents: pa.RecordBatch
    passages: pa.RecordBatch  # `document`, and the fields of `schema.PASSAGE`
    annotations: pa.RecordBatch
    relations: pa.RecordBatch
    left_out: int = 0


def flatten(documents: pa.RecordBatch, options: Options) -> Flat:
    """`documents` has `id`, `passages` and `mentions`, and any more of `schema.DOCUMENT`."""
    profile = PROFILES[options.profile]
    owners, items = unnest(documents["passages"])
    passages = pa.RecordBatch.from_struct_array(items).append_column("document", pa.array(owners))
    firsts = owners.searchsorted(np.arange(len(documents) + 1))
    flat = Flat(
        profile=profile,
        documents=documents,
        passages=passages,
        annotations=_mentions(documents["mentions"], firsts, profile),
        relations=pa.RecordBatch.from_pylist([], _RELATIONS),
    )
    if options.keep_input_annotations:
        both = pa.concat_batches([flat.annotations, _input_annotations(flat, firsts)])
        order = np.lexsort(
            (column(both, "start"), column(both, "passage"), column(both, "document"))
        )
        flat = replace(flat, annotations=both.take(order), relations=_relations(flat, firsts))
    if not profile.bars:
        texts = (translate(table["text"], {"|": " "}) for table in (passages, flat.annotations))
        flat = replace(
            flat,
            passages=updated(passages, text=next(texts)),
            annotations=updated(flat.annotations, text=next(texts)),
        )
    return flat


def column(table: pa.RecordBatch, name: str) -> Array:
    values: Array = table[name].to_numpy(zero_copy_only=False)
    return values


def updated(table: pa.RecordBatch, **columns: pa.Array | Array) -> pa.RecordBatch:
    merged = dict(zip(table.schema.names, table.columns, strict=True)) | columns
    return pa.RecordBatch.from_pydict(merged).cast(table.schema)


def _mentions(lists: pa.ListArray, firsts: Array, profile: Profile) -> pa.RecordBatch:
    owners, mentions = unnest(lists)
    start, end = mentions.field("start"), mentions.field("end")
    count = len(owners)
    place = pa.StructArray.from_arrays([start, pc.subtract(end, start)], ["offset", "length"])
    concepts = pc.binary_join(mentions.field("concepts"), profile.joiner).dictionary_encode()
    columns = {
        "document": owners,
        "passage": firsts[owners] + mentions.field("passage").to_numpy(),
        "start": start,
        "end": end,
        "exact": pa.repeat(True, count),
        "score": mentions.field("score"),
        "id": pa.nulls(count, pa.string()),
        "locations": pa.ListArray.from_arrays(np.arange(count + 1, dtype=np.int32), place),
        "text": mentions.field("text"),
        "type": _spell_types(mentions.field("type"), profile),
        "concept": _spell_concepts(concepts.dictionary, profile).take(concepts.indices),
        "infons": pa.nulls(count, ANNOTATION.field("infons").type),
    }
    return pa.RecordBatch.from_pydict(columns).cast(_ANNOTATIONS)


def _input_annotations(flat: Flat, firsts: Array) -> pa.RecordBatch:
    """Each is checked against the text, one by one: other tools' offsets are often wrong."""
    owners, items = unnest(flat.documents["annotations"])
    texts = translate(flat.passages["text"], ONE_LINE).to_pylist() if len(owners) else []
    offsets = flat.passages["offset"].to_pylist()
    claims = translate(items.field("text"), ONE_LINE).to_pylist()
    given, locations = items.field("passage").to_pylist(), items.field("locations").to_pylist()
    places = []
    for owner, index, spans, claim in zip(owners.tolist(), given, locations, claims, strict=True):
        start = min((span["offset"] for span in spans), default=0)
        end = start + sum(span["length"] for span in spans)
        own = range(firsts[owner], firsts[owner + 1])
        candidates = own if index is None else own[index : index + 1]
        fitting = (
            p
            for p in (candidates if len(spans) == 1 and len(claim) == end - start > 0 else ())
            if offsets[p] <= start and texts[p].startswith(claim, start - offsets[p])
        )
        passage = next(fitting, -1)
        places.append((passage if index is None else own[index], start, end, passage >= 0))
    found = np.array(places, np.int64).reshape(-1, 4).T
    columns = {
        "document": owners,
        **dict(zip(("passage", "start", "end", "exact"), found, strict=True)),
        "score": pa.nulls(len(owners), pa.float32()),
        **{name: items.field(name) for name in ("id", "locations", "text")},
        "type": _spell_types(items.field("type"), flat.profile),
        "concept": _spell_concepts(items.field("concept"), flat.profile),
        "infons": items.field("infons"),
    }
    return pa.RecordBatch.from_pydict(columns).cast(_ANNOTATIONS)


def _relations(flat: Flat, firsts: Array) -> pa.RecordBatch:
    owners, items = unnest(flat.documents["relations"])
    index = items.field("passage").fill_null(-1).to_numpy()
    pairs = items.field("concepts")
    columns = {name: items.field(name) for name in _RELATIONS.names[2:]} | {
        "document": owners,
        "passage": np.where(index < 0, -1, firsts[owners] + index),
        "concepts": pa.ListArray.from_arrays(
            pairs.offsets, _spell_concepts(pairs.values, flat.profile)
        ),
    }
    return pa.RecordBatch.from_pydict(columns).select(_RELATIONS.names).cast(_RELATIONS)


def _spell_types(types: pa.StringArray, profile: Profile) -> pa.StringArray:
    if not profile.types:
        return types
    encoded = types.dictionary_encode()
    names = [profile.types.get(name, name) for name in encoded.dictionary.to_pylist()]
    return pa.array(names, pa.string()).take(encoded.indices)


def _spell_concepts(concepts: pa.StringArray, profile: Profile) -> pa.StringArray:
    if not profile.mesh_prefix:
        concepts = pc.replace_substring(concepts, "MESH:", "")
        joints = r"([0-9])[|;,]([CD][0-9]{6})"
        concepts = pc.replace_substring_regex(concepts, joints, rf"\1{profile.joiner}\2")
    absent = pc.is_in(concepts.fill_null(""), pa.array(["", "-", "-1"]))
    return pc.if_else(absent, profile.no_id, concepts)
