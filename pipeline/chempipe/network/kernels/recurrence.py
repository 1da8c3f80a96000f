"""One direction of the LSTM on a CPU, from tables of what each word and tag adds to the gates."""

import numpy as np
import torch
from torch import Tensor

from chempipe.buffers import Array
from chempipe.network.inputs import Inputs
from chempipe.network.kernels.activations import lstm_step
from chempipe.network.kernels.products import StateProduct
from chempipe.network.tables import Tables

_ROWS = 192  # sentences in step with each other; their gates stay in the second-level cache
_ROUND = 16  # oneDNN compiles a product for each number of rows, so there are few such numbers


class Recurrence:
    def __init__(self, from_state: Tensor) -> None:
        """from_state: [size, 4 * size], one side of what `gate_weights` gives."""
        self.size = len(from_state)
        self._product = StateProduct(from_state.T)

    def run(self, tables: Tables, inputs: Inputs, borders: Array, side: int, h: Array) -> None:
        """Fill `h[:, side]` (int8 [tokens, 2, size]). Side 1 reads backwards."""
        of_word, of_tag = (
            t[side].view(torch.uint16).numpy() for t in (tables.word_gates, tables.tag_gates)
        )
        given = of_word, of_tag, inputs.word, inputs.tag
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
                lstm_step(*given, starts, shift, rows, *work, h, side)
