"""Greedy left-to-right POS tagging and chunking with linear models over hashed features.

A feature's key hashes to a slot, the slot names a row of int8 weights (row 0 is all zeros), and
the label with the highest sum wins. Given a `record` with one row a token, the kernels leave
`tags` as they are and write down each token's slots: that is how training sees the same features.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from chempipe.buffers import Array, kernel
from chempipe.features.syntax_words import EXACT, LOWER, ONLY, PREFIX, SHAPE, SUFFIX, USUAL

SLOT_BITS = 20
POS_FEATURES, CHUNK_FEATURES = 27, 12
POS_LANES, CHUNK_LANES = 64, 32  # a row of weights is padded to whole vector registers
_LAST_CLAUSE_TAG = 8  # POS_LABELS[1:9] are the verbs and WDT

_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))


@intrinsic  # type: ignore[untyped-decorator]
def _slots(_: Any, keys: Any) -> Any:
    """Hash a tuple of integers, each in a way of its own."""
    result = types.UniTuple(types.int64, len(keys))

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        slots = []
        for i, key in enumerate(cgutils.unpack_tuple(builder, arguments[0])):
            key = context.cast(builder, key, keys[i], types.int64)
            key = builder.mul(builder.add(key, _I64(0x3C6EF372 * i)), _I64(0x2545F4914F6CDD1D))
            slots.append(builder.lshr(key, _I64(64 - SLOT_BITS)))
        return context.make_tuple(builder, result, slots)

    return result(keys), build


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def _best(_: Any, slots: Any, rows: Any, weights: Any, lanes: Any) -> Any:
    """`weights[rows[slots]].sum(0).argmax()`, in vector registers, which numba would not use."""
    width = lanes.literal_value
    narrow, wide = ir.VectorType(_I8, width), ir.VectorType(_I16, width)
    ranked = ir.VectorType(_I32, width)

    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        row_of = context.make_array(rows)(context, builder, arguments[1]).data
        table = context.make_array(weights)(context, builder, arguments[2]).data
        table = builder.bitcast(table, narrow.as_pointer())
        total = wide(None)
        for slot in cgutils.unpack_tuple(builder, arguments[0]):
            row = builder.zext(builder.load(builder.gep(row_of, [slot])), _I64)
            scores = builder.load(builder.gep(table, [row]), align=1)
            total = builder.add(total, builder.sext(scores, wide))
        total = builder.shl(builder.sext(total, ranked), ranked([8] * width))
        total = builder.or_(total, ranked([255 - lane for lane in range(width)]))
        largest = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_I32, [ranked]), f"llvm.vector.reduce.smax.v{width}i32"
        )
        return builder.zext(builder.not_(builder.trunc(builder.call(largest, [total]), _I8)), _I64)

    return types.int64(slots, rows, weights, lanes), build


@kernel
def tag_pos(
    traits: Array,
    word: Array,
    spaced: Array,
    sentences: Array,
    rows: Array,
    weights: Array,
    tags: Array,
    record: Array,
) -> None:
    t, edge = traits, len(traits) - 1
    for sentence in range(len(sentences) - 1):
        first, stop = sentences[sentence], sentences[sentence + 1]
        a = b = edge  # a to e are five words in a row, and c is the one to tag
        tag_a = tag_b = -1
        verb = -1  # the latest verb or relative pronoun
        for i in range(first, stop):
            c = word[i]
            if t[c, ONLY] and not len(record):
                tags[i] = t[c, ONLY] - 1
            else:
                d = word[i + 1] if i + 1 < stop else edge
                e = word[i + 2] if i + 2 < stop else edge
                gaps = 2 * spaced[i] + (spaced[i + 1] if i + 1 < stop else 1)
                lower, usual, shape = t[c, LOWER], t[c, USUAL], t[c, SHAPE]
                keys = (
                    t[c, EXACT],
                    lower,
                    usual,
                    shape + gaps + 4 * (i == first),
                    t[c, PREFIX + 1],
                    t[c, PREFIX + 3],
                    t[c, SUFFIX] + 3 * shape,
                    t[c, SUFFIX + 1],
                    t[c, SUFFIX + 2],
                    t[c, SUFFIX + 3],
                    t[c, SUFFIX + 4],
                    t[a, LOWER],
                    t[b, LOWER],
                    t[d, LOWER],
                    t[e, LOWER],
                    t[d, USUAL] + 3 * t[e, USUAL],
                    t[d, USUAL] + 3 * usual,
                    t[d, USUAL] + 3 * lower,
                    t[b, LOWER] + 3 * lower,
                    t[d, LOWER] + 3 * lower,
                    t[b, SHAPE] + 3 * shape + 5 * t[d, SHAPE] + gaps,
                    t[b, LOWER] + 3 * usual,
                    tag_b + 64 * tag_a,
                    tag_b + lower,
                    tag_b + t[d, USUAL] + 3 * usual,
                    verb + usual,
                    verb + 64 * tag_b + t[d, USUAL],
                )
                slots = _slots(keys)
                if len(record):
                    for feature, slot in enumerate(slots):
                        record[i, feature] = slot
                else:
                    tags[i] = _best(slots, rows, weights, POS_LANES)
            a, b, tag_a, tag_b = b, c, tag_b, tags[i]
            if 1 <= tag_b <= _LAST_CLAUSE_TAG:
                verb = tag_b


@kernel
def tag_chunks(
    traits: Array,
    word: Array,
    spaced: Array,
    sentences: Array,
    pos: Array,
    rows: Array,
    weights: Array,
    tags: Array,
    record: Array,
) -> None:
    t, edge = traits, len(traits) - 1
    for sentence in range(len(sentences) - 1):
        first, stop = sentences[sentence], sentences[sentence + 1]
        b = edge  # b, c and d are three words in a row
        before = last = 0  # the type of what came before the open chunk, and b's chunk tag
        window = 0  # POS tags plus one, a byte each, from two back to three ahead (the lowest)
        for i in range(first, first + 3):
            window = window << 8 | (pos[i] + 1 if i < stop else 0)
        for i in range(first, stop):
            window = window << 8 | (pos[i + 3] + 1 if i + 3 < stop else 0)
            c = word[i]
            d = word[i + 1] if i + 1 < stop else edge
            gaps = 2 * spaced[i] + (spaced[i + 1] if i + 1 < stop else 1)
            lower, own, history = t[c, LOWER], window & 0x0000FF000000, last << 48
            keys = (
                t[b, LOWER] + own,
                t[d, LOWER] + own,
                t[d, LOWER] + 3 * lower,
                t[b, SHAPE] + 3 * t[c, SHAPE] + 5 * t[d, SHAPE] + gaps,
                t[d, USUAL] + own,
                (window & 0x000000FFFF00) + lower,
                window & 0x0000FFFFFFFF,
                window & 0x00FFFFFFFF00,
                history + own + gaps,
                history + lower,
                history + (window & 0x00FFFFFF0000),
                history + (window & 0x00FFFF000000) + before,
            )
            slots = _slots(keys)
            if len(record):
                for feature, slot in enumerate(slots):
                    record[i, feature] = slot
            else:
                tag = _best(slots, rows, weights, CHUNK_LANES)
                stray = tag > 0 and tag % 2 == 0 and last != tag and last != tag - 1
                tags[i] = tag - stray  # I-X that continues no X becomes B-X
            if tags[i] % 2 or tags[i] == 0:
                before = (last + 1) // 2
            b, last = c, tags[i]
