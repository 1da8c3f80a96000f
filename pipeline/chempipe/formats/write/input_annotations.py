"""The annotations and relations that came with the input, for `--keep-input-annotations`.

Each is checked against the text, one by one: other tools' offsets are often wrong.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from chempipe.formats.write.flat import ANNOTATIONS, RELATIONS, Flat, column, updated
from chempipe.formats.write.spelling import among_types, respell, spell_types
from chempipe.formats.write.strings import ONE_LINE, Array, unnest

_ONE_LINE = str.maketrans(ONE_LINE)


class _Place(NamedTuple):
    passage: int  # its row, or -1 for the whole document
    start: int
    end: int
    exact: bool
    text: str


def with_input_annotations(flat: Flat, types: tuple[str, ...]) -> Flat:
    """Add the input's relations, and its annotations that fit the text: all, or of these types."""
    firsts = column(flat.passages, "document").searchsorted(np.arange(len(flat.documents) + 1))
    owners, items = unnest(flat.documents["annotations"])
    for limit in filter(None, (types, flat.profile.types)):
        wanted = among_types(items.field("type"), limit)
        owners, items = owners[wanted], items.filter(wanted)
    given = _annotations(flat, firsts, owners, items)
    both = pa.concat_batches([flat.annotations, given])
    order = np.lexsort((column(both, "start"), column(both, "passage"), column(both, "document")))
    return replace(
        flat,
        annotations=both.take(order),
        relations=_relations(flat, firsts),
        left_out=flat.left_out + len(items) - len(given),
    )


def without_dangling_nodes(flat: Flat) -> Flat:
    """Make every relation's nodes name something that is written.

    A relation that names its pair of concepts only loses such a node. Any other is left out.
    """
    rows = flat.relations.select(["document", "id", "concepts", "nodes"]).to_pylist()
    named = flat.annotations.select(["document", "id"]).drop_null()
    annotations = set(zip(*named.to_pydict().values(), strict=True))
    kept = list(range(len(rows)))
    while True:  # since a relation may name another
        present = annotations | {(rows[i]["document"], rows[i]["id"]) for i in kept}
        nodes = {
            i: [
                node for node in rows[i]["nodes"] if (rows[i]["document"], node["refid"]) in present
            ]
            for i in kept
        }
        sound = [i for i in kept if nodes[i] == rows[i]["nodes"] or len(rows[i]["concepts"]) == 2]
        if sound == kept:
            break
        kept = sound
    relations = updated(
        flat.relations.take(pa.array(kept, pa.int64())),
        nodes=pa.array(list(nodes.values()), RELATIONS.field("nodes").type),
    )
    return replace(flat, relations=relations, left_out=flat.left_out + len(rows) - len(kept))


def _annotations(flat: Flat, firsts: Array, owners: Array, items: pa.StructArray) -> pa.RecordBatch:
    passages = flat.passages.select(["offset", "text"]).to_pylist() if len(items) else []
    fields = (items.field(name).to_pylist() for name in ("passage", "locations", "text"))
    places = []
    for owner, index, locations, claim in zip(owners.tolist(), *fields, strict=True):
        own = range(firsts[owner], firsts[owner + 1])
        spans = sorted((at["offset"], at["offset"] + at["length"]) for at in locations)
        place = None
        if spans and not claim and len({*spans[0], *spans[-1]}) == 1:  # as indexing terms have
            place = _Place(-1 if index is None else own[index], *spans[0], False, "")
        for row in () if place or not spans else own if index is None else (own[index], *own):
            if place := _place_in(row, spans, claim, **passages[row]):
                break
        places.append(place)
    fitting = np.array([place is not None for place in places], np.bool_)
    found, items = [place for place in places if place], items.filter(fitting)
    ids = zip(items.field("concept").to_pylist(), items.field("type").to_pylist(), strict=True)
    columns = {
        "document": owners[fitting],
        **{name: [getattr(place, name) for place in found] for name in _Place._fields},
        **{name: items.field(name) for name in ("id", "locations", "infons")},
        **{name: [None] * len(found) for name in ("score", "name")},
        "type": spell_types(items.field("type"), flat.profile),
        "concept": [respell(field, type_, flat.profile) for field, type_ in ids],
    }
    return pa.RecordBatch.from_pydict(columns, ANNOTATIONS)


def _place_in(
    row: int, spans: Sequence[tuple[int, int]], claim: str, offset: int, text: str
) -> _Place | None:
    """Where an annotation lies, if it is in this passage and has the text that it claims, if any.

    One in several pieces gets the whole stretch as its text, which is what BioC's validator wants.
    """
    start, end = spans[0][0], max(stop for _, stop in spans)
    if not offset <= start < end <= offset + len(text):
        return None
    pieces = [text[first - offset : stop - offset].translate(_ONE_LINE) for first, stop in spans]
    claim = claim.translate(_ONE_LINE)
    if claim and not (claim == pieces[0] if len(spans) == 1 else all(p in claim for p in pieces)):
        return None
    return _Place(row, start, end, len(spans) == 1, text[start - offset : end - offset])


def _relations(flat: Flat, firsts: Array) -> pa.RecordBatch:
    owners, items = unnest(flat.documents["relations"])
    index = items.field("passage").fill_null(-1).to_numpy()
    pairs = items.field("concepts").to_pylist()
    columns = {name: items.field(name) for name in RELATIONS.names[2:]} | {
        "document": owners,
        "passage": np.where(index < 0, -1, firsts[owners] + index),
        "concepts": [[respell(field, None, flat.profile) for field in pair] for pair in pairs],
    }
    return pa.RecordBatch.from_pydict(columns, RELATIONS)
