"""All that a network computes from a word or a combination of tags alone, done once for each.

That is their share of the LSTM's gates and of the attention key. It needs one BiLSTM layer.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from chempipe.buffers import Array
from chempipe.network.bilstm import BiLSTM
from chempipe.network.buckets import in_steps, tensor
from chempipe.network.inputs import Inputs, distinct_tags
from chempipe.network.network import Network


@dataclass(frozen=True, kw_only=True)
class Tables:
    word_gates: Tensor  # [2, words, 4 * lstm_size], in 16 bits
    tag_gates: Tensor  # [2, combinations, 4 * lstm_size], with the bias
    word_keys: Tensor  # [words, key_size]
    tag_keys: Tensor  # [combinations that attention tells apart, key_size]
    key_tag: Array  # each combination's row of `tag_keys`


def gate_weights(network: Network) -> list[Tensor]:
    """From the input [2, size, gates], from the state [2, lstm_size, gates], and the bias.

    sigmoid(x) is (1 + tanh(x / 2)) / 2. Its gates' weights are halved, so every gate is a tanh.
    """
    [layer] = network.layers
    assert isinstance(layer, BiLSTM)
    halves = torch.tensor([0.5, 0.5, 1, 0.5], device=network.device)
    halves = halves.repeat_interleave(network.config.lstm_size)
    pairs = zip(layer.onward.parameters(), layer.backward.parameters(), strict=True)
    from_input, from_state, *biases = (torch.stack(pair) for pair in pairs)
    return [from_input.mT * halves, from_state.mT * halves, (biases[0] + biases[1]) * halves]


class Tabulator:
    def __init__(self, network: Network, dtype: torch.dtype, *, narrow: bool, at_once: int) -> None:
        """`dtype` is the gates'. With `narrow`, the products that make them use it too."""
        assert network.attention
        self._network, self._dtype, self._narrow, self._at_once = network, dtype, narrow, at_once
        from_input, _, self._bias = gate_weights(network)
        size = network.words.size
        self._from_word = from_input[:, :size].to(dtype if narrow else torch.float).contiguous()
        self._from_tag = from_input[:, size:]
        self._word_key, self._tag_key = network.attention.key.weight.T.tensor_split([size])

    def __call__(self, inputs: Inputs) -> Tables:
        network, config, device = self._network, self._network.config, self._network.device
        count = len(inputs.words.row)
        gates = torch.empty(2, count, 4 * config.lstm_size, dtype=self._dtype, device=device)
        keys = torch.empty(count, config.key_size, device=device)
        for first in range(0, count, self._at_once):
            rows = slice(first, min(first + self._at_once, count))
            with torch.autocast(device.type, self._dtype, enabled=self._narrow):
                words = network.words(inputs.words.take(np.arange(rows.start, rows.stop)))
            keys[rows] = words @ self._word_key
            words = words.to(self._from_word.dtype)
            for side, weight in enumerate(self._from_word):
                gates[side, rows] = in_steps(partial(torch.mm, mat2=weight), words, 32)

        tags = network.tags(inputs, config.lstm_features, device)
        read = {kind: inputs.tags[kind] for kind in config.attention_features}
        example, key_tag = distinct_tags(read, inputs.combinations)
        key_tags = network.tags(inputs, config.attention_features, device)[tensor(example, device)]
        return Tables(
            word_gates=gates,
            tag_gates=(tags @ self._from_tag + self._bias[:, None]).to(self._dtype),
            word_keys=keys,
            tag_keys=key_tags @ self._tag_key,
            key_tag=key_tag,
        )
