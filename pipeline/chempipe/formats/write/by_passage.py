"""For tools that read only a title and an abstract, and that tell documents apart by id."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.flat import Flat, column, locations_of, updated
from chempipe.formats.write.ids import MOST_PASSAGES, passage_ids
from chempipe.formats.write.strings import ONE_LINE, concat, ranks, translate

MAP_HEADER = b"id\tdocument\tpassage\toffset\n"


def cut_full_text(flat: Flat, given: pa.StringArray) -> tuple[Flat, pa.StringArray]:
    """Make a document of each passage where there are over two. Also return the map's lines.

    `given` has the documents' ids as they were before they were made unique. Every annotation
    must be one stretch of a passage, as `biorex.for_biorex` leaves them.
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

    # A cut document's relations join its passages, and have no place in any one of them.
    annotations = flat.annotations
    relations = flat.relations.filter(~cut[column(flat.relations, "document")])
    inside = column(annotations, "passage")
    starts, ends = (column(annotations, name) - shifts[inside] for name in ("start", "end"))
    details = flat.documents.select([n for n in flat.documents.schema.names if n not in _NESTED])
    parts = replace(
        flat,
        documents=updated(details.take(sources), id=ids),
        passages=updated(flat.passages, document=homes, offset=offsets - shifts),
        annotations=updated(
            annotations,
            document=homes[inside],
            start=starts,
            end=ends,
            locations=locations_of(starts, ends),
        ),
        relations=updated(relations, document=sources.searchsorted(column(relations, "document"))),
        left_out=flat.left_out + len(flat.relations) - len(relations),
    )
    return parts, lines.filter(pc.not_equal(ids, given))


_NESTED = ("passages", "annotations", "relations", "mentions")  # flat already, and large to repeat
