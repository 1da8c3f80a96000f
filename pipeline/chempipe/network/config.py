"""What a network is made of. The defaults are the bundled models' settings."""

from typing import Annotated, Literal

import msgspec

Size = Annotated[int, msgspec.Meta(ge=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Feature = str  # a key of `inputs.FEATURES`
Labels = dict[Feature, tuple[str, ...]]  # the labels of each feature, as its table's rows have them
Alignment = Literal["manhattan", "euclidean", "cosine", "perceptron"]
Scope = Literal["sentence", "document"]
Repair = Literal["none", "consistency", "abbreviations", "bc5cdr", "chemdner"]


class Config(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Settings that are read from a file and checked."""


class NetworkConfig(Config, frozen=True, kw_only=True):
    # A word: its pretrained vector, a learned one, its capitalisation and its characters.
    learned_size: Count = 32
    tune_vectors: bool = False  # add the learned vector to the pretrained one, at that one's size
    casing_size: Count = 4
    characters: Literal["none", "cnn", "lstm"] = "cnn"
    character_embedding: Size = 24
    character_size: Size = 128  # filters, or units each way
    character_window: Size = 5

    # Luo's Style I puts a feature in the first list, Style II in the second, Style III in both.
    lstm_features: tuple[Feature, ...] = ("pos", "chunk", "dictionary", "space")
    attention_features: tuple[Feature, ...] = ("dictionary",)
    pos_size: Size = 16
    chunk_size: Size = 8
    dictionary_size: Size = 16
    space_size: Size = 4
    names_size: Size = 8  # of each entity type's own dictionary feature

    lstm_size: Size = 128  # units each way
    lstm_layers: Size = 1
    lstm_scope: Scope = "sentence"

    attention: Alignment | Literal["none"] = "euclidean"
    attention_scope: Scope = "document"
    key_size: Size = 32
    mixed_size: Size = 64  # of z, Luo's equation 8

    output_size: Count = 32  # of the tanh layer, Luo's equations 1 and 9; 0 leaves it out
    output: Literal["crf", "softmax"] = "crf"

    @property
    def features(self) -> tuple[Feature, ...]:
        return tuple(dict.fromkeys(self.lstm_features + self.attention_features))

    def feature_size(self, feature: Feature) -> int:
        size: int = getattr(self, f"{feature}_size", self.names_size)
        return size


class Dropout(Config, frozen=True, kw_only=True):
    word: Share = 0.0  # of a word's vectors, throughout a batch: it then reads as unknown
    embedding: Share = 0.0  # of the numbers in a word's embedding, likewise throughout a batch
    input: Share = 0.0  # of the BiLSTM's input
    output: Share = 0.0  # of each BiLSTM layer's output


NO_DROPOUT = Dropout()
