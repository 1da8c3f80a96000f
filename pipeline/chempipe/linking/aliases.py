"""An unknown name may be another name for a known one in its document."""

import numpy as np
import pyarrow as pa

from chempipe.buffers import Array, kernel, string_buffers
from chempipe.text.spans import Spans
from chempipe.text.tokens import Tokens

_REACH = 64  # mentions on either side
_LONGEST_CONTRACTION = 6  # characters
_BRACKETED, _CONTRACTED = 2, 1


def find_aliases(
    tokens: Tokens, spans: Spans, texts: pa.StringArray, text: Array, linked: Array
) -> Array:
    """For each span, the span whose concept it should have: mostly itself.

    `texts[text]` spells the spans. An alias stands in brackets beside the other name somewhere, as
    in `amrubicin (SM-5887)`, or is that name with letters left out, as `CsA` and `apomophine` are.
    """
    offsets, data = string_buffers(tokens.words)
    gap = data[offsets[tokens.word[np.minimum(spans.stop, len(tokens) - 1)]]]
    # Whether a span is followed by a bracket that holds just the next one.
    paired = np.zeros(len(spans), np.bool_)
    paired[:-1] = (gap[:-1] == 40) & (spans.stop[:-1] + 1 == spans.first[1:]) & (gap[1:] == 41)
    borders = np.searchsorted(spans.first, tokens.documents)
    return _aliases(*string_buffers(texts), text, spans.type, linked, paired, borders)


@kernel
def _contracts(offsets: Array, data: Array, short: int, long: int) -> bool:
    at, stop = offsets[short], offsets[short + 1]
    size, saved = stop - at, offsets[long + 1] - offsets[long] - (stop - at)
    if size < 2 or data[at] | 32 != data[offsets[long]] | 32:
        return False
    if saved < 4 if size <= _LONGEST_CONTRACTION else saved != 1:
        return False
    for place in range(offsets[long], offsets[long + 1]):
        if at < stop and data[at] | 32 == data[place] | 32:
            at += 1
    return bool(at == stop)


@kernel
def _aliases(
    offsets: Array,
    data: Array,
    text: Array,
    types: Array,
    linked: Array,
    paired: Array,
    borders: Array,
) -> Array:
    source = np.arange(len(text))
    for document in range(len(borders) - 1):
        origin, end = borders[document], borders[document + 1]
        for span in range(origin, end):
            if linked[span]:
                continue
            best = 0
            for other in range(max(origin, span - _REACH), min(end, span + _REACH)):
                if not linked[other] or types[other] != types[span]:
                    continue
                after = other + 1 < end and paired[other] and text[other + 1] == text[span]
                before = other > origin and paired[other - 1] and text[other - 1] == text[span]
                if (after or before) and best < _BRACKETED:
                    best, source[span] = _BRACKETED, other
                elif not best and _contracts(offsets, data, text[span], text[other]):
                    best, source[span] = _CONTRACTED, other
    return source
