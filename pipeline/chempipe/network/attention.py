"""Luo et al.'s attention layer, equations 5 to 8."""

import numpy as np
import torch
from torch import Tensor, nn

from chempipe.buffers import Array
from chempipe.network.buckets import Buckets, tensor
from chempipe.network.config import NetworkConfig
from chempipe.network.tanh import tanh

ABSENT = -1e9  # the bias of a padded place


class Attention(nn.Module):
    def __init__(self, config: NetworkConfig, input_size: int) -> None:
        super().__init__()
        self.alignment = config.attention
        self.key = nn.Linear(input_size, config.key_size, bias=False)
        self.key_bias = nn.Parameter(torch.zeros(config.key_size))
        if self.alignment == "perceptron":
            self.W_a = nn.Parameter(torch.randn(2, config.key_size) / config.key_size**0.5)
        else:  # a weight for each coordinate, kept as its logarithm so that it stays positive
            start = 2.0 if self.alignment == "cosine" else 0.0
            self.W_a = nn.Parameter(torch.full((config.key_size,), start))
        # W_g's two halves, one above the other. As g is a weighted sum of h, its half is applied
        # to h before summing, which leaves less to sum.
        self.W_g = nn.Linear(2 * config.lstm_size, 2 * config.mixed_size)

    def keys(self, projected: Tensor) -> Tensor:
        """projected: [..., key_size], what `key` makes of the embeddings."""
        return tanh(projected.float()) + self.key_bias

    def weights(self, u: Tensor, bias: Tensor) -> Tensor:
        """u: [runs, n, key_size]; bias: [runs, 1, n], added to scores. Returns α: [runs, n, n]."""
        # Always in fp32: the Euclidean score is a small difference of large terms.
        with torch.autocast(u.device.type, enabled=False):
            if self.alignment == "perceptron":
                target, other = (u @ self.W_a.T).unbind(-1)
                scores = tanh(target[:, :, None] + other[:, None, :]) + bias
            elif self.alignment == "manhattan":
                scaled = u * self.W_a.exp()
                scores = bias - torch.cdist(scaled, scaled, p=1)
            elif self.alignment == "cosine":
                unit = nn.functional.normalize(u, dim=-1)
                scores = torch.baddbmm(bias, unit * self.W_a.exp(), unit.mT)
            else:  # -|q - k|² is 2 q·k - |k|², but for a term that the softmax cancels
                scaled = u * self.W_a.exp()
                scores = torch.baddbmm(bias - (scaled * u).sum(-1)[:, None], 2 * scaled, u.mT)
            return scores.softmax(-1)

    def forward(self, u: Tensor, h: Tensor, borders: Array) -> Tensor:
        """u: [tokens, key_size]; h: [tokens, 2 * lstm_size]. Returns z: [tokens, mixed_size]."""
        values, own = self.W_g(h).chunk(2, dim=1)
        buckets = Buckets(borders, h.device)
        summed = []
        for keys, run, n in zip(buckets.pad(u), buckets.pad(values), buckets.lengths, strict=True):
            bias = np.where(np.arange(n[0]) < n[:, None, None], np.float32(0), np.float32(ABSENT))
            summed.append(self.weights(keys, tensor(bias, h.device)) @ run)
        return tanh(buckets.unpad(summed) + own)
