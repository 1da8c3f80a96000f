"""The normal form under which names match, and its hash.

A name's normal form is its words, spaced: runs of letters, runs of digits, and the few symbols that
matter. The hash skips the spaces, so `anti-D`, `anti D` and `antiD` are one name. It is a
polynomial, so the hash of a run of tokens follows from the tokens' own.

That is enough for tagging. Linking adds `punctuation_marks`, since isomers differ in no more.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, kernel, string_array, string_buffers
from chempipe.text.folding import fold

_BASE = np.uint64(0x9E3779B97F4A7C15)
_PLURAL = np.uint64(0xC2B2AE3D27D4EB4F)
_IGNORED, _LOWER, _UPPER, _DIGIT, _SYMBOL = range(5)
_KINDS = np.full(256, _SYMBOL, np.uint8)
_KINDS[:33] = _KINDS[list(b"-,.:;'\"`()[]{}/_*~")] = _IGNORED
_KINDS[ord("a") : ord("z") + 1] = _LOWER
_KINDS[ord("A") : ord("Z") + 1] = _UPPER
_KINDS[ord("0") : ord("9") + 1] = _DIGIT
_PRIME, _DOUBLE_PRIME, _MINUS, _CLOSER, _SMALL_S = b"'\"-)s"
_LONGEST_LOCANT = 2  # digits; longer runs are parts of codes, as in CP-55,940
_LONGEST_ION = 8  # bytes


def folded(strings: pa.StringArray) -> pa.StringArray:
    """`fold` for each string."""
    foreign = pc.invert(pc.string_is_ascii(strings))
    if not foreign.true_count:
        return strings
    plain = [" ".join(map(fold, text.split())) for text in strings.filter(foreign).to_pylist()]
    return pc.replace_with_mask(strings, foreign, pa.array(plain, pa.string()))


def normalise(strings: pa.StringArray, keep_case: Array | bool = False) -> pa.StringArray:
    """Folded strings in normal form: `Non-Hodgkin's Lymphomas` reads `non hodgkin lymphoma`."""
    cased = np.full(len(strings), keep_case, np.bool_)
    return string_array(*_normalise(*string_buffers(strings), cased, _KINDS))


def hash_names(normal: pa.StringArray) -> tuple[Array, Array]:
    """Each normal form's hash and scale: `a b` hashes to `hash[a] * scale[b] + hash[b]`."""
    return _hash(*string_buffers(normal))


def plural_marks(strings: pa.StringArray) -> Array:
    """What to add to the hashes to tell `coumarins` from `coumarin`."""
    plural: Array = pc.ends_with(strings, "s").to_numpy(zero_copy_only=False)
    return plural * _PLURAL


def punctuation_marks(strings: pa.StringArray) -> Array:
    """What to add to the hashes of folded names, for punctuation that changes a substance.

    It tells `4'-` from `4-`, `1,2-` from `12-`, and `NO2-` from `NO2`. Most names get 0.
    """
    return _marks(*string_buffers(strings), _KINDS)


def hash_prefixes(normal: pa.StringArray) -> Array:
    """The hashes of each name's first word, first two words and so on, short of the whole."""
    return _hash_prefixes(*string_buffers(normal))


@kernel
def _normalise(offsets: Array, data: Array, cased: Array, kinds: Array) -> tuple[Array, Array]:
    borders = np.zeros(len(offsets), np.int32)
    out = np.empty(2 * (offsets[-1] - offsets[0]) + 1, np.uint8)
    size = 0
    for name in range(len(offsets) - 1):
        at, stop, origin = int(offsets[name]), int(offsets[name + 1]), size
        lowering = 0 if cased[name] else 32
        while at < stop:
            kind = kinds[data[at]]
            if kind == _IGNORED:
                possessive = data[at] == 39 and at + 1 < stop and data[at + 1] == 115
                at += 2 if possessive and (at + 2 == stop or data[at + 2] < 48) else 1
                continue
            start = size
            if kind == _UPPER:
                while at < stop and kinds[data[at]] == _UPPER:
                    out[size] = data[at] + lowering
                    at, size = at + 1, size + 1
                kind = _LOWER
            while at < stop and kinds[data[at]] == kind:
                out[size] = data[at]
                at, size = at + 1, size + 1
            if size - start > 3 and out[size - 1] == 115:  # a plural, unless -ss, -is or -us
                before = out[size - 2]
                if before == 101 and out[size - 3] == 105 and size - start > 5:  # -ies to -y
                    out[size - 3] = 121
                    size -= 2
                elif before != 115 and before != 105 and before != 117:
                    size -= 1
            out[size] = 32
            size += 1
        size = max(size - 1, origin)
        borders[name + 1] = size
    return borders, out[:size]


@kernel
def _hash(offsets: Array, data: Array) -> tuple[Array, Array]:
    hashes, scales = np.empty(len(offsets) - 1, np.uint64), np.empty(len(offsets) - 1, np.uint64)
    for name in range(len(hashes)):
        hashed, scale = np.uint64(0), np.uint64(1)
        for at in range(offsets[name], offsets[name + 1]):
            if data[at] != 32:
                hashed = (hashed + np.uint64(data[at])) * _BASE
                scale *= _BASE
        hashes[name], scales[name] = hashed, scale
    return hashes, scales


@kernel
def _hash_prefixes(offsets: Array, data: Array) -> Array:
    hashes = np.empty((offsets[-1] - offsets[0]) // 2, np.uint64)
    count = 0
    for name in range(len(offsets) - 1):
        hashed = np.uint64(0)
        for at in range(offsets[name], offsets[name + 1]):
            if data[at] == 32:
                hashes[count] = hashed
                count += 1
            else:
                hashed = (hashed + np.uint64(data[at])) * _BASE
    return hashes[:count]


@kernel
def _mark(number: int) -> np.uint64:
    mixed = np.uint64(number + 1) * _BASE
    return (mixed ^ mixed >> np.uint64(29)) * _BASE


@kernel
def _marks(offsets: Array, data: Array, kinds: Array) -> Array:
    marks = np.zeros(len(offsets) - 1, np.uint64)
    for name in range(len(marks)):
        origin, stop = int(offsets[name]), int(offsets[name + 1])
        at, locant = origin, -1  # the number or lone letter just read, such as the N of N'
        while at < stop:
            kind, start = kinds[data[at]], at
            at += 1
            if kind == _DIGIT:
                number = data[start] & 15
                while at < stop and kinds[data[at]] == _DIGIT:
                    number, at = (10 * number + (data[at] & 15)) % 1000, at + 1
                if at - start > _LONGEST_LOCANT:
                    number = -1
                elif 0 <= locant < 100:
                    marks[name] += _mark(1000 + 100 * locant + number)
                locant = number
            elif kind != _IGNORED:
                while at < stop and kinds[data[at]] in (_LOWER, _UPPER):
                    at += 1
                locant = 100 + (data[start] | 32) if at - start == 1 and kind != _SYMBOL else -1
            elif locant >= 0 and (at == stop or data[at] != _SMALL_S):
                primes = (data[start] == _PRIME) + 2 * (data[start] == _DOUBLE_PRIME)
                marks[name] += _mark(locant) * np.uint64(primes)
        if 2 < stop - origin <= _LONGEST_ION:
            last = data[stop - 2] if data[stop - 1] == _CLOSER else data[stop - 1]
            if last == _MINUS:
                marks[name] += _mark(999)
    return marks
