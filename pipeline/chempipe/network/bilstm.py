"""A bidirectional LSTM over runs that lie end to end."""

import torch
from torch import Tensor, nn

from chempipe.buffers import Array
from chempipe.network.buckets import Buckets


class BiLSTM(nn.Module):
    """Two one-way LSTMs over padded runs: oneDNN, unlike for packed ones, has a kernel for that."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(input_size, size, batch_first=True)
        self.backward = nn.LSTM(input_size, size, batch_first=True)

    def forward(self, x: Tensor, borders: Array) -> Tensor:
        """x: [items, input_size]. Returns [items, 2 * size], the onward states first."""
        states = []
        for lstm in self.onward, self.backward:
            buckets = Buckets(borders, x.device, backwards=lstm is self.backward)
            states.append(buckets.unpad([lstm(runs)[0] for runs in buckets.pad(x)]))
        return torch.cat(states, dim=1)
