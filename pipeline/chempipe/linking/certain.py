"""Makes mentions of the dictionary's matches that leave no doubt, such as `Lepus timidus`."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from chempipe.buffers import Array
from chempipe.text.spans import Spans, overlaid, overlapping, span_texts
from chempipe.text.tokens import Tokens

Certain = Callable[[pa.StringArray, Array], Array]  # of matches' texts and grades: which ones
_SCORE = 0.9


def add_certain(
    tokens: Tokens, spans: Spans, type_name: str, labels: Array, certain: Certain
) -> Spans:
    """Add a type's certain matches, unless another span covers them or reaches out of them.

    `labels` is the type's feature: an index into `GRADED_LABELS` for each token.
    """
    tagged = np.flatnonzero(labels)
    opens = np.flatnonzero(labels[tagged] % 2)
    first, stop = tagged[opens], np.roll(tagged[opens - 1], -1) + 1
    head = np.searchsorted(spans.stop, first, "right")  # the first and last spans that overlap
    last = overlapping(spans, first, stop)
    start, end = np.append(spans.first, 0)[head], np.append(spans.stop, 0)[last]
    pieces = (start >= first) & (end <= stop) & ((end - start < stop - first) | (head < last))
    rows = np.flatnonzero((last < 0) | pieces)
    grades = (labels[first[rows]] - 1) // 4
    rows = rows[certain(span_texts(tokens, first[rows], stop[rows]), grades)]
    return overlaid(spans, Spans.of_type(type_name, first[rows], stop[rows], _SCORE))
