"""The model that training starts from: a new one, or another's weights under new output layers."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch

from chempipe.buffers import Array
from chempipe.errors import InputError
from chempipe.network.model import Model, ModelConfig
from chempipe.network.network import Heads
from chempipe.network.vocabulary import VECTOR_STEP, Vocabulary
from chempipe.training.examples import Material
from chempipe.training.recipe import Recipe

_LEAST_COUNT = 2  # rarer words stay unknown, so that the network learns what to do with those


def build_vocabulary(
    words: list[str], vectors: Array, materials: Sequence[Material], learned_words: int
) -> Vocabulary:
    """The pretrained words, then those of the corpora's commonest that are not among them."""
    scaled = (vectors - vectors.mean(0)) / (vectors.std(0) + 1e-9) if words else vectors
    steps = np.rint(np.pad(scaled, [(1, 0), (0, 0)]) / VECTOR_STEP).clip(-127, 127).astype(np.int8)
    pretrained = Vocabulary(words, steps, np.zeros(len(steps), np.int32))
    counts: Counter[str] = Counter()
    for tokens in (material.tagged.tokens for material in materials):
        spellings = tokens.words.to_pylist()
        found = zip(spellings, pretrained.rows(spellings), np.bincount(tokens.word), strict=True)
        for spelling, row, count in found:
            counts[words[row - 1] if row else spelling.lower()] += int(count)
    learned = [word for word, n in counts.most_common(learned_words) if n >= _LEAST_COUNT]
    known = set(words)
    added = [word for word in learned if word not in known]
    steps = np.pad(steps, [(0, len(added)), (0, 0)])
    vocabulary = Vocabulary(words + added, steps, np.zeros(len(steps), np.int32))
    vocabulary.learned[vocabulary.rows(learned)] = np.arange(1, len(learned) + 1)
    return vocabulary


def annotating_head(recipe: Recipe, path: Path, start: Model | None) -> str:
    """Its name, once all the heads' names are checked."""
    head = recipe.head or (start.config.head if start else "main")
    for name in head, *(corpus.head for corpus in recipe.corpora.values()):
        if "." in name or hasattr(torch.nn.ModuleDict(), name):
            raise InputError(f"{path}: torch does not allow a head named {name}. Rename it.")
    corpora = [recipe.corpora[name] for stage in recipe.stages.values() for name in stage.corpora]
    taught = {corpus.head or head for corpus in corpora if corpus.labels != "none"}
    if taught and head not in taught and not (start and start.config.heads.get(head)):
        raise InputError(
            f"{path}: no corpus trains the head {head}, which annotates. "
            f"Set `head` to {' or '.join(sorted(taught))}."
        )
    return head


def model_config(
    recipe: Recipe, head: str, materials: Sequence[Material], start: Model | None
) -> ModelConfig:
    """An output layer keeps the types that it had, and gains those of its corpora."""
    heads: Heads = {head: ()} | (start.config.heads if start else {})
    for material in materials:
        heads[material.head] = tuple(dict.fromkeys(heads.get(material.head, ()) + material.types))
    heads = {name: types for name, types in heads.items() if types or name == head}
    base = start.config if start else ModelConfig(network=recipe.network, heads=heads)
    features = tuple(dict.fromkeys(base.network.lstm_features + recipe.added_features))
    return ModelConfig(
        network=msgspec.structs.replace(base.network, lstm_features=features),
        heads=heads,
        labels=base.labels,
        repair=recipe.repair or base.repair,
        calibration=base.calibration,  # it stays if there is too little to fit another on
    )


@torch.no_grad()
def continued(start: Model, config: ModelConfig) -> Model:
    """Make a model with the weights of another, which may have had fewer types or features.

    An output layer's old tags keep their weights, and added features start with no effect.
    """
    model = Model.new(config, start.vocabulary)
    weights = model.network.state_dict()
    for name, old in start.network.state_dict().items():
        if weights[name].shape == old.shape:
            weights[name].copy_(old)
        elif name.endswith(".T"):
            kept = torch.tensor([*range(len(old) - 1), -1])
            weights[name][kept[:, None], kept] = old
        elif ".weight_ih" in name:
            weights[name].zero_()[:, : old.shape[1]] = old
        else:
            weights[name][: len(old)] = old
    return model
