"""Small random networks over invented text."""

import functools

import numpy as np
import pyarrow as pa
import torch

from chempipe import bundles
from chempipe.features.tagger import Tagger
from chempipe.network.config import NetworkConfig
from chempipe.network.model import Model, ModelConfig
from chempipe.network.vocabulary import Vocabulary
from chempipe.schema import PASSAGE

TEXTS = [
    "Aspirin eased the asthma. The asthma came back, and aspirin was stopped. No harm was seen.",
    "",
    "β-Carotene and 2,4-dichlorophenoxyacetylaminobenzylidenehydrazide in rats.",
    "x",
    "Lithium caused tremor in rats. Lithium was stopped.",
]
SIZES = {"lstm_size": 16, "character_size": 8, "key_size": 8, "mixed_size": 12, "output_size": 6}


@functools.cache
def tagger():
    return Tagger(bundles.DICTIONARY)


def passages(texts):
    return pa.array([[(0, "text", text, [])] for text in texts], pa.list_(PASSAGE))


def tagged(texts=TEXTS):
    return tagger().tag(passages(texts))


def random_model(**settings):
    torch.manual_seed(0)
    words = ["the", "aspirin", "asthma", "rats", "."]
    vectors = np.random.default_rng(0).integers(-8, 8, (len(words) + 1, 10), np.int8)
    vocabulary = Vocabulary(words, vectors, np.array([0, 1, 2, 0, 3, 0], np.int32))
    network = NetworkConfig(**SIZES | settings)
    config = ModelConfig(network=network, heads={"main": ("Chemical", "Disease")})
    model = Model.new(config, vocabulary)
    with torch.no_grad():
        model.network.head("main").P.bias[0] = -1  # so that it finds mentions
        for weight in model.network.parameters():
            weight += 0.2 * torch.randn_like(weight)
    return model
