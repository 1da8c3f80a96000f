"""Vectors for distinct words and for distinct combinations of tags."""

import numpy as np
import torch
from torch import Tensor, nn

from chempipe.network.buckets import tensor
from chempipe.network.characters import CharacterCNN, CharacterLSTM
from chempipe.network.config import Feature, Labels, NetworkConfig
from chempipe.network.inputs import CASINGS, Inputs, Words
from chempipe.network.vocabulary import VECTOR_STEP, Vocabulary


class WordEmbedding(nn.Module):
    vectors: Tensor
    learned_rows: Tensor

    def __init__(self, config: NetworkConfig, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.from_numpy(vocabulary.vectors), persistent=False)
        self.register_buffer("learned_rows", torch.from_numpy(vocabulary.learned), persistent=False)
        self.tuned = config.tune_vectors
        vector_size = vocabulary.vectors.shape[1]
        learned_size = vector_size if self.tuned else config.learned_size
        self.learned = nn.Parameter(torch.zeros(int(vocabulary.learned.max()) + 1, learned_size))
        self.casing = nn.Parameter(torch.randn(CASINGS, config.casing_size))
        encoder = {"cnn": CharacterCNN, "lstm": CharacterLSTM}.get(config.characters)
        self.characters = encoder(config) if encoder else None
        self.size: int = vector_size + config.casing_size + (0 if self.tuned else learned_size)
        self.size += self.characters.size if self.characters else 0

    def forward(self, words: Words, dropout: float = 0.0) -> Tensor:
        """Returns [words, size]."""
        device, row = self.learned.device, words.row
        if dropout:
            row = np.where(torch.rand(len(row)).numpy() < dropout, 0, row)
        rows = tensor(row, device)
        pretrained = self.vectors.index_select(0, rows) * VECTOR_STEP
        learned = self.learned.index_select(0, self.learned_rows.index_select(0, rows))
        parts = [pretrained + learned] if self.tuned else [pretrained, learned]
        parts.append(self.casing.index_select(0, tensor(words.casing, device)))
        if self.characters:
            parts.append(self.characters(words.spelling).float())
        return torch.cat(parts, dim=1)


class TagEmbedding(nn.Module):
    """One table a feature, whichever layers read it."""

    def __init__(self, config: NetworkConfig, labels: Labels) -> None:
        super().__init__()
        self.tables = nn.ParameterDict(
            {kind: torch.randn(len(labels[kind]), config.feature_size(kind)) for kind in labels}
        )

    def size(self, features: tuple[Feature, ...]) -> int:
        return sum(self.tables[kind].shape[1] for kind in features)

    def forward(
        self, inputs: Inputs, features: tuple[Feature, ...], device: torch.device
    ) -> Tensor:
        """Returns [combinations, size(features)]."""
        parts = [self.tables[k].index_select(0, tensor(inputs.tags[k], device)) for k in features]
        return torch.cat([torch.empty(inputs.combinations, 0, device=device), *parts], dim=1)
