"""Attention on a CPU, over distinct keys only.

Tokens with the same key get the same weight, so they merge exactly: into one place that has the
mean of their values, and the logarithm of their number added to its score.
"""

import numpy as np
import torch
from torch import Tensor

from chempipe.buffers import Array, vector_kernel
from chempipe.network.attention import ABSENT, Attention
from chempipe.network.kernels.activations import add_own
from chempipe.network.kernels.products import StateProduct
from chempipe.network.tables import Tables

_ROWS = 512  # oneDNN compiles a product for each number of rows, so there are few such numbers


class MergedAttention:
    def __init__(self, attention: Attention) -> None:
        self._attention = attention
        self._product = StateProduct(attention.W_g.weight.detach())
        self._bias = attention.W_g.bias.detach().numpy()

    def __call__(self, tables: Tables, word: Array, tag: Array, h: Array, borders: Array) -> Tensor:
        """word, tag: rows of the keys; h: int8 [tokens, size]. Returns z: [tokens, mixed_size]."""
        states = torch.empty(-(-len(h) // _ROWS) * _ROWS, h.shape[1], dtype=torch.int8)
        states.numpy()[: len(h)] = h
        products = torch.empty(len(states), len(self._bias), dtype=torch.int32)
        self._product(states, products)
        mixed = products.numpy(), self._product.scale, self._bias

        place, example, counts = _distinct_keys(word, tag, borders)
        examples = example.ravel()
        projected = tables.word_keys.index_select(0, torch.from_numpy(word.take(examples)))
        projected += tables.tag_keys.index_select(0, torch.from_numpy(tag.take(examples)))
        keys = self._attention.keys(projected).view(*counts.shape, -1)
        bias = torch.from_numpy(np.log(counts, out=np.full_like(counts, ABSENT), where=counts > 0))
        values = torch.zeros(*counts.shape, len(self._bias) // 2)
        _mean_values(*mixed, place, counts.ravel(), values.flatten(0, 1).numpy())
        summed = self._attention.weights(keys, bias[:, None]) @ values
        z = torch.empty(len(h), values.shape[2])
        add_own(*mixed, place, summed.flatten(0, 1).numpy(), z.numpy())
        return z


@vector_kernel
def _distinct_keys(word: Array, tag: Array, borders: Array) -> tuple[Array, Array, Array]:
    """Each token's place in a [runs, width] rectangle, and each place's first token and count."""
    runs, longest = len(borders) - 1, 0
    for run in range(runs):
        longest = max(longest, borders[run + 1] - borders[run])
    size = 16
    while size < 4 * longest:
        size *= 2
    slots, place = np.empty(size, np.int32), np.empty(len(word), np.int32)
    width = 0
    for run in range(runs):
        slots[:] = -1
        count = 0
        for token in range(borders[run], borders[run + 1]):
            slot = (word[token] * 2654435761 + tag[token] * 40503 >> 8) & (size - 1)
            while slots[slot] >= 0 and (
                word[slots[slot]] != word[token] or tag[slots[slot]] != tag[token]
            ):
                slot = (slot + 1) & (size - 1)
            if slots[slot] < 0:
                slots[slot], place[token] = token, count
                count += 1
            else:
                place[token] = place[slots[slot]]
        width = max(width, (count + 7) // 8 * 8)
    example, counts = np.zeros((runs, width), np.int32), np.zeros((runs, width), np.float32)
    for run in range(runs):
        for token in range(borders[run], borders[run + 1]):
            example[run, place[token]] = token
            counts[run, place[token]] += 1
            place[token] += run * width
    return place, example, counts


@vector_kernel
def _mean_values(
    products: Array, scale: Array, bias: Array, place: Array, counts: Array, values: Array
) -> None:
    for token in range(len(place)):
        product, mean = products[token], values[place[token]]
        share = np.float32(1) / counts[place[token]]
        for j in range(len(mean)):
            mean[j] += share * (np.float32(product[j]) * scale[j] + bias[j])
