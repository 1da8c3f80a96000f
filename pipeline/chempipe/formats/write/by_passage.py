"""For tools that read only a title and an abstract, and that tell documents apart by id."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.flat import Flat, column, updated
from chempipe.formats.write.ids import MOST_PASSAGES, passage_ids
from chempipe.formats.write.strings import ONE_LINE, Array, concat, ranks, translate

MAP_HEADER = b"id\tdocument\tpassage\toffset\n"


def cut_full_text(flat: Flat, given: pa.StringArray) -> tuple[Flat, pa.StringArray]:
    """Make a document of each passage where there are over two. Also return the map's lines.

    `given` has the documents' ids as they were before they were made unique.
    """
    owners, offsets = column(flat.passages, "document"), column(flat.passages, "offset")
    sizes = np.bincount(owners, minlength=len(flat.documents))
    cut = sizes > MOST_PASSAGES
    sources, ids = passage_ids(flat.documents["id"], sizes)
    homes = sources.searchsorted(owners) + np.where(cut[owners], ranks(owners), 0)
    shifts = np.where(cut[owners], offsets, 0)

    origins = np.zeros(len(sources), np.int64)
    origins[homes] = shifts
    given = given.take(sources)
    passage = pc.if_else(cut[sources], concat(ranks(sources)), "")
    lines = concat(ids, "\t", translate(given, ONE_LINE), "\t", passage, "\t", origins, "\n")

    # What belongs to a cut document as a whole, or joins its passages, has no place in any part.
    old = flat.annotations
    annotations = old.filter(~cut[column(old, "document")] | column(old, "exact"))
    relations = flat.relations.filter(~cut[column(flat.relations, "document")])
    inside, owner = column(annotations, "passage"), column(annotations, "document")
    moved = np.append(shifts, 0)[inside]
    holder = np.where(inside < 0, sources.searchsorted(owner), np.append(homes, 0)[inside])
    details = flat.documents.select([n for n in flat.documents.schema.names if n not in _NESTED])
    parts = replace(
        flat,
        documents=updated(details.take(sources), id=ids),
        passages=updated(flat.passages, document=homes, offset=offsets - shifts),
        annotations=updated(
            annotations,
            document=holder,
            start=column(annotations, "start") - moved,
            end=column(annotations, "end") - moved,
            locations=_move(annotations["locations"], moved),
        ),
        relations=updated(relations, document=sources.searchsorted(column(relations, "document"))),
        left_out=len(old) - len(annotations) + len(flat.relations) - len(relations),
    )
    return parts, lines.filter(pc.not_equal(ids, given))


_NESTED = ("passages", "annotations", "relations", "mentions")  # flat already, and large to repeat


def _move(locations: pa.ListArray, moved: Array) -> pa.ListArray:
    places = locations.flatten()
    offsets = places.field("offset").to_numpy() - moved[pc.list_parent_indices(locations)]
    fields = [pa.array(offsets, pa.int32()), places.field("length")]
    shifted = pa.StructArray.from_arrays(fields, ["offset", "length"])
    return pa.ListArray.from_arrays(locations.offsets, shifted)
