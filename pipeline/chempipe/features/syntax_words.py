"""What the POS tagger and the chunker know of a word from its spelling, worked out once a word."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from chempipe.buffers import Array, kernel, string_buffers

# The columns of `describe`: hashes of the spelling and its parts, then the lexicon's entries.
EXACT, LOWER, SHAPE, USUAL, ONLY, PREFIX, SUFFIX = 0, 1, 2, 3, 4, 5, 9
_PREFIXES, _SUFFIXES, _COLUMNS = 4, 5, 16  # a row fills one cache line
_MIXER = 0x2545F4914F6CDD1D


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    """The POS tags that words took in training. The last entry stands for all other words."""

    word: Array  # uint32, the LOWER hashes in rising order
    usual: Array  # uint32, a code for the word's usual tags; 0 if unknown
    only: Array  # uint8, one more than the tag of a frequent word that takes no other; else 0


def describe(words: pa.StringArray, lexicon: Lexicon | None = None) -> Array:
    """One row of uint32 a word, and a last row of zeros for what lies beyond the sentence."""
    traits = _spell(*string_buffers(words))
    if lexicon is not None:
        lower = traits[:-1, LOWER]
        entry = np.searchsorted(lexicon.word[:-1], lower)
        entry[lexicon.word[entry] != lower] = -1
        traits[:-1, USUAL], traits[:-1, ONLY] = lexicon.usual[entry], lexicon.only[entry]
    return traits


@kernel
def _spell(offsets: Array, data: Array) -> Array:
    traits = np.zeros((len(offsets), _COLUMNS), np.uint32)
    for word in range(len(offsets) - 1):
        first, stop = offsets[word], offsets[word + 1]
        exact = lower = shape = previous = 0
        for i in range(stop - first):
            byte = int(data[first + i])
            kind = 65 if 65 <= byte <= 90 else 97 if 97 <= byte <= 122 else byte
            kind = 48 if 48 <= byte <= 57 else kind
            exact = (exact + byte) * _MIXER
            lower = (lower + (48 if kind == 48 else byte | 32 if kind == 65 else byte)) * _MIXER
            if kind != previous or i == 1:
                shape = (shape + kind) * _MIXER
            if i < _PREFIXES:
                traits[word, PREFIX + i] = lower >> 32
            previous = kind
        traits[word, EXACT], traits[word, LOWER] = exact >> 32, lower >> 32
        traits[word, SHAPE] = shape >> 32
        suffix = 0
        for i in range(min(_SUFFIXES, stop - first)):
            suffix = (suffix + data[stop - 1 - i]) * _MIXER
            traits[word, SUFFIX + i] = suffix >> 32
    return traits
