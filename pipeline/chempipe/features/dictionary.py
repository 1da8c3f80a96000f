"""Longest-match BIO tagging with a dictionary's names."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, kernel, string_buffers
from chempipe.dictionary import lexicon
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import hash_names, hash_prefixes, normalise
from chempipe.dictionary.names import LINKING_ONLY, TYPES, NameTable
from chempipe.dictionary.store import Dictionary
from chempipe.text.tokens import Tokens

LABELS = ("O", *(f"{place}-{type_}" for type_ in TYPES for place in "BI"))
# An entity type's own feature says how well known the concept is, and whether the case matches.
_CLASSES = [f"{fame}{case}" for fame in ("rare", "known", "famous") for case in ("", "-cased")]
GRADED_LABELS = ("O", *(f"{place}-{name}" for name in _CLASSES for place in "BI"))

_WORD_LIKE = r"^[^A-Za-z0-9]*[A-Za-z]{1,4}$"  # in another case, "WAS" and "Set" are plain words
_USABLE = r"[A-Za-z].*[A-Za-z0-9]|[0-9].*[A-Za-z]"
_LONGEST_MATCH = 64  # tokens
_WORD, _JOINER, _OPENER, _CLOSER, _PAUSE, _SYMBOL = range(6)
_KINDS = np.full(256, _SYMBOL, np.uint8)
_KINDS[[code for code in range(128) if chr(code).isalnum()]] = _WORD
_KINDS[list(b"-'")] = _JOINER
_KINDS[list(b"([{")] = _OPENER
_KINDS[list(b")]}")] = _CLOSER
_KINDS[list(b",.:;/")] = _PAUSE

# What a run of tokens may be, by the filter: the start of a name, or a whole one.
_PREFIX, _WHOLE = 1, 2


@dataclass(frozen=True, kw_only=True)
class Graded:
    """Names that tag, each graded by how well known its concept is: from 0 (rare) to 2."""

    names: lexicon.Names
    grades: Array


def graded_by_citations(dictionary: Dictionary, *, table: str, known: int, famous: int) -> Graded:
    """Grade a table's names by whether their concepts have this many citations."""
    concepts = dictionary.table(table)
    names = lexicon.all_names(concepts)
    grades = np.digitize(concepts["citations"].to_numpy(), [known, famous])
    return Graded(names=names, grades=grades[names.concept])


class HashedWords:
    """What matching needs of each distinct word of some tokens, for any number of taggers."""

    def __init__(self, tokens: Tokens) -> None:
        offsets, data = string_buffers(tokens.words)
        initial, single = data[offsets[:-1]], np.diff(offsets) == 1
        kinds = _KINDS[initial]
        plain, scales = hash_names(normalise(tokens.words))
        cased, cased_scales = hash_names(normalise(tokens.words, keep_case=True))
        hashes = np.stack([plain, scales, cased, cased_scales], axis=1)
        possessive, stop = single & (initial == ord("s")), initial == ord(".")
        capital = single & (initial >= ord("A")) & (initial <= ord("Z"))
        self.tokens, self.arrays = tokens, (hashes, kinds, possessive, stop, capital)


class DictionaryTagger:
    """A Bloom filter finds the runs of tokens that may be names, and an exact index decides."""

    def __init__(self, normal: pa.StringArray, classes: Array, rows: Array) -> None:
        """Match these `rows` of names in normal form. Of equal names, the first given wins.

        A match of name i is tagged with the labels `1 + 2 * classes[i]` (B) and the next (I).
        """
        keys = hash_names(normal)[0]
        self._classes, self._index = classes.astype(np.int8), Index(keys, rows)
        self._filter = np.zeros(1 << (len(rows) // 2).bit_length(), np.uint64)
        _enter(self._filter, hash_prefixes(normal.take(np.sort(rows))), _PREFIX)
        _enter(self._filter, keys[rows], _WHOLE)

    @classmethod
    def of_mesh(cls, names: NameTable) -> "DictionaryTagger":
        """Make the tagger of LABELS."""
        rows = names.by_rank[~np.isin(names.numbers("rank")[names.by_rank], LINKING_ONLY)]
        return cls(names.normal, names.numbers("type"), rows)

    @classmethod
    def of_graded(cls, graded: Graded) -> "DictionaryTagger":
        """Make a tagger of GRADED_LABELS. Short words match only as they are written."""
        usable = np.asarray(pc.match_substring_regex(graded.names.text, _USABLE))
        usable &= graded.names.kind != lexicon.LEARNED
        text, grades = graded.names.text.filter(usable), graded.grades[usable]
        cased, plain = normalise(text, keep_case=True), normalise(text)
        loose = np.asarray(pc.not_equal(cased, plain))
        loose &= ~np.asarray(pc.match_substring_regex(text, _WORD_LIKE))
        classes = np.append(2 * grades + 1, 2 * grades[loose])
        normal = pa.concat_arrays([cased, plain.filter(loose)])
        return cls(normal, classes, np.argsort(-classes, kind="stable"))

    def tag(self, words: HashedWords) -> Array:
        """Return each token's label as an int8 index, which is 0 outside all names."""
        tokens = words.tokens
        first, stop, keys = _candidates(
            self._filter, *words.arrays, tokens.word, tokens.spaced, tokens.sentences
        )
        rows = self._index.find(keys)
        hits = np.flatnonzero(rows != MISSING)
        labels = np.zeros(len(tokens), np.int8)
        _label(labels, first[hits], stop[hits], self._classes[rows[hits]])
        return labels


@kernel
def _place(blocks: Array, key: np.uint64, role: int) -> tuple[np.int64, np.uint64]:
    """A key's block in the filter, and its two bits there."""
    one, low = np.uint64(1), np.uint64(63)
    spread = key >> np.uint64(4 + 12 * role)
    bits = one << (spread & low) | one << (spread >> np.uint64(6) & low)
    return np.int64(key >> np.uint64(40)) & (len(blocks) - 1), bits


@kernel
def _enter(blocks: Array, keys: Array, role: int) -> None:
    for key in keys:
        block, bits = _place(blocks, key, role)
        blocks[block] |= bits


@kernel
def _roles(blocks: Array, key: np.uint64) -> int:
    roles = 0
    for role in range(_PREFIX, _WHOLE + 1):
        block, bits = _place(blocks, key, role)
        roles |= role if blocks[block] & bits == bits else 0
    return roles


@kernel
def _candidates(
    blocks: Array,
    words: Array,
    kinds: Array,
    possessive: Array,
    full_stop: Array,
    capital: Array,
    word: Array,
    spaced: Array,
    sentences: Array,
) -> tuple[Array, Array, Array]:
    """The first token, stop and key of what may be names, by first token and then by length."""
    opening = np.zeros(len(words), np.uint8)  # two bits of roles in lower case, two as written
    for w in range(len(words)):
        if kinds[w] == _WORD:
            opening[w] = _roles(blocks, words[w, 0])
            opening[w] |= _roles(blocks, words[w, 2]) << 2 if words[w, 0] != words[w, 2] else 0
    firsts, stops = np.empty(2 * len(word), np.int32), np.empty(2 * len(word), np.int32)
    keys = np.empty(2 * len(word), np.uint64)
    count = 0
    for sentence in range(len(sentences) - 1):
        origin, end = sentences[sentence], sentences[sentence + 1]
        for first in range(origin, end):
            roles = int(opening[word[first]])
            if not roles or (not spaced[first] and kinds[word[first - 1]] == _WORD):
                continue
            plain, cased = words[word[first], 0], words[word[first], 2]
            stop, depth, lowest = first + 1, 0, 0
            while True:
                ends_word = stop == end or spaced[stop] or kinds[word[stop]] != _WORD
                if roles & (_WHOLE | _WHOLE << 2) and ends_word:
                    # Take in the brackets that the name opens or closes at its ends.
                    left = lowest < 0 and first > origin and kinds[word[first - 1]] == _OPENER
                    right = depth > lowest and stop < end and kinds[word[stop]] == _CLOSER
                    for shift in range(0, 4, 2):
                        if roles & _WHOLE << shift and count < len(keys):
                            firsts[count], stops[count] = first - left, stop + right
                            keys[count] = cased if shift else plain
                            count += 1
                if not roles & (_PREFIX | _PREFIX << 2):
                    break
                while stop < end:  # pass over punctuation, unless it parts two phrases
                    kind = kinds[word[stop]]
                    if kind in (_WORD, _SYMBOL):
                        if not possessive[word[stop]] or kinds[word[stop - 1]] != _JOINER:
                            break
                    elif full_stop[word[stop]] and capital[word[first]] and stop == first + 1:
                        pass  # E. coli
                    elif (kind == _OPENER and spaced[stop]) or (
                        kind == _PAUSE and stop + 1 < end and spaced[stop + 1]
                    ):
                        stop = end
                    depth += (kind == _OPENER) - (kind == _CLOSER)
                    lowest = min(lowest, depth)
                    stop += 1
                if stop >= end or stop - first >= _LONGEST_MATCH:
                    break
                w = word[stop]
                plain, cased = plain * words[w, 1] + words[w, 0], cased * words[w, 3] + words[w, 2]
                roles = _roles(blocks, plain)
                roles |= _roles(blocks, cased) << 2 if plain != cased else 0
                stop += 1
    return firsts[:count], stops[:count], keys[:count]


@kernel
def _label(labels: Array, first: Array, stop: Array, types: Array) -> None:
    """Mark the longest match at each place that no earlier one covers."""
    covered = 0
    for match in range(len(first)):
        longest = match + 1 == len(first) or first[match + 1] != first[match]
        if longest and first[match] >= covered:
            covered = stop[match]
            for token in range(first[match], covered):
                labels[token] = 1 + 2 * types[match] + (token > first[match])
