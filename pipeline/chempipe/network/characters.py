"""Encoders of a word's spelling, which they read as UTF-8 bytes."""

import numpy as np
import pyarrow as pa
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn

from chempipe.buffers import Array, ranges, string_buffers
from chempipe.network.bilstm import BiLSTM
from chempipe.network.buckets import Buckets, in_steps, tensor
from chempipe.network.config import NetworkConfig
from chempipe.network.tanh import tanh


def _bytes(spellings: pa.BinaryArray) -> tuple[Array, Array]:
    offsets, data = string_buffers(spellings)
    return offsets - offsets[0], data[offsets[0] : offsets[-1]].astype(np.int32)


class CharacterCNN(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.size, self.window = config.character_size, config.character_window
        self.embedding = nn.Embedding(256, config.character_embedding)
        self.filters = nn.Linear(self.window * config.character_embedding, self.size)

    def forward(self, spellings: pa.BinaryArray) -> Tensor:
        """Returns [words, size]."""
        borders, data = _bytes(spellings)
        device, margin = self.filters.weight.device, self.window // 2
        # Zeros go between the words, so that no window sees two of them.
        places = ranges(borders[:-1] + margin * np.arange(len(spellings)), np.diff(borders))
        spread = np.zeros(places[-1] + self.window, np.int32)
        spread[places + margin] = data
        windows = tensor(sliding_window_view(spread, self.window)[places], device)
        buckets = Buckets(borders, device)
        peaks = [
            in_steps(self._filter, w.flatten(0, 1), 128).view(*w.shape[:2], self.size).amax(1)
            for w in buckets.pad(windows)
        ]
        return tanh(torch.cat(peaks).index_select(0, tensor(np.argsort(buckets.order), device)))

    def _filter(self, windows: Tensor) -> Tensor:
        """windows: [places, window], of bytes. Returns [places, size]."""
        responses: Tensor = self.filters(self.embedding(windows).flatten(1))
        return responses


class CharacterLSTM(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.size = 2 * config.character_size
        self.embedding = nn.Embedding(256, config.character_embedding)
        self.lstm = BiLSTM(config.character_embedding, config.character_size)

    def forward(self, spellings: pa.BinaryArray) -> Tensor:
        """Returns [words, size]: the last state of each direction."""
        borders, data = _bytes(spellings)
        device = self.embedding.weight.device
        onward, backward = self.lstm(self.embedding(tensor(data, device)), borders).chunk(2, dim=1)
        last, first = tensor(borders[1:] - 1, device), tensor(borders[:-1], device)
        return torch.cat([onward.index_select(0, last), backward.index_select(0, first)], dim=1)
