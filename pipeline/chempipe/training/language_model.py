"""Pretraining on plain text: each direction of the first BiLSTM layer predicts its next word."""

import numpy as np
import torch
from torch import Tensor, nn

from chempipe.network.buckets import tensor
from chempipe.network.inputs import Inputs

_WORDS = 8192  # the commonest; the others are predicted as unknown
_SIZE = 192


class LanguageModel(nn.Module):
    def __init__(self, lstm_size: int) -> None:
        super().__init__()
        self.onward, self.backward = nn.Linear(lstm_size, _SIZE), nn.Linear(lstm_size, _SIZE)
        self.words = nn.Linear(_SIZE, _WORDS)

    def forward(self, h: Tensor, inputs: Inputs) -> Tensor:
        """h: [tokens, 2 * lstm_size]. Returns the summed loss, within sentences."""
        row = inputs.words.row[inputs.word].astype(np.int64)
        row[row >= _WORDS] = 0
        ignored, edge = -100, np.roll(inputs.opens, -1)
        following = np.where(edge, ignored, np.roll(row, -1))
        preceding = np.where(inputs.opens, ignored, np.roll(row, 1))
        onward, backward = h.chunk(2, dim=1)
        logits = self.words(torch.cat([self.onward(onward), self.backward(backward)]))
        wanted = tensor(np.concatenate([following, preceding]), h.device)
        return nn.functional.cross_entropy(logits, wanted, ignore_index=ignored, reduction="sum")
