"""A tokeniser for chemistry, over Arrow's UTF-8 buffers.

A token is a run of letters, a run of digits or any other single character. A capital after a small
letter starts a new one, and a Greek letter stands alone: `NaCl`, `Ca2+` and `TNFα` all come apart.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import (
    Array,
    kernel,
    list_offsets,
    offsets_of,
    ranges,
    string_array,
    string_buffers,
)
from chempipe.text.folding import fold, is_greek, is_invisible
from chempipe.text.sentences import split_sentences

_UNSEEN, _SPACE, _LOWER, _UPPER, _DIGIT, _SYMBOL, _INVISIBLE = range(7)


@dataclass(frozen=True, kw_only=True)
class Tokens:
    """The tokens of some documents, end to end. Every array is int32 unless it says otherwise."""

    text: pa.StringArray  # one item a passage
    words: pa.StringArray  # the distinct folded spellings

    # One item a token.
    word: Array  # index into `words`
    start: Array  # in code points, within the token's passage
    end: Array
    start_byte: Array  # within `string_buffers(text)[1]`
    end_byte: Array
    spaced: Array  # bool: white space or the passage's start comes before

    # Where each one's tokens start, and where the last one's end. No sentence is empty.
    sentences: Array
    passages: Array
    documents: Array

    document_passages: Array  # likewise, where each document's passages start in `text`

    def __len__(self) -> int:
        return len(self.word)

    def passage_numbers(self) -> Array:
        """Each token's index into `text`."""
        return np.repeat(np.arange(len(self.text)), np.diff(self.passages))


def passage_offsets(documents: pa.ListArray, tokens: Tokens) -> Array:
    """For each token, what to add to its `start` and `end` for offsets in its document."""
    offsets: Array = pc.struct_field(documents.flatten(), "offset").to_numpy()
    return np.repeat(offsets, np.diff(tokens.passages))


def tokenise(documents: pa.ListArray) -> Tokens:
    """Tokenise documents, each a list of passages (`schema.PASSAGE`)."""
    return tokenise_texts(pc.struct_field(documents.flatten(), "text"), list_offsets(documents))


def tokenise_texts(text: pa.StringArray, document_passages: Array | None = None) -> Tokens:
    """Tokenise strings. Each is a document of its own, unless `document_passages` groups them."""
    if document_passages is None:
        document_passages = np.arange(len(text) + 1, dtype=np.int32)
    offsets, data = string_buffers(text)
    for code in _unseen_characters(data, offsets[0], offsets[-1], _KINDS).tolist():
        _KINDS[code] = _kind(chr(code))
    start, end, start_byte, end_byte, spaced, passages = _split(offsets, data, _KINDS)
    word, spelling_offsets, spellings = _intern(data, start_byte, end_byte)
    word, words = _fold_words(word, string_array(spelling_offsets, spellings))
    return Tokens(
        text=text,
        words=words,
        word=word,
        start=start,
        end=end,
        start_byte=start_byte,
        end_byte=end_byte,
        spaced=spaced,
        sentences=split_sentences(word, words, spaced, passages),
        passages=passages,
        documents=passages[document_passages],
        document_passages=document_passages,
    )


def given_tokens(documents: Sequence[Sequence[Sequence[str]]]) -> Tokens:
    """Keep a corpus's own sentences and tokens. A document's text is its tokens, spaced."""
    sentences = [sentence for document in documents for sentence in document]
    spellings = pa.array([token for sentence in sentences for token in sentence], pa.string())
    counts = np.array([sum(map(len, document)) for document in documents], np.int32)
    borders = offsets_of(counts)
    text = pc.binary_join(pa.ListArray.from_arrays(borders, spellings), " ")

    def places(lengths: Array, origins: Array | int) -> tuple[Array, Array]:
        running = offsets_of(lengths + 1)
        start = running[:-1] + np.repeat(origins - running[borders[:-1]], counts)
        return start, start + lengths

    start, end = places(pc.utf8_length(spellings).to_numpy(), 0)
    origins = string_buffers(text)[0][:-1]
    start_byte, end_byte = places(pc.binary_length(spellings).to_numpy(), origins)
    encoded = spellings.dictionary_encode()
    word, words = _fold_words(encoded.indices.to_numpy().copy(), encoded.dictionary)
    return Tokens(
        text=text,
        words=words,
        word=word,
        start=start,
        end=end,
        start_byte=start_byte,
        end_byte=end_byte,
        spaced=np.ones(len(word), np.bool_),
        sentences=offsets_of(np.array([len(s) for s in sentences if s], np.int32)),
        passages=borders,
        documents=borders,
        document_passages=np.arange(len(documents) + 1, dtype=np.int32),
    )


def split_tokens(tokens: Tokens, cuts: Array) -> tuple[Tokens, Array]:
    """Cut ASCII tokens in two at these bytes, which are in order.

    Also return the new number of each old token, and of their end.
    """
    cut = np.searchsorted(tokens.start_byte, cuts, "right") - 1
    inner = (tokens.start_byte[cut] < cuts) & (cuts < tokens.end_byte[cut])
    cut, cuts = cut[inner], cuts[inner]
    if not len(cut):
        return tokens, np.arange(len(tokens) + 1, dtype=np.int32)
    moved = offsets_of(1 + np.bincount(cut, minlength=len(tokens)))
    middle = tokens.start[cut] + cuts - tokens.start_byte[cut]
    first = np.append(tokens.start_byte[cut], cuts)
    sizes = np.append(cuts, tokens.end_byte[cut]) - first
    halves = string_array(offsets_of(sizes), string_buffers(tokens.text)[1][ranges(first, sizes)])
    words = pa.concat_arrays([tokens.words, halves]).dictionary_encode()  # the old ones stay first
    word = np.insert(tokens.word, cut, 0)
    word[np.append(moved[cut], moved[cut] + 1)] = words.indices.to_numpy()[len(tokens.words) :]
    split = replace(
        tokens,
        words=words.dictionary,
        word=word,
        start=np.insert(tokens.start, cut + 1, middle),
        end=np.insert(tokens.end, cut, middle),
        start_byte=np.insert(tokens.start_byte, cut + 1, cuts),
        end_byte=np.insert(tokens.end_byte, cut, cuts),
        spaced=np.insert(tokens.spaced, cut + 1, False),
        sentences=moved[tokens.sentences],
        passages=moved[tokens.passages],
        documents=moved[tokens.documents],
    )
    return split, moved


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if is_invisible(character):
        return _INVISIBLE
    if category[0] == "Z" or category in ("Cc", "Cf"):
        return _SPACE
    if fold(character).isdecimal():
        return _DIGIT
    if category[0] != "L" or is_greek(character) or not fold(character).isalpha():
        return _SYMBOL
    return _UPPER if character.isupper() else _LOWER


# Each character's kind, filled in when it is first seen.
_KINDS = np.zeros(0x110000, np.uint8)
_KINDS[:128] = [_kind(chr(code)) for code in range(128)]


def _fold_words(word: Array, spellings: pa.StringArray) -> tuple[Array, pa.StringArray]:
    foreign = pc.invert(pc.string_is_ascii(spellings))
    if not foreign.true_count:
        return word, spellings
    folded = pa.array([fold(spelling) for spelling in spellings.filter(foreign).to_pylist()])
    merged = pc.replace_with_mask(spellings, foreign, folded).dictionary_encode()
    return merged.indices.to_numpy().take(word), merged.dictionary


@kernel
def _decode(data: Array, at: int) -> tuple[int, int]:
    """The character of two bytes or more that starts here, and its size."""
    size = 2 if data[at] < 0xE0 else 3 if data[at] < 0xF0 else 4
    code = int(data[at]) & (0xFF >> (size + 1))
    for i in range(1, size):
        code = code << 6 | int(data[at + i]) & 0x3F
    return code, size


@kernel
def _unseen_characters(data: Array, first: int, stop: int, kinds: Array) -> Array:
    found = np.empty((stop - first) // 2, np.int32)
    count = 0
    listed = np.zeros(len(kinds) // 8, np.uint8)
    for at in range(first, stop):
        if data[at] >= 0xC0:
            code, _ = _decode(data, at)
            if kinds[code] == _UNSEEN and not listed[code >> 3] >> (code & 7) & 1:
                listed[code >> 3] |= 1 << (code & 7)
                found[count] = code
                count += 1
    return found[:count]


@kernel
def _split(
    offsets: Array, data: Array, kinds: Array
) -> tuple[Array, Array, Array, Array, Array, Array]:
    most = offsets[-1] - offsets[0]
    start, end = np.empty(most, np.int32), np.empty(most, np.int32)
    start_byte, end_byte = np.empty(most, np.int32), np.empty(most, np.int32)
    spaced = np.empty(most, np.bool_)
    passages = np.zeros(len(offsets), np.int32)
    count = 0
    for passage in range(len(offsets) - 1):
        at, stop, index, previous = int(offsets[passage]), int(offsets[passage + 1]), 0, _SPACE
        while at < stop:
            code, size = (int(data[at]), 1) if data[at] < 0x80 else _decode(data, at)
            kind = kinds[code]
            if kind == _INVISIBLE:
                kind = previous
            elif kind != _SPACE and (
                kind == _SYMBOL or (kind != previous and (previous != _UPPER or kind != _LOWER))
            ):
                start[count], start_byte[count], spaced[count] = index, at, previous == _SPACE
                count += 1
            at += size
            index += 1
            if kind == _LOWER:
                while at < stop and 97 <= data[at] <= 122:
                    at += 1
                    index += 1
            if kind != _SPACE:
                end[count - 1], end_byte[count - 1] = index, at
            previous = kind
        passages[passage + 1] = count
    return (
        start[:count],
        end[:count],
        start_byte[:count],
        end_byte[:count],
        spaced[:count],
        passages,
    )


@kernel
def _intern(data: Array, start: Array, end: Array) -> tuple[Array, Array, Array]:
    """Number the distinct spellings. Return each token's number, and the spellings' buffers."""
    word = np.empty(len(start), np.int32)
    offsets = np.zeros(len(start) + 1, np.int32)
    spellings = np.empty(end[-1] - start[0] if len(start) else 0, np.uint8)
    hashes = np.empty(len(start), np.uint64)
    slots = np.zeros(1024, np.int32)  # a spelling's number plus one; never over a quarter full
    count = 0
    for token in range(len(start)):
        first, size = start[token], end[token] - start[token]
        hashed = np.uint64(0)
        for at in range(first, first + size):
            hashed = (hashed + np.uint64(data[at])) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(hashed >> np.uint64(33)) & (len(slots) - 1)
        while slots[slot]:
            known = slots[slot] - 1
            if hashes[known] == hashed and offsets[known + 1] - offsets[known] == size:
                differences = 0
                for i in range(size):
                    differences |= spellings[offsets[known] + i] ^ data[first + i]
                if not differences:
                    break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot]:
            word[token] = slots[slot] - 1
            continue
        for i in range(size):
            spellings[offsets[count] + i] = data[first + i]
        word[token], hashes[count], offsets[count + 1] = count, hashed, offsets[count] + size
        count += 1
        slots[slot] = count
        if 4 * count > len(slots):
            slots = np.zeros(2 * len(slots), np.int32)
            for known in range(count):
                slot = np.int64(hashes[known] >> np.uint64(33)) & (len(slots) - 1)
                while slots[slot]:
                    slot = (slot + 1) & (len(slots) - 1)
                slots[slot] = known + 1
    return word, offsets[: count + 1], spellings[: offsets[count]]
