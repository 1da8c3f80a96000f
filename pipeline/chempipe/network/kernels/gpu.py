"""Triton kernels for the BiLSTM and for Euclidean attention, over runs that lie end to end.

With stock operations, an LSTM takes two launches a step and attention writes every weight to
memory. That keeps a card busy long before the workers that share it are.
"""

# mypy: allow-untyped-decorators

import numpy as np
import torch
import triton
import triton.language as tl
from torch import Tensor

from chempipe.buffers import Array
from chempipe.network.buckets import tensor

_ROWS = 64  # sentences, or attending tokens, in one program


def _padded(size: int) -> int:
    return int(max(16, triton.next_power_of_2(size)))


def recur(
    word_gates: Tensor,
    tag_gates: Tensor,
    from_state: Tensor,
    word: Tensor,
    tag: Tensor,
    borders: Array,
) -> Tensor:
    """The gates are `Tables`'s; from_state: [2, size, 4 * size]. Returns h: [tokens, 2 * size]."""
    size, lengths = from_state.shape[1], np.diff(borders)
    order = np.argsort(-lengths, kind="stable")
    runs = np.pad([borders[order], lengths[order]], [(0, 0), (0, -len(order) % _ROWS)])
    starts, steps = (tensor(row.astype(np.int32), word.device) for row in runs)
    h = torch.empty(len(word), 2 * size, dtype=torch.half, device=word.device)
    counts = word_gates.shape[1], tag_gates.shape[1]
    _recur[(2 * len(starts) // _ROWS,)](
        *(word_gates, tag_gates, from_state, word, tag, starts, steps, h, *counts),
        SIZE=size,
        UNITS=_padded(size),
        ROWS=_ROWS,
        num_warps=16,
        num_stages=1,
    )
    return h


def attend(keys: Tensor, mixed: Tensor, borders: Array) -> Tensor:
    """keys: [tokens, key_size]; mixed: [tokens, 2 * size], from W_g. Returns z: [tokens, size]."""
    size, blocks = mixed.shape[1] // 2, -(-int(np.diff(borders).max()) // _ROWS)
    z = torch.empty(len(keys), size, dtype=torch.half, device=keys.device)
    _attend[(len(borders) - 1, blocks)](
        *(keys, mixed, tensor(borders.astype(np.int32), keys.device), z),
        KEY=keys.shape[1],
        KEY_PADDED=_padded(keys.shape[1]),
        SIZE=size,
        SIZE_PADDED=_padded(size),
        ROWS=_ROWS,
    )
    return z


def check(from_state: Tensor, key_size: int, mixed_size: int) -> None:
    """Compile and launch both kernels, or raise."""
    gates, first = from_state[:, :1].contiguous(), from_state.new_zeros(1, dtype=torch.int32)
    borders = np.arange(2, dtype=np.int32)
    recur(gates, gates, from_state, first, first, borders)
    attend(from_state.new_zeros(1, key_size), from_state.new_zeros(1, 2 * mixed_size), borders)


@triton.jit
def _tanh(x: tl.tensor) -> tl.tensor:
    return 2 * tl.sigmoid(2 * x) - 1


@triton.jit
def _gate(
    of_word: tl.tensor, of_tag: tl.tensor, state: tl.tensor, weight: tl.tensor, mask: tl.tensor
) -> tl.tensor:
    given = tl.load(of_word, mask, 0.0).to(tl.float32) + tl.load(of_tag, mask, 0.0).to(tl.float32)
    return _tanh(tl.dot(state, weight, given))


@triton.jit(do_not_specialize=["words", "tags"])
def _recur(
    word_gates: tl.tensor,
    tag_gates: tl.tensor,
    from_state: tl.tensor,
    word: tl.tensor,
    tag: tl.tensor,
    starts: tl.tensor,
    lengths: tl.tensor,
    h: tl.tensor,
    words: tl.tensor,
    tags: tl.tensor,
    SIZE: tl.constexpr,
    UNITS: tl.constexpr,
    ROWS: tl.constexpr,
) -> None:
    side, rows = tl.program_id(0) % 2, tl.program_id(0) // 2 * ROWS + tl.arange(0, ROWS)
    unit = tl.arange(0, UNITS)
    real = unit[None, :] < SIZE
    weights = from_state + (side * SIZE + unit[:, None]) * 4 * SIZE + unit[None, :]
    square = real & (unit[:, None] < SIZE)
    W_i, W_f = tl.load(weights, square, 0.0), tl.load(weights + SIZE, square, 0.0)
    W_g, W_o = tl.load(weights + 2 * SIZE, square, 0.0), tl.load(weights + 3 * SIZE, square, 0.0)
    start, length = tl.load(starts + rows), tl.load(lengths + rows)
    state, cell = tl.zeros((ROWS, UNITS), tl.float16), tl.zeros((ROWS, UNITS), tl.float32)
    step, longest = 0, tl.max(length)
    while step < longest:
        alive = step < length
        token = start + tl.where(side == 1, length - 1 - step, step)
        mask = alive[:, None] & real
        word_row = side * words + tl.load(word + token, alive, 0)
        tag_row = side * tags + tl.load(tag + token, alive, 0)
        of_word = word_gates + word_row[:, None] * (4 * SIZE) + unit[None, :]
        of_tag = tag_gates + tag_row[:, None] * (4 * SIZE) + unit[None, :]
        cell *= (1 + _gate(of_word + SIZE, of_tag + SIZE, state, W_f, mask)) / 2
        i = (1 + _gate(of_word, of_tag, state, W_i, mask)) / 2
        cell += i * _gate(of_word + 2 * SIZE, of_tag + 2 * SIZE, state, W_g, mask)
        o = (1 + _gate(of_word + 3 * SIZE, of_tag + 3 * SIZE, state, W_o, mask)) / 2
        state = (o * _tanh(cell)).to(tl.float16)
        tl.store(h + (token[:, None] * 2 + side) * SIZE + unit[None, :], state, mask)
        step += 1


@triton.jit
def _rows(
    matrix: tl.tensor,
    rows: tl.tensor,
    stop: tl.tensor,
    STRIDE: tl.constexpr,
    WIDTH: tl.constexpr,
    PADDED: tl.constexpr,
) -> tl.tensor:
    column = tl.arange(0, PADDED)[None, :]
    return tl.load(
        matrix + rows[:, None] * STRIDE + column, (rows[:, None] < stop) & (column < WIDTH), 0.0
    )


@triton.jit
def _square(vectors: tl.tensor) -> tl.tensor:
    return tl.sum(vectors.to(tl.float32) * vectors.to(tl.float32), 1)


@triton.jit
def _attend(
    keys: tl.tensor,
    mixed: tl.tensor,
    borders: tl.tensor,
    z: tl.tensor,
    KEY: tl.constexpr,
    KEY_PADDED: tl.constexpr,
    SIZE: tl.constexpr,
    SIZE_PADDED: tl.constexpr,
    ROWS: tl.constexpr,
) -> None:
    first, stop = tl.load(borders + tl.program_id(0)), tl.load(borders + tl.program_id(0) + 1)
    origin = first + tl.program_id(1) * ROWS
    if origin < stop:
        targets = origin + tl.arange(0, ROWS)
        q = _rows(keys, targets, stop, KEY, KEY, KEY_PADDED)
        q_square = _square(q)
        summed, total = tl.zeros((ROWS, SIZE_PADDED), tl.float32), tl.zeros((ROWS,), tl.float32)
        while first < stop:
            others = first + tl.arange(0, ROWS)
            k = _rows(keys, others, stop, KEY, KEY, KEY_PADDED)
            # A token's best score is 0, with itself, so the softmax needs no running maximum.
            scores = 2 * tl.dot(q, tl.trans(k)) - q_square[:, None] - _square(k)[None, :]
            weights = tl.where(others[None, :] < stop, tl.exp(scores), 0.0)
            total += tl.sum(weights, 1)
            values = _rows(mixed, others, stop, 2 * SIZE, SIZE, SIZE_PADDED)
            summed = tl.dot(weights.to(tl.float16), values, summed)
            first += ROWS
        own = _rows(mixed + SIZE, targets, stop, 2 * SIZE, SIZE, SIZE_PADDED)
        column = tl.arange(0, SIZE_PADDED)[None, :]
        inside = (targets[:, None] < stop) & (column < SIZE)
        out = _tanh(summed / tl.maximum(total, 1e-6)[:, None] + own.to(tl.float32))
        tl.store(z + targets[:, None] * SIZE + column, out.to(tl.float16), inside)
