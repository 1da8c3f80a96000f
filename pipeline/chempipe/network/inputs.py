"""Tagged text as the integer arrays that the network reads."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, cut, offsets_of, ranges
from chempipe.features.tagger import LABELS, Tagged, sentence_openers
from chempipe.network.config import Scope
from chempipe.network.vocabulary import Vocabulary
from chempipe.text.tokens import Tokens

# A longer document is cut between sentences into windows, which attention does not cross.
WINDOW = 768
# Of a longer word, the character encoder reads this many bytes from the start and from the end.
_HEAD, _TAIL = 20, 12

# How many values each feature has. A tag's last value stands for a label that we do not know.
FEATURES = {kind: len(labels) + 1 for kind, labels in LABELS.items()} | {"space": 2}
_CASINGS = (pc.ascii_is_lower, pc.ascii_is_upper, pc.ascii_is_title, pc.ascii_is_decimal)
CASINGS = 2 ** len(_CASINGS)


@dataclass(frozen=True, kw_only=True)
class Words:
    """All that depends on spelling alone, once for each distinct word."""

    spelling: pa.BinaryArray
    row: Array  # in the vocabulary
    casing: Array

    def take(self, words: Array) -> "Words":
        spelling = self.spelling.take(words)
        return Words(spelling=spelling, row=self.row[words], casing=self.casing[words])


@dataclass(frozen=True, kw_only=True)
class Inputs:
    words: Words
    tags: Array  # [distinct combinations, FEATURES]

    # One item a token.
    word: Array  # index into `words`
    tag: Array  # index into `tags`
    opens: Array  # whether it starts a sentence

    windows: Array  # where each window's tokens start, and the last one's end; none is empty

    def borders(self, scope: Scope) -> Array:
        if scope == "document":
            return self.windows
        return np.append(np.flatnonzero(self.opens), len(self.opens)).astype(np.int32)

    def take(self, windows: Array) -> tuple["Inputs", Array]:
        """These windows, with the same words and tags, and where their tokens came from."""
        lengths = self.windows[windows + 1] - self.windows[windows]
        tokens = ranges(self.windows[windows], lengths)
        word, tag, opens = self.word.take(tokens), self.tag.take(tokens), self.opens.take(tokens)
        return replace(self, word=word, tag=tag, opens=opens, windows=offsets_of(lengths)), tokens

    def compact(self) -> "Inputs":
        """Without the words and tags that no token has."""
        words, word = renumber(self.word, len(self.words.row))
        tags, tag = renumber(self.tag, len(self.tags))
        return replace(self, words=self.words.take(words), word=word, tags=self.tags[tags], tag=tag)


def encode(tagged: Tagged, vocabulary: Vocabulary) -> Inputs:
    tokens = tagged.tokens
    tags, tag = distinct_tags({**tagged.tags, "space": tokens.spaced}, len(tokens))
    casings = [test(tokens.words).to_numpy(zero_copy_only=False) for test in _CASINGS]
    words = Words(
        spelling=pc.binary_replace_slice(tokens.words.cast(pa.binary()), _HEAD, -_TAIL, ""),
        row=vocabulary.rows(tokens.words.to_pylist()),
        casing=np.packbits(casings, axis=0, bitorder="little")[0].astype(np.int32),
    )
    return Inputs(
        words=words,
        tags=tags,
        word=tokens.word,
        tag=tag,
        opens=sentence_openers(tokens),
        windows=_windows(tokens),
    )


def distinct_tags(features: Mapping[str, Array], rows: int) -> tuple[Array, Array]:
    """The distinct combinations [combinations, FEATURES], and which of them each row has.

    A feature that is not given counts as 0 throughout.
    """
    combined = np.zeros(rows, np.int32)
    for kind, values in FEATURES.items():
        combined *= values
        combined += features.get(kind, 0)
    shape = tuple(FEATURES.values())
    combinations, row = renumber(combined, int(np.prod(shape)))
    return np.stack(np.unravel_index(combinations, shape), axis=1), row


def renumber(values: Array, limit: int) -> tuple[Array, Array]:
    """`np.unique` with its inverse, without sorting, for whole numbers below `limit`."""
    numbers = np.zeros(limit, np.int32)
    numbers[values] = 1
    distinct = np.flatnonzero(numbers)
    numbers[distinct] = np.arange(len(distinct))
    return distinct, numbers.take(values)


def _windows(tokens: Tokens) -> Array:
    borders = [tokens.documents]
    for document in np.flatnonzero(np.diff(tokens.documents) > WINDOW):
        first, last = np.searchsorted(tokens.sentences, tokens.documents[document : document + 2])
        sentences = tokens.sentences[first : last + 1]
        borders.append(sentences[cut(sentences, WINDOW)])
    return np.unique(np.concatenate(borders))


def batches(inputs: Inputs, size: int) -> list[Array]:
    """The windows, in groups of about `size` tokens and of similar length."""
    lengths = np.diff(inputs.windows)
    order = np.argsort(lengths, kind="stable")
    return [order[first:stop] for first, stop in pairwise(cut(offsets_of(lengths[order]), size))]
