"""Text and spans as BioREx's reader needs them.

It splits a line at `|`, strips white space from its end, and puts markers around every span.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.flat import Flat, column, locations_of, updated
from chempipe.formats.write.strings import ONE_LINE, translate

# White space, and what a writer turns into it.
_BLANK = "".join([*filter(str.isspace, map(chr, range(0x3001))), *ONE_LINE, "\ufffe\uffff"])


def for_biorex(flat: Flat) -> Flat:
    """Take `|` out of the text and white space off its ends, and leave no two spans overlapping."""
    rows = flat.annotations
    texts = _cleaned(rows["text"])
    ends = column(rows, "start") + pc.utf8_length(texts).to_numpy()
    rows = updated(rows, text=texts, end=ends, locations=locations_of(column(rows, "start"), ends))
    usable = column(rows, "exact") & (ends > column(rows, "start"))
    rows = _without_overlaps(rows.filter(pc.and_(usable, rows["type"].is_valid())))
    lost = flat.annotations["score"].null_count - rows["score"].null_count  # the input's own
    return replace(
        flat,
        passages=updated(flat.passages, text=_cleaned(flat.passages["text"])),
        annotations=rows,
        left_out=flat.left_out + lost,
    )


def _cleaned(texts: pa.StringArray) -> pa.StringArray:
    return pc.utf8_rtrim(translate(texts, {"|": " "}), _BLANK)


def _without_overlaps(rows: pa.RecordBatch) -> pa.RecordBatch:
    """The input's own spans win over chempipe's. Among them the first wins, then the longest."""
    kept = rows["score"].is_valid().to_numpy(zero_copy_only=False).copy()
    given = np.flatnonzero(~kept)
    if not len(given):
        return rows
    starts, ends = ((column(rows, "passage") << 32) + column(rows, at) for at in ("start", "end"))
    winners: list[int] = []
    for row in given[np.lexsort((-ends[given], starts[given]))].tolist():
        if not winners or ends[winners[-1]] <= starts[row]:
            winners.append(row)
    following = ends[winners].searchsorted(starts, "right")  # the first to end after each starts
    kept &= np.append(starts[winners], ends.max())[following] >= ends
    kept[winners] = True
    return rows.filter(kept)
