"""Cheap corrections to the network's spans."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, offsets_of, ranges, string_buffers
from chempipe.text.spans import Spans, span_texts
from chempipe.text.tokens import Tokens

# A mention raises the expected F1 only if its probability is above half of that F1.
_LEAST_SCORE = 0.4
_SURE_TYPE = 0.8

_ENDS = pa.array(["n", "c", "nh", "cooh", "amino", "carboxy", "carboxyl"])
_TERMINI = pa.array(["terminal", "terminally", "terminus", "termini"])

_DEPTHS = np.zeros(256, np.int8)
_DEPTHS[list(b"([{")], _DEPTHS[list(b")]}")] = 1, -1


def _names(tokens: Tokens, spans: Spans) -> Array:
    """Number the spans so that those with the same text in the same document are equal."""
    texts = pc.ascii_lower(span_texts(tokens, spans.first, spans.stop)).dictionary_encode()
    document = np.searchsorted(tokens.documents, spans.first, "right")
    names: Array = document * len(spans) + texts.indices.to_numpy()
    return names


def agree_on_types(tokens: Tokens, spans: Spans) -> Spans:
    """Give a doubtful span the type that its name has most surely in its document."""
    distinct, name = np.unique(_names(tokens, spans), return_inverse=True)
    votes = np.zeros((len(distinct), len(spans.types)), np.float32)
    np.add.at(votes, (name, spans.type), spans.score)
    agreed = votes.argmax(1).astype(np.int32)[name]
    return replace(spans, type=np.where(spans.score < _SURE_TYPE, agreed, spans.type))


def drop_unlikely(tokens: Tokens, spans: Spans) -> Spans:
    """Drop names that score low wherever their document has them."""
    names = _names(tokens, spans)
    kept = spans.score >= _LEAST_SCORE
    kept[~kept] = np.isin(names[~kept], names[kept])
    return spans.take(kept)


def drop_termini(tokens: Tokens, spans: Spans) -> Spans:
    """In "N-terminal" and "N- and C-termini", a protein's ends are not nitrogen and carbon."""

    def has(places: Array, words: pa.StringArray) -> Array:
        spelt = pc.ascii_lower(tokens.words.take(tokens.word.take(places, mode="clip")))
        found: Array = pc.is_in(spelt, words).to_numpy(zero_copy_only=False)
        return found

    rows = np.flatnonzero(has(spans.first, _ENDS) & (spans.stop - spans.first <= 2))
    stop = spans.stop[rows]
    limit = tokens.sentences[np.searchsorted(tokens.sentences, stop)]
    spaced, joined, later = (has(stop + gap, _TERMINI) & (stop + gap < limit) for gap in (0, 1, 4))
    paired = later & has(stop + 2, _ENDS)  # the N of "N- and C-termini"
    return spans.take(np.delete(np.arange(len(spans)), rows[spaced | joined | paired]))


def balance_brackets(tokens: Tokens, spans: Spans) -> Spans:
    """Mend each span that has an unmatched bracket, or else drop it.

    It lets go of a lone bracket at its end, or takes in the free one beside it.
    """
    offsets, data = string_buffers(tokens.words)
    depths = _DEPTHS[data[offsets[:-1]]]
    sizes = spans.stop - spans.first
    borders, inside = offsets_of(sizes), ranges(spans.first, sizes)
    surplus = np.diff(offsets_of(depths[tokens.word[inside]])[borders])
    trailing = (surplus < 0) & (depths[tokens.word[spans.stop - 1]] < 0) & (sizes > 1)
    trailing &= np.diff(offsets_of(depths[tokens.word[inside]] > 0)[borders]) == 0
    spans, surplus = replace(spans, stop=spans.stop - trailing), surplus + trailing
    rows = np.flatnonzero(surplus)
    right = surplus[rows] > 0
    beside = np.where(right, spans.stop[rows], spans.first[rows] - 1)
    mended = depths[tokens.word.take(beside, mode="clip")] == -surplus[rows]
    # The bracket must be in the same passage, and in no other span.
    taken = np.where(right, np.append(spans.first, -1)[rows + 1], spans.stop[rows - 1] - 1)
    mended &= ~np.isin(beside + ~right, tokens.passages) & (beside != taken)
    first, stop, kept = spans.first.copy(), spans.stop.copy(), surplus == 0
    first[rows[~right]] -= 1
    stop[rows[right]] += 1
    kept[rows[mended]] = True
    return replace(spans, first=first, stop=stop).take(kept)
