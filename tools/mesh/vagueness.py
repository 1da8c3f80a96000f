"""The test of whether a name says less than the concept that a source gives it."""

from itertools import pairwise

import pyarrow as pa

from chempipe.dictionary.keys import folded, normalise
from chempipe.linking.disease_words import Stemmer, split_words

Bag = frozenset[int]
_STEMMER = Stemmer()
_IDLE = frozenset([0, *_STEMMER.listed("and disease mellitus s syndrome").tolist()])


def bags(names: list[str]) -> dict[str, Bag]:
    """The stems of each disease name, less those of words that narrow nothing."""
    offsets, word, words = split_words(normalise(folded(pa.array(names, pa.string()))))
    stems = _STEMMER.stems(words)[word].tolist()
    runs = pairwise(offsets.tolist())
    return {n: frozenset(stems[a:b]) - _IDLE for n, (a, b) in zip(names, runs, strict=True)}


def is_vaguer(name: Bag, own_names: list[Bag]) -> bool:
    """Whether a name is one of a concept's own with words left out, and holds none of them whole.

    `Osteonecrosis of the jaw` is so for `bisphosphonate-associated osteonecrosis of the jaw`.
    """
    return any(name < own for own in own_names) and not any(own <= name for own in own_names)
