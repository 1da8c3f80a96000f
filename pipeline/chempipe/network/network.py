"""The one network: Att-BiLSTM-CRF, with every part that the papers vary set by its config."""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from chempipe.network.attention import Attention
from chempipe.network.bilstm import BiLSTM
from chempipe.network.buckets import tensor
from chempipe.network.config import NO_DROPOUT, Dropout, Feature, Labels, NetworkConfig
from chempipe.network.crf import CRF
from chempipe.network.embeddings import TagEmbedding, WordEmbedding
from chempipe.network.inputs import Inputs
from chempipe.network.tanh import Tanh
from chempipe.network.vocabulary import Vocabulary

Heads = dict[str, tuple[str, ...]]  # the entity types of each output layer


class Network(nn.Module):
    def __init__(
        self, config: NetworkConfig, vocabulary: Vocabulary, heads: Heads, labels: Labels
    ) -> None:
        super().__init__()
        self.config = config
        self.words = WordEmbedding(config, vocabulary)
        self.tags = TagEmbedding(config, labels)
        size = self.words.size + self.tags.size(config.lstm_features)
        self.layers = nn.ModuleList()
        for _ in range(config.lstm_layers):
            self.layers.append(BiLSTM(size, config.lstm_size))
            size = 2 * config.lstm_size
        self.attention = None
        if config.attention != "none":
            key_input = self.words.size + self.tags.size(config.attention_features)
            self.attention, size = Attention(config, key_input), config.mixed_size
        self.W_e: nn.Module = nn.Identity()
        if config.output_size:
            self.W_e = nn.Sequential(nn.Linear(size, config.output_size), Tanh())
            size = config.output_size
        chained = config.output == "crf"
        self.heads = nn.ModuleDict(
            {name: CRF(size, len(types), chained=chained) for name, types in heads.items()}
        )

    @property
    def device(self) -> torch.device:
        return self.words.learned.device

    def head(self, name: str) -> CRF:
        head = self.heads[name]
        assert isinstance(head, CRF)
        return head

    def embed(self, words: Tensor, inputs: Inputs, features: tuple[Feature, ...]) -> Tensor:
        """words: [words, size], from `self.words`. Returns x: [tokens, size + the features']."""
        tags = self.tags(inputs, features, self.device).to(words.dtype)
        word, tag = tensor(inputs.word, self.device), tensor(inputs.tag, self.device)
        return torch.cat([words.index_select(0, word), tags.index_select(0, tag)], dim=1)

    def keys(self, words: Tensor, inputs: Inputs) -> Tensor:
        """What attention compares: [tokens, key_size]."""
        assert self.attention
        # The key is linear in the embedding, so each word's and each tag's share is computed once.
        tags = self.tags(inputs, self.config.attention_features, self.device)
        from_word, from_tag = self.attention.key.weight.T.tensor_split([words.shape[1]])
        of_word = (words @ from_word).index_select(0, tensor(inputs.word, self.device))
        of_tag = (tags @ from_tag).index_select(0, tensor(inputs.tag, self.device))
        return self.attention.keys(of_word.float() + of_tag)

    def states(
        self, words: Tensor, inputs: Inputs, drop: Dropout = NO_DROPOUT, layers: int | None = None
    ) -> Tensor:
        """h: [tokens, 2 * lstm_size], after all of the BiLSTM's layers or the first `layers`."""
        h = dropout(self.embed(words, inputs, self.config.lstm_features), drop.input)
        borders = inputs.borders(self.config.lstm_scope)
        for layer in list(self.layers)[:layers]:
            h = dropout(layer(h, borders), drop.output)
        return h

    def forward(self, words: Tensor, inputs: Inputs, drop: Dropout = NO_DROPOUT) -> Tensor:
        """words: [words, size], from `self.words`. Returns e: [tokens, size], for a head."""
        return self.attend(self.states(words, inputs, drop), words, inputs)

    def attend(self, h: Tensor, words: Tensor, inputs: Inputs) -> Tensor:
        """The layers after the BiLSTM. h: [tokens, 2 * lstm_size]. Returns e, as `forward` does."""
        z = h
        if self.attention:
            borders = inputs.borders(self.config.attention_scope)
            z = self.attention(self.keys(words, inputs), z, borders)
        e: Tensor = self.W_e(z)
        return e
