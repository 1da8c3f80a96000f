"""An unknown name may be another name for a known one in its document."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, kernel, string_buffers
from chempipe.text.spans import Spans
from chempipe.text.tokens import Tokens

_REACH = 64  # mentions on either side
_LONGEST_CONTRACTION = 6  # characters
_LONGEST_SKIPPED = 4  # letters of a word, such as `with`, that an abbreviation may leave out
_OPENER, _CLOSER, _SPACE = b"() "
_LOWER_CASE = 32
# Only a development code or a systematic name is sure to restate its neighbour. A plain word in
# brackets may as well be the supplier, and one before them the drug's class.
_RESTATES = r"^[A-Z]{2,5}[- ]?\d[\d,-]{2,}[A-Za-z]?$|^[^ ]*\d[^ ]*-[^ ]*(yl|oxy|ino|oro)[^ ]{6,}"
_ABBREVIATED = r"^[A-Za-z]*[A-Z][A-Za-z]*$"


def find_aliases(
    tokens: Tokens, spans: Spans, texts: pa.StringArray, text: Array, linked: Array, defined: Array
) -> Array:
    """For each span, the span whose concept it should have: mostly itself.

    `texts[text]` spells the spans, and `defined` marks the short forms that have a long form. An
    alias stands in brackets beside the other name somewhere, as in `amrubicin (SM-5887)`, or is
    that name with letters left out, as `CsA` and `apomophine` are.
    """
    offsets, data = string_buffers(tokens.words)
    gap = data[offsets[tokens.word[np.minimum(spans.stop, len(tokens) - 1)]]]
    # Whether a span is followed by a bracket that holds just the next one.
    paired = np.zeros(len(spans), np.bool_)
    paired[:-1] = (gap[:-1] == _OPENER) & (spans.stop[:-1] + 1 == spans.first[1:])
    paired[:-1] &= gap[1:] == _CLOSER
    restates, abbreviated = (
        np.asarray(pc.match_substring_regex(texts, pattern))[text]
        for pattern in (_RESTATES, _ABBREVIATED)
    )
    borders = np.searchsorted(spans.first, tokens.documents)
    offsets, data = string_buffers(texts)
    return _aliases(offsets, data, text, linked, paired, restates, abbreviated & ~defined, borders)


@kernel
def _contracts(offsets: Array, data: Array, short: int, long: int, abbreviated: bool) -> bool:
    """Whether a text is another with letters left out: many of an abbreviation, or else one."""
    at, stop = offsets[short], offsets[short + 1]
    size, saved = stop - at, offsets[long + 1] - offsets[long] - (stop - at)
    if size < 2 or data[at] | _LOWER_CASE != data[offsets[long]] | _LOWER_CASE:
        return False
    if (saved < 4 or not abbreviated) if size <= _LONGEST_CONTRACTION else saved != 1:
        return False
    for place in range(offsets[long], offsets[long + 1]):
        if at < stop and data[at] | _LOWER_CASE == data[place] | _LOWER_CASE:
            at += 1
        elif saved == 1 and data[place] < ord("a"):  # a digit or a prime is no slip of the pen
            return False
    return bool(at == stop and (saved == 1 or _has_initials(offsets, data, short, long)))


@kernel
def _has_initials(offsets: Array, data: Array, short: int, long: int) -> bool:
    """Whether a text has the initials of another's long words, and of one word over two letters."""
    at, stop, start, words = offsets[short], offsets[short + 1], offsets[long], 0
    for place in range(start, offsets[long + 1] + 1):
        if place < offsets[long + 1] and data[place] != _SPACE:
            continue
        if place - start > _LONGEST_SKIPPED:
            while at < stop and data[at] | _LOWER_CASE != data[start] | _LOWER_CASE:
                at += 1
            if at == stop:
                return False
            at += 1
        start, words = place + 1, words + 1
    return bool(words > 1 or stop - offsets[short] > 2)


@kernel
def _aliases(
    offsets: Array,
    data: Array,
    text: Array,
    linked: Array,
    paired: Array,
    restates: Array,
    abbreviated: Array,
    borders: Array,
) -> Array:
    source = np.arange(len(text))
    for document in range(len(borders) - 1):
        origin, end = borders[document], borders[document + 1]
        for span in range(origin, end):
            if linked[span]:
                continue
            bracketed, contracted, rivals = -1, -1, False
            for other in range(max(origin, span - _REACH), min(end, span + _REACH)):
                if not linked[other]:
                    continue
                after = other + 1 < end and paired[other] and text[other + 1] == text[span]
                before = other > origin and paired[other - 1] and text[other - 1] == text[span]
                short = _contracts(offsets, data, text[span], text[other], abbreviated[span])
                if (after or before) and (restates[span] or short) and bracketed < 0:
                    bracketed = other
                elif short and contracted < 0:
                    contracted = other
                elif short:  # which of two names is meant, if they differ in more than a capital?
                    first, second = offsets[text[contracted]], offsets[text[other]]
                    for at in range(1, min(offsets[text[other] + 1] - second, 5)):
                        rivals |= data[first + at] | _LOWER_CASE != data[second + at] | _LOWER_CASE
            if bracketed >= 0 or (contracted >= 0 and not rivals):
                source[span] = bracketed if bracketed >= 0 else contracted
    return source
