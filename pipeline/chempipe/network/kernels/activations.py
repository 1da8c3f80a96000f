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
