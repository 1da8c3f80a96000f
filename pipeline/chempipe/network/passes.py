"""The network's forward pass at inference: the plain one, and one with CPU kernels put in."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from chempipe.buffers import cut
from chempipe.network.bilstm import BiLSTM
from chempipe.network.inputs import FEATURES, Inputs, renumber
from chempipe.network.kernels.merged_attention import MergedAttention
from chempipe.network.kernels.products import HAS_BF16
from chempipe.network.kernels.recurrence import Recurrence
from chempipe.network.network import Network

Scorer = Callable[[Inputs], Tensor]  # from some of the windows to their scores: [tokens, tags]

_WORDS_AT_ONCE = 1024
_TOKENS_AT_ONCE = 2000  # for the layers after the BiLSTM, whose work then stays in the cache


class PlainPass:
    """Stock torch operations, on any device: in fp32 or, with `half`, under fp16 autocast."""

    def __init__(self, network: Network, *, half: bool = False) -> None:
        self._network, self._half = network, half
        self.batch_tokens = 300_000 if network.device.type == "cuda" else 16_000

    def prepare(self, inputs: Inputs, head: str) -> Scorer:
        """Do the work that depends on distinct words alone."""
        network = self._network
        precision = torch.autocast(network.device.type, torch.half, enabled=self._half)
        with precision:
            words = network.words(inputs.words).to(torch.half if self._half else torch.float)

        def score(batch: Inputs) -> Tensor:
            with precision:
                scores: Tensor = network.head(head)(network(words, batch))
            return scores

        return score


class TunedCpuPass:
    """For networks with one BiLSTM layer and attention. Its states and products are int8."""

    batch_tokens = 120_000

    def __init__(self, network: Network) -> None:
        [layer] = network.layers
        assert isinstance(layer, BiLSTM) and network.attention
        self._network, size = network, network.words.size
        self._sides = [Recurrence(lstm, size) for lstm in (layer.onward, layer.backward)]
        self._attention = MergedAttention(network.attention)
        self._word_key, self._tag_key = network.attention.key.weight.T.tensor_split([size])

    @staticmethod
    def suits(network: Network) -> bool:
        return network.device.type == "cpu" and len(network.layers) == 1 and bool(network.attention)

    def prepare(self, inputs: Inputs, head: str) -> Scorer:
        """Do the work that depends on distinct words and tags alone."""
        network, config = self._network, self._network.config
        word_gates, word_keys = self._word_tables(inputs)
        tags = network.tags(inputs.tags, config.lstm_features, network.device)
        tag_gates = [side.tag_gates(tags).bfloat16() for side in self._sides]

        # Combinations that differ only in features that attention does not read share a key.
        shape = tuple(FEATURES.values())
        read = inputs.tags * [kind in config.attention_features for kind in FEATURES]
        kept, key_tag = renumber(np.ravel_multi_index(read.T, shape), int(np.prod(shape)))
        key_tags = np.stack(np.unravel_index(kept, shape), axis=1)
        tag_keys = network.tags(key_tags, config.attention_features, network.device) @ self._tag_key

        def score(batch: Inputs) -> Tensor:
            h = np.empty((len(batch.word), 2, config.lstm_size), np.int8)
            borders = batch.borders(config.lstm_scope)
            for side, recurrence in enumerate(self._sides):
                recurrence.run((word_gates[side], tag_gates[side]), batch, borders, side, h)
            h, tag = h.reshape(len(h), -1), key_tag.take(batch.tag)
            borders, scores = batch.borders(config.attention_scope), []
            for first, last in pairwise(cut(borders, _TOKENS_AT_ONCE)):
                part, runs = slice(borders[first], borders[last]), borders[first : last + 1]
                z = self._attention(
                    word_keys, tag_keys, batch.word[part], tag[part], h[part], runs - runs[0]
                )
                scores.append(network.head(head)(network.W_e(z)))
            return torch.cat(scores)

        return score

    def _word_tables(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Each word's share of the gates [2, words, 4 * size], and of the key [words, key_size]."""
        count, config = len(inputs.words.row), self._network.config
        gates = torch.empty(2, count, 4 * config.lstm_size, dtype=torch.bfloat16)
        keys = torch.empty(count, config.key_size)
        order = np.argsort(inputs.words.lengths(), kind="stable")
        for some in np.split(order, range(_WORDS_AT_ONCE, count, _WORDS_AT_ONCE)):
            with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BF16):
                words = self._network.words(inputs.words.take(some))
            rows = torch.from_numpy(some)
            keys.index_copy_(0, rows, words @ self._word_key)
            for side, recurrence in enumerate(self._sides):
                gates[side].index_copy_(0, rows, recurrence.word_gates(words).bfloat16())
        return gates, keys
