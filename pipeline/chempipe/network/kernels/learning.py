"""The BiLSTM for training on a CPU, from tables of what each word and tag adds to the gates.

It does a quarter of the stock layer's work on the input, since most words of a batch recur, and
none on padding.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from chempipe.buffers import Array, offsets_of, ranges
from chempipe.network.inputs import Inputs
from chempipe.network.kernels.activations import learning_step, learning_step_back
from chempipe.network.network import Network
from chempipe.network.tables import gate_weights


def tabled_states(network: Network, words: Tensor, inputs: Inputs) -> Tensor:
    """Return what `network.states` does without dropout, for a network of one layer.

    words: [words, size], from `network.words`.
    """
    from_input, from_state, bias = gate_weights(network)
    from_word, from_tag = from_input.tensor_split([words.shape[1]], dim=1)
    tags = network.tags(inputs, network.config.lstm_features, network.device)
    word_gates = (words @ from_word.transpose(0, 1).flatten(1)).view(len(words), 2, -1)
    tables = word_gates.transpose(0, 1).contiguous(), tags @ from_tag + bias[:, None]
    borders = inputs.borders(network.config.lstm_scope)
    h: Tensor = _Recurrence.apply(*tables, from_state.contiguous(), inputs, borders)  # type: ignore[no-untyped-call]
    return h.flatten(1)


@dataclass(frozen=True, kw_only=True)
class _Side:
    """One direction's tokens in step order, and what the forward pass leaves for the gradient."""

    token: Array
    word: Array
    tag: Array
    gates: Tensor
    cells: Array
    states: Tensor


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        word_gates: Tensor,
        tag_gates: Tensor,
        from_state: Tensor,
        inputs: Inputs,
        borders: Array,
    ) -> Tensor:
        lengths, (_, size, _) = np.diff(borders), from_state.shape
        order = np.argsort(-lengths, kind="stable")
        alive = np.searchsorted(-lengths[order], -np.arange(lengths.max()))  # sentences, by step
        run, step = order[ranges(0 * alive, alive)], np.repeat(np.arange(len(alive)), alive)
        ctx.steps = list(zip(offsets_of(alive).tolist(), alive.tolist(), strict=False))
        ctx.sides, ctx.shapes = [], (word_gates.shape, tag_gates.shape)
        ctx.save_for_backward(from_state)
        h = torch.empty(len(run), 2, size)
        for side, token in enumerate([borders[run] + step, borders[run + 1] - 1 - step]):
            s = _Side(
                token=token,
                word=inputs.word[token],
                tag=inputs.tag[token],
                gates=torch.empty(len(run), 4 * size),
                cells=np.empty((len(run), size), np.float32),
                states=torch.empty(len(run), size),
            )
            s.cells[: len(order)] = s.states[: len(order)] = 0
            given = word_gates[side].detach().numpy(), tag_gates[side].detach().numpy()
            work = s.gates.numpy(), s.cells, s.states.numpy(), s.token, h.numpy()
            for (first, rows), surviving in zip(ctx.steps, [*alive[1:], 0], strict=True):
                here = slice(first, first + rows)
                torch.mm(s.states[here], from_state[side], out=s.gates[here])
                learning_step(*given, s.word, s.tag, first, rows, int(surviving), *work, side)
            ctx.sides.append(s)
        return h

    @staticmethod
    def backward(ctx: Any, h_gradient: Tensor) -> tuple[Tensor | None, ...]:
        [from_state] = ctx.saved_tensors
        of_word, of_tag = map(torch.zeros, ctx.shapes)
        given, shape = h_gradient.contiguous().numpy(), (ctx.steps[0][1], from_state.shape[1])
        for side, s in enumerate(ctx.sides):
            to_state, of_state = from_state[side].T.contiguous(), torch.zeros(shape)
            tables = of_word[side].numpy(), of_tag[side].numpy(), s.word, s.tag
            carried = np.zeros(shape, np.float32), of_state.numpy()
            work = s.gates.numpy(), s.cells, *carried, s.token, given
            for first, rows in reversed(ctx.steps):
                learning_step_back(*tables, first, rows, *work, side)
                torch.mm(s.gates[first : first + rows], to_state, out=of_state[:rows])
        return of_word, of_tag, torch.stack([s.states.T @ s.gates for s in ctx.sides]), None, None
