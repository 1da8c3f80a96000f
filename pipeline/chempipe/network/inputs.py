"""Tagged text as the integer arrays that the network reads."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, cut, offsets_of, ranges
from chempipe.features.tagger import LABELS, Tagged, sentence_openers
from chempipe.network.config import Labels, Scope
from chempipe.network.vocabulary import Vocabulary
from chempipe.text.tokens import Tokens

# A longer document is cut between sentences into windows, which attention does not cross.
WINDOW = 768
# Of a longer word, the character encoder reads this many bytes from the start and from the end.
_HEAD, _TAIL = 20, 12

# The labels that a new model's features have. A tagger's last stands for any that it does not know.
UNKNOWN = "?"
FEATURES = {kind: (*labels, UNKNOWN) for kind, labels in LABELS.items()}
FEATURES["space"] = ("joined", "spaced")
_MOST_COMBINATIONS = 1 << 16  # that are told apart in one pass over the tokens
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
    tags: dict[str, Array]  # each feature's label, one item a distinct combination of them

    # One item a token.
    word: Array  # index into `words`
    tag: Array  # index into the arrays of `tags`
    opens: Array  # whether it starts a sentence

    combinations: int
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
        tags, tag = renumber(self.tag, self.combinations)
        kept = {kind: labels[tags] for kind, labels in self.tags.items()}
        inputs = replace(self, words=self.words.take(words), word=word)
        return replace(inputs, tags=kept, tag=tag, combinations=len(tags))


def encode(tagged: Tagged, vocabulary: Vocabulary, labels: Labels) -> Inputs:
    """Number words by a model's `vocabulary`, and features by its `labels`."""
    tokens = tagged.tokens
    found = {**tagged.tags, "space": tokens.spaced.view(np.int8)}
    example, tag = distinct_tags({kind: found[kind] for kind in labels}, len(tokens))
    tags = {kind: _renamed(kind, known)[found[kind][example]] for kind, known in labels.items()}
    casings = [test(tokens.words).to_numpy(zero_copy_only=False) for test in _CASINGS]
    words = Words(
        spelling=pc.binary_replace_slice(tokens.words.cast(pa.binary()), _HEAD, -_TAIL, ""),
        row=vocabulary.rows(tokens.words.to_pylist()),
        casing=np.packbits(casings, axis=0, bitorder="little")[0].astype(np.int32),
    )
    return Inputs(
        words=words,
        tags=tags,
        combinations=len(example),
        word=tokens.word,
        tag=tag,
        opens=sentence_openers(tokens),
        windows=_windows(tokens),
    )


@cache
def _renamed(kind: str, known: tuple[str, ...]) -> Array:
    """Map today's labels to a model's. One that it was not trained with reads as O, or unknown."""
    other = known.index("O") if "O" in known else len(known) - 1
    return np.array([known.index(x) if x in known else other for x in FEATURES[kind]], np.int32)


def distinct_tags(features: Mapping[str, Array], rows: int) -> tuple[Array, Array]:
    """Number the distinct combinations of some features' labels.

    Return a row that has each combination, and which combination each row has.
    """
    combined, limit = np.zeros(rows, np.int32), 1
    for labels in features.values():
        values = int(labels.max(initial=0)) + 1
        if limit * values > _MOST_COMBINATIONS:
            distinct, combined = renumber(combined, limit)
            limit = len(distinct)
        combined *= values
        combined += labels
        limit *= values
    distinct, combined = renumber(combined, limit)
    example = np.empty(len(distinct), np.int32)
    example[combined] = np.arange(rows, dtype=np.int32)
    return example, combined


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
