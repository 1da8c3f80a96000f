"""From a model and tagged text to scored spans."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from chempipe.buffers import Array
from chempipe.features.tagger import Tagged
from chempipe.network.buckets import tensor
from chempipe.network.crf import Lattice, exponentiated
from chempipe.network.inputs import WINDOW, Inputs, batches
from chempipe.network.model import Model
from chempipe.network.passes import PlainPass, fastest_pass
from chempipe.text.spans import Spans

_MOST_WORDS = 100_000  # distinct ones at a time: each has a row of 2 kB in the CPU's table


class Predictor:
    """Runs a model on its device. With `plain`, as the fp32 reference for the faster passes."""

    def __init__(self, model: Model, *, plain: bool = False) -> None:
        self.model = model
        self._pass = PlainPass(model.network) if plain else fastest_pass(model.network)

    def spans(self, tagged: Tagged) -> Spans:
        config = self.model.config
        inputs = self.model.encode(tagged)
        spans = self.lattice(inputs, config.head).spans(config.types)
        return replace(spans, score=calibrated(spans.score, *config.calibration))

    @torch.inference_mode()
    def lattice(self, inputs: Inputs, head: str) -> Lattice:
        """When a GPU runs out of memory, the batches are halved until they fit."""
        size = self._pass.batch_tokens
        while True:
            try:
                emission = exponentiated(self._scores(inputs, head, size))
                break
            except torch.OutOfMemoryError:
                if size <= WINDOW:
                    raise
                size //= 2
        transition = self.model.network.head(head).transition()
        return Lattice(
            emission=emission, transition=transition, sentences=inputs.borders("sentence")
        )

    def _scores(self, inputs: Inputs, head: str, size: int) -> Tensor:
        network, windows = self.model.network, np.arange(len(inputs.windows) - 1)
        if len(inputs.words.row) > _MOST_WORDS:
            halves = (inputs.take(half)[0].compact() for half in np.array_split(windows, 2))
            return torch.cat([self._scores(half, head, size) for half in halves])
        tags = network.head(head).P.out_features
        scores = torch.empty(len(inputs.word), tags, device=network.device)
        if len(windows):
            score = self._pass.prepare(inputs, head)
            for some in batches(inputs, size):
                batch, tokens = inputs.take(some)
                scores.index_copy_(0, tensor(tokens, network.device).long(), score(batch))
        return scores


def log_odds(probability: Array) -> Array:
    clipped = probability.astype(np.float64).clip(1e-6, 1 - 1e-6)
    odds: Array = np.log(clipped / (1 - clipped))
    return odds


def calibrated(probability: Array, slope: float, shift: float) -> Array:
    """Platt scaling."""
    scaled: Array = 1 / (1 + np.exp(-slope * log_odds(probability) - shift))
    return scaled.astype(np.float32)
