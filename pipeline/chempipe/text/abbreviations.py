"""Abbreviations that a document defines, after Schwartz and Hearst (2003), and their uses."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from chempipe.buffers import Array, kernel, string_buffers
from chempipe.text.tokens import Tokens

_LONGEST_SHORT_FORM = 12  # characters
_LONGEST_LONG_FORM = 48  # tokens


@dataclass(frozen=True, kw_only=True)
class Abbreviations:
    """Runs of tokens, as int32 arrays in text order."""

    # One item a definition.
    long_first: Array
    long_stop: Array

    # One item a use of a short form, the one in its definition included.
    first: Array
    stop: Array
    definition: Array


def find_abbreviations(tokens: Tokens) -> Abbreviations:
    """Find each `long form (SF)` and `SF (long form)`. A later definition holds from there on."""
    offsets, data = string_buffers(tokens.words)
    initial = data[offsets[:-1]]
    found = _definitions(offsets, data, initial, tokens.word, tokens.spaced, tokens.sentences)
    last, before = data[offsets[1:] - 1], data[offsets[1:] - 2]
    plurals = np.flatnonzero((last == 115) & (before >= 65) & (before <= 90)).astype(np.int32)
    stems = pc.utf8_slice_codeunits(tokens.words.take(plurals), 0, -1)
    plural = pc.index_in(tokens.words, stems).fill_null(-1).to_numpy()
    singulars = np.flatnonzero(plural >= 0)
    lemma = np.arange(len(initial), dtype=np.int32)  # NSAID and NSAIDs are one word
    lemma[plurals[plural[singulars]]] = singulars
    uses = _uses(found, lemma, initial, tokens.word, tokens.spaced, tokens.documents)
    long_first, long_stop = found[:, 2].copy(), found[:, 3].copy()
    first, stop, definition = uses.T.copy()
    return Abbreviations(
        long_first=long_first, long_stop=long_stop, first=first, stop=stop, definition=definition
    )


@kernel
def _is_word(byte: int) -> bool:
    return 97 <= byte | 32 <= 122 or 48 <= byte <= 57


@kernel
def _spell_short_form(
    offsets: Array, data: Array, word: Array, spaced: Array, first: int, stop: int, letters: Array
) -> int:
    """Put these tokens' letters in `letters`. Return how many, or 0 if this is no short form."""
    count = size = capitals = spaces = 0
    for token in range(first, stop):
        spaces += spaced[token] and token > first
        for at in range(offsets[word[token]], offsets[word[token] + 1]):
            size += 1
            if size > _LONGEST_SHORT_FORM or 60 <= data[at] <= 62:  # < = >
                return 0
            capitals += 65 <= data[at] <= 90
            if 97 <= data[at] | 32 <= 122:
                letters[count] = data[at] | 32
                count += 1
    if count > 2 and data[offsets[word[stop - 1] + 1] - 1] == 115:  # a plural
        count -= 1
    isotope = count == 1 and data[offsets[word[first]]] <= 57  # [3H]thymidine
    return count if capitals and spaces < 2 and not isotope else 0


@kernel
def _match(
    offsets: Array, data: Array, word: Array, first: int, stop: int, letters: Array, count: int
) -> int:
    """The last token from which the letters follow in order, the first opening it; or -1."""
    for token in range(stop - 1, first - 1, -1):
        origin = offsets[word[token]]
        for at in range(offsets[word[token] + 1] - 1, origin - 1, -1):
            if data[at] | 32 == letters[count - 1] and (count > 1 or at == origin):
                count -= 1
                if not count:
                    return token
    return -1


@kernel
def _definitions(
    offsets: Array, data: Array, initial: Array, word: Array, spaced: Array, sentences: Array
) -> Array:
    """A row for each definition: the short form's first and stop, then the long form's."""
    found = np.empty((len(word) // 3 + 1, 4), np.int32)
    letters = np.empty(_LONGEST_SHORT_FORM, np.uint8)
    count = 0
    for sentence in range(len(sentences) - 1):
        origin, end = np.int64(sentences[sentence]), np.int64(sentences[sentence + 1])
        for opener in range(origin + 1, end - 2):
            if initial[word[opener]] != 40 and initial[word[opener]] != 91:  # ( [
                continue
            first, stop, depth = opener + 1, opener + 1, 0
            while stop < end and stop - first < _LONGEST_LONG_FORM:
                mark = initial[word[stop]]
                depth += (mark in (40, 91)) - (mark in (41, 93))
                pause = mark in (44, 59) and stop + 1 < end and spaced[stop + 1]
                if depth < 0 or (pause and not depth):
                    break
                stop += 1
            if stop in (first, end) or (
                not spaced[opener]
                and stop + 1 < end
                and _is_word(initial[word[stop + 1]])
                and not spaced[stop + 1]
            ):
                continue
            size = _spell_short_form(offsets, data, word, spaced, first, stop, letters)
            # The long form has few more words than the short form has letters, and ends no clause.
            start, words, depth = opener, 0, 0
            while start > origin and opener - start < _LONGEST_LONG_FORM:
                mark = initial[word[start - 1]]
                depth += (mark in (41, 93)) - (mark in (40, 91))
                ended = mark in (41, 58, 59, 93) and spaced[start] and start < opener
                if depth < 0 or ended or words >= max(min(size + 5, 2 * size), 1):
                    break
                start -= 1
                words += spaced[start]
            long = _match(offsets, data, word, start, opener, letters, size) if size else -1
            if long >= 0:
                while long > start and not spaced[long] and initial[word[long - 1]] != 47:  # /
                    long -= 1
                if _size(offsets, word, long, opener) > _size(offsets, word, first, stop):
                    found[count, 0], found[count, 1] = first, stop
                    found[count, 2], found[count, 3] = long, opener
                    count += 1
                    continue
            start = opener - 1
            while start > origin and not spaced[start] and opener - start < _LONGEST_SHORT_FORM:
                start -= 1
            last = offsets[word[opener - 1]]
            if spaced[opener] and data[last] <= 90 and not size:
                size = _spell_short_form(offsets, data, word, spaced, start, opener, letters)
                capitals = size > 1 and data[offsets[word[opener - 1] + 1] - 1] <= 90
                if capitals and _match(offsets, data, word, first, stop, letters, size) == first:
                    found[count, 0], found[count, 1] = start, opener
                    found[count, 2], found[count, 3] = first, stop
                    count += 1
    return found[:count]


@kernel
def _size(offsets: Array, word: Array, first: int, stop: int) -> int:
    size = 0
    for token in range(first, stop):
        size += offsets[word[token] + 1] - offsets[word[token]]
    return size


@kernel
def _uses(
    found: Array, lemma: Array, initial: Array, word: Array, spaced: Array, documents: Array
) -> Array:
    """A row for each use: its first token, its stop and its definition."""
    uses = np.empty((len(word), 3), np.int32)
    latest = np.full(len(lemma), -1, np.int32)  # the last definition whose short form starts so
    earlier = np.empty(len(found), np.int32)  # the one before that
    count = defined = 0
    for document in range(len(documents) - 1):
        origin, end, opened = documents[document], documents[document + 1], defined
        while defined < len(found) and found[defined, 0] < end:
            defined += 1
        if defined == opened:
            continue
        # The first definition also serves the text before it, such as the title.
        for entry in range(defined - 1, opened - 1, -1):
            head = lemma[word[found[entry, 0]]]
            earlier[entry], latest[head] = latest[head], entry
        token = origin
        while token < end:
            entry, best, size = latest[lemma[word[token]]], -1, 0
            if entry >= opened and (spaced[token] or not _is_word(initial[word[token - 1]])):
                for _ in range(64):
                    first, length = found[entry, 0], found[entry, 1] - found[entry, 0]
                    stop = token + length
                    same = stop <= end and (length > size or (length == size and first <= token))
                    for i in range(1, length):
                        same = same and lemma[word[token + i]] == lemma[word[first + i]]
                    if same and (stop == end or spaced[stop] or not _is_word(initial[word[stop]])):
                        best, size = entry, length
                    entry = earlier[entry]
                    if entry < opened:
                        break
            if best >= 0:
                uses[count, 0], uses[count, 1], uses[count, 2] = token, token + size, best
                count += 1
            token += max(size, 1)
    return uses[:count]
