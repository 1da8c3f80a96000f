import itertools

import numpy as np
import pytest
import torch

from chempipe.network.attention import Attention
from chempipe.network.config import NetworkConfig


def score(alignment, W_a, x_t, x_j):
    """Equation 6."""
    if alignment == "manhattan":
        return (W_a.exp() * (x_t - x_j).abs()).sum()
    if alignment == "euclidean":
        return (W_a.exp() * (x_t - x_j)) @ (x_t - x_j)
    if alignment == "cosine":
        return W_a.exp() @ (x_t * x_j) / (x_t.norm() * x_j.norm())
    return torch.tanh(W_a.flatten() @ torch.cat([x_t, x_j]))


@pytest.mark.parametrize("alignment", ["manhattan", "euclidean", "cosine", "perceptron"])
@torch.no_grad()
def test_it_follows_the_papers_equations(alignment):
    torch.manual_seed(0)
    layer = Attention(NetworkConfig(attention=alignment, lstm_size=3, key_size=4, mixed_size=5), 7)
    layer.W_a.normal_()
    borders = np.array([0, 5, 6, 15], np.int32)
    u, h = torch.randn(15, 4) / 2, torch.randn(15, 6)
    W_g, bias = torch.cat(layer.W_g.weight.chunk(2), dim=1), sum(layer.W_g.bias.chunk(2))
    expected = []
    for first, stop in itertools.pairwise(borders):
        for t in range(first, stop):
            scores = torch.stack(
                [score(alignment, layer.W_a, u[t], u[j]) for j in range(first, stop)]
            )
            if alignment in ("manhattan", "euclidean"):
                scores = scores.max() - scores
            alpha = scores.exp() / scores.exp().sum()  # equation 5
            g = alpha @ h[first:stop]  # equation 7
            expected.append(torch.tanh(W_g @ torch.cat([g, h[t]]) + bias))  # equation 8
    torch.testing.assert_close(layer(u, h, borders), torch.stack(expected))
