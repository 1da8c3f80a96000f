"""One direction of the LSTM on a CPU, from tables of each word's and each tag's share of the gates."""

import numpy as np
import torch
from torch import Tensor, nn

from chempipe.buffers import Array, vector_kernel
from chempipe.network.inputs import Inputs
from chempipe.network.kernels.products import HAS_BF16, STATE_STEPS, StateProduct

_ROWS = 192  # sentences in step with each other; their gates stay in the second-level cache
_ROUND = 16  # oneDNN compiles a product for each number of rows, so there are few such numbers


class Recurrence:
    def __init__(self, lstm: nn.LSTM, word_size: int) -> None:
        self.size = lstm.hidden_size
        # sigmoid(x) is (1 + tanh(x / 2)) / 2, so with halved weights every gate is a tanh.
        halves = torch.tensor([0.5, 0.5, 1, 0.5]).repeat_interleave(self.size)
        from_input, from_state, *biases = (weight.detach() for weight in lstm.parameters())
        from_input = from_input.T * halves
        self._from_word = from_input[:word_size].to(torch.bfloat16 if HAS_BF16 else torch.float32)
        self._from_tag, self._bias = from_input[word_size:], (biases[0] + biases[1]) * halves
        self._product = StateProduct(from_state * halves[:, None])

    def word_gates(self, words: Tensor) -> Tensor:
        """[words, word_size] to [words, 4 * size]."""
        return words.to(self._from_word.dtype) @ self._from_word

    def tag_gates(self, tags: Tensor) -> Tensor:
        """[combinations, size of the features] to [combinations, 4 * size]."""
        return torch.addmm(self._bias, tags, self._from_tag)

    def run(
        self, tables: tuple[Tensor, Tensor], inputs: Inputs, borders: Array, side: int, h: Array
    ) -> None:
        """Fill `h[:, side]` (int8 [tokens, 2, size]). Side 1 reads backwards. Tables are bf16."""
        word_gates, tag_gates = (table.view(torch.uint16).numpy() for table in tables)
        lengths = np.diff(borders)
        order = np.argsort(-lengths, kind="stable")
        states = torch.empty(_ROWS, self.size, dtype=torch.int8)
        products = torch.empty(_ROWS, 4 * self.size, dtype=torch.int32)
        views = [(states[:n], products[:n]) for n in range(0, _ROWS + 1, _ROUND)]
        cells, gates = np.empty(states.shape, np.float32), np.empty(4 * self.size, np.float32)
        work = products.numpy(), self._product.scale, gates, cells, states.numpy()
        for first in range(0, len(order), _ROWS):
            runs = order[first : first + _ROWS]
            starts = borders[runs + 1] - 1 if side else borders[runs]
            alive = np.searchsorted(-lengths[runs], -np.arange(lengths[runs[0]]))
            products.zero_()
            cells.fill(0)
            for step, rows in enumerate(alive.tolist()):
                if step:
                    self._product(*views[-(-rows // _ROUND)])
                shift = -step if side else step
                _step(
                    word_gates,
                    tag_gates,
                    inputs.word,
                    inputs.tag,
                    starts,
                    shift,
                    rows,
                    *work,
                    h,
                    side,
                )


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
def _step(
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
    size, one, half = cells.shape[1], np.float32(1), np.float32(0.5)
    i, f, g, o = gates[:size], gates[size:], gates[2 * size :], gates[3 * size :]
    for row in range(rows):
        token = starts[row] + shift
        of_word, of_tag, product = word_gates[word[token]], tag_gates[tag[token]], products[row]
        for j in range(len(gates)):
            of_state = np.float32(product[j]) * scale[j]
            gates[j] = _tanh(of_state + _widen(of_word[j]) + _widen(of_tag[j]))
        cell, state, out = cells[row], states[row], h[token, side]
        for j in range(size):
            cell[j] = half * ((one + f[j]) * cell[j] + (one + i[j]) * g[j])
            value = np.float32(STATE_STEPS / 2) * (one + o[j]) * _tanh(cell[j])
            out[j] = state[j] = np.int32(np.rint(value))
