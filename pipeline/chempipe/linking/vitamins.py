"""Finds abbreviated vitamins, such as `vit. B12`, which the network tends to cut at the stop."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.text.spans import Spans, overlaid, overlapping
from chempipe.text.tokens import Tokens

_OPENERS = pa.array(["vit", "Vit"])
_SCORE = 0.9


def mark_vitamins(tokens: Tokens, spans: Spans) -> tuple[Tokens, Spans]:
    """Make each a chemical, unless a span reaches out of it, as `vit D deficiency` does."""

    def has(places: Array, pattern: str) -> Array:
        words = tokens.words.take(tokens.word.take(places, mode="clip"))
        return np.asarray(np.asarray(pc.match_substring_regex(words, pattern)) & (places < limit))

    first = np.flatnonzero(np.asarray(pc.is_in(tokens.words, _OPENERS))[tokens.word])
    limit = tokens.passages[np.searchsorted(tokens.passages, first, "right")]
    letter = first + 1 + has(first + 1, r"^[.-]$")
    numbered = has(letter + 1, r"^\d\d?$") & ~tokens.spaced.take(letter + 1, mode="clip")
    stop = letter + 1 + numbered
    start = np.append(spans.first, len(tokens))[np.searchsorted(spans.stop, first, "right")]
    end = np.append(spans.stop, 0)[overlapping(spans, first, stop)]
    rows = has(letter, r"^[A-EK]\d{0,2}$") & (start >= first) & (end <= stop)
    return tokens, overlaid(spans, Spans.of_type("Chemical", first[rows], stop[rows], _SCORE))
