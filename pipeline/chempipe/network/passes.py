"""The network's forward pass at inference: the plain one, and those with kernels put in."""

from collections.abc import Callable
from itertools import pairwise
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from chempipe.buffers import Array, cut
from chempipe.network.buckets import tensor
from chempipe.network.inputs import Inputs
from chempipe.network.kernels.merged_attention import MergedAttention
from chempipe.network.kernels.products import HAS_BF16
from chempipe.network.kernels.recurrence import Recurrence
from chempipe.network.network import Network
from chempipe.network.tables import Tabulator, gate_weights
from chempipe.progress import say

Scorer = Callable[[Inputs], Tensor]  # from some of the windows to their scores: [tokens, tags]


class Pass(Protocol):
    batch_tokens: int

    def prepare(self, inputs: Inputs, head: str) -> Scorer:
        """Do the work that depends on distinct words and tags alone."""


def fastest_pass(network: Network) -> Pass:
    config, on_gpu = network.config, network.device.type == "cuda"
    if config.lstm_layers == 1 and config.attention != "none" and not on_gpu:
        return CpuPass(network)
    if config.lstm_layers == 1 and config.attention == "euclidean" and GpuPass.fits(network):
        try:
            return GpuPass(network)
        except torch.OutOfMemoryError:
            raise
        except Exception as error:  # Triton needs a C compiler, and 160 kB of shared memory
            say(f"Running stock torch operations, which are slower: Triton failed ({error}).")
    return PlainPass(network, half=on_gpu)


class PlainPass:
    """Stock torch operations, on any device: in fp32 or, with `half`, under fp16 autocast."""

    def __init__(self, network: Network, *, half: bool = False) -> None:
        self._network, self._half = network, half
        self.batch_tokens = 120_000 if network.device.type == "cuda" else 16_000

    def prepare(self, inputs: Inputs, head: str) -> Scorer:
        network = self._network
        precision = torch.autocast(network.device.type, torch.half, enabled=self._half)
        with precision:
            words = network.words(inputs.words).to(torch.half if self._half else torch.float)

        def score(batch: Inputs) -> Tensor:
            with precision:
                scores: Tensor = network.head(head)(network(words, batch))
            return scores

        return score


class CpuPass:
    """Tables in bf16, and the BiLSTM's states and their products in int8."""

    batch_tokens = 120_000
    _TOKENS_AT_ONCE = 2000  # for the layers after the BiLSTM, whose work then stays in the cache

    @torch.no_grad()
    def __init__(self, network: Network) -> None:
        assert network.attention
        self._network = network
        self._tabulate = Tabulator(network, torch.bfloat16, narrow=HAS_BF16, at_once=1024)
        self._sides = [Recurrence(weight) for weight in gate_weights(network)[1]]
        self._attention = MergedAttention(network.attention)

    def prepare(self, inputs: Inputs, head: str) -> Scorer:
        network, config, tables = self._network, self._network.config, self._tabulate(inputs)

        def score(batch: Inputs) -> Tensor:
            h: Array = np.empty((len(batch.word), 2, config.lstm_size), np.int8)
            borders = batch.borders(config.lstm_scope)
            for side, recurrence in enumerate(self._sides):
                recurrence.run(tables, batch, borders, side, h)
            h, tag = h.reshape(len(h), -1), tables.key_tag.take(batch.tag)
            borders, scores = batch.borders(config.attention_scope), []
            for first, last in pairwise(cut(borders, self._TOKENS_AT_ONCE)):
                part, runs = slice(borders[first], borders[last]), borders[first : last + 1]
                z = self._attention(tables, batch.word[part], tag[part], h[part], runs - runs[0])
                scores.append(network.head(head)(network.W_e(z)))
            return torch.cat(scores)

        return score


class GpuPass:
    """In fp16, with one Triton kernel for the whole recurrence and one for Euclidean attention."""

    batch_tokens = 500_000

    @torch.no_grad()
    def __init__(self, network: Network) -> None:
        from chempipe.network.kernels import gpu

        self._network, self._kernels = network, gpu
        self._tabulate = Tabulator(network, torch.half, narrow=True, at_once=16_384)
        self._from_state = gate_weights(network)[1].half().contiguous()
        gpu.check(self._from_state, network.config.key_size, network.config.mixed_size)

    @staticmethod
    def fits(network: Network) -> bool:
        """The recurrence's weights must stay in a multiprocessor's shared memory."""
        config = network.config
        return max(config.lstm_size, config.key_size, config.mixed_size) <= 128

    def prepare(self, inputs: Inputs, head: str) -> Scorer:
        network, config, tables = self._network, self._network.config, self._tabulate(inputs)
        attention, device = network.attention, network.device
        assert attention
        tag_keys = tables.tag_keys.index_select(0, tensor(tables.key_tag, device))
        stretch = (attention.W_a / 2).exp()  # plain distances between stretched keys are weighted

        def score(batch: Inputs) -> Tensor:
            word, tag = tensor(batch.word, device), tensor(batch.tag, device)
            gates = tables.word_gates, tables.tag_gates, self._from_state
            h = self._kernels.recur(*gates, word, tag, batch.borders(config.lstm_scope))
            projected = tables.word_keys.index_select(0, word) + tag_keys.index_select(0, tag)
            keys = (attention.keys(projected) * stretch).half()
            with torch.autocast(device.type, torch.half):
                mixed = attention.W_g(h)
                z = self._kernels.attend(keys, mixed, batch.borders(config.attention_scope))
                scores: Tensor = network.head(head)(network.W_e(z))
            return scores

        return score
