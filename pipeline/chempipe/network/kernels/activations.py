"""The CPU's loops that end in a tanh."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from chempipe.buffers import Array, vector_kernel

STATE_STEPS = 127  # an LSTM's states lie within ±1, and are kept as int8 multiples of 1/127
_AHEAD = 2  # a rare word's gates are in main memory, so they are asked for this many rows early


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, address: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        read, keep, data = number(0), number(3), number(1)
        builder.call(prefetch, [builder.inttoptr(arguments[0], pointer), read, keep, data])

    return types.void(address), generate


@vector_kernel
def _tanh(x: np.float32) -> np.float32:
    """The [7/6] Padé approximant, good to 1e-4."""
    f = np.float32
    x = min(max(x, f(-4.97)), f(4.97))
    y = x * x
    above = x * (f(135135) + y * (f(17325) + y * (f(378) + y)))
    return above / (f(135135) + y * (f(62370) + y * (f(3150) + y * f(28))))


@vector_kernel
def _widen(bf16: np.uint16) -> np.float32:
    return np.uint32(np.uint32(bf16) << np.uint32(16)).view(np.float32)


@vector_kernel
def lstm_step(
    word_gates: Array,
    tag_gates: Array,
    word: Array,
    tag: Array,
    starts: Array,
    shift: int,
    rows: int,
    products: Array,
    scale: Array,
    gates: Array,
    cells: Array,
    states: Array,
    h: Array,
    side: int,
) -> None:
    """Advance the first `rows` sentences, each to the token `starts[row] + shift`."""
    size, one, half = cells.shape[1], np.float32(1), np.float32(0.5)
    i, f, g, o = gates[:size], gates[size:], gates[2 * size :], gates[3 * size :]
    for row in range(rows):
        token, later = starts[row] + shift, starts[min(row + _AHEAD, rows - 1)] + shift
        for j in range(0, len(gates), 32):
            _prefetch(word_gates[word[later], j:].ctypes.data)
        for j in range(0, size, 64):
            _prefetch(h[later, side, j:].ctypes.data)
        of_word, of_tag, product = word_gates[word[token]], tag_gates[tag[token]], products[row]
        for j in range(len(gates)):
            of_state = np.float32(product[j]) * scale[j]
            gates[j] = _tanh(of_state + _widen(of_word[j]) + _widen(of_tag[j]))
        cell, state, out = cells[row], states[row], h[token, side]
        for j in range(size):
            cell[j] = half * ((one + f[j]) * cell[j] + (one + i[j]) * g[j])
            value = np.float32(STATE_STEPS / 2) * (one + o[j]) * _tanh(cell[j])
            out[j] = state[j] = np.int32(np.rint(value))


@vector_kernel
def add_own(
    products: Array, scale: Array, bias: Array, place: Array, summed: Array, z: Array
) -> None:
    """Luo's equation 8, from each place's weighted sum and each token's own half of W_g h."""
    size = z.shape[1]
    own_scale, own_bias = scale[size:], bias[size:]
    for token in range(len(place)):
        product, g, out = products[token, size:], summed[place[token]], z[token]
        for j in range(size):
            out[j] = g[j] + np.float32(product[j]) * own_scale[j] + own_bias[j]
    values = z.reshape(-1)  # one long loop vectorises better than many short ones
    for j in range(len(values)):
        values[j] = _tanh(values[j])


@vector_kernel
def learning_step(
    word_gates: Array,
    tag_gates: Array,
    word: Array,
    tag: Array,
    first: int,
    rows: int,
    surviving: int,
    gates: Array,
    cells: Array,
    states: Array,
    token: Array,
    h: Array,
    side: int,
) -> None:
    """One step of the LSTM in fp32, which keeps what the gradient needs.

    Arrays but `h` and the tables are in step order, and this step's rows start at `first`. On entry
    `gates` has the products of the states. `cells` and `states` hold what each row starts from:
    the first `surviving` sentences' new ones are written for the next step, which follows this.
    """
    size, one, half = cells.shape[1], np.float32(1), np.float32(0.5)
    spare = np.empty((2, size), np.float32)
    for row in range(first, first + rows):
        t, of_word, of_tag = gates[row], word_gates[word[row]], tag_gates[tag[row]]
        for j in range(len(t)):
            t[j] = _tanh(t[j] + of_word[j] + of_tag[j])
        i, f, g, o = t[:size], t[size:], t[2 * size :], t[3 * size :]
        goes_on = row - first < surviving
        cell, state = (cells[row + rows], states[row + rows]) if goes_on else (spare[0], spare[1])
        before, out = cells[row], h[token[row], side]
        for j in range(size):
            cell[j] = half * ((one + f[j]) * before[j] + (one + i[j]) * g[j])
        for j in range(size):
            out[j] = state[j] = half * (one + o[j]) * _tanh(cell[j])


@vector_kernel
def learning_step_back(
    word_gradient: Array,
    tag_gradient: Array,
    word: Array,
    tag: Array,
    first: int,
    rows: int,
    gates: Array,
    cells: Array,
    cell_gradient: Array,
    state_gradient: Array,
    token: Array,
    h_gradient: Array,
    side: int,
) -> None:
    """The gradient of `learning_step`. It replaces this step's `gates` by that of their inputs.

    `cell_gradient` and `state_gradient` have one row a sentence, and come from the step after.
    """
    size, one, half = cells.shape[1], np.float32(1), np.float32(0.5)
    d = np.empty((4, size), np.float32)
    di, df, dg, do, flat = d[0], d[1], d[2], d[3], d.reshape(-1)
    for row in range(first, first + rows):
        t, before, given = gates[row], cells[row], h_gradient[token[row], side]
        i, f, g, o = t[:size], t[size:], t[2 * size :], t[3 * size :]
        dc, dh = cell_gradient[row - first], state_gradient[row - first]
        for j in range(size):
            squashed = _tanh(half * ((one + f[j]) * before[j] + (one + i[j]) * g[j]))
            out = half * (given[j] + dh[j])
            do[j] = out * squashed
            dc[j] = half * (dc[j] + out * (one + o[j]) * (one - squashed * squashed))
        for j in range(size):
            di[j], df[j] = dc[j] * g[j], dc[j] * before[j]
        for j in range(size):
            dg[j] = dc[j] * (one + i[j])
            dc[j] *= one + f[j]
        of_word, of_tag = word_gradient[word[row]], tag_gradient[tag[row]]
        for j in range(len(t)):
            t[j] = flat[j] * (one - t[j] * t[j])
            of_word[j] += t[j]
            of_tag[j] += t[j]
