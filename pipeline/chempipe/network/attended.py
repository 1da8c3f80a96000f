"""What a network attends to when it reads a run of tokens."""

from collections.abc import Iterator

import numpy as np
import torch

from chempipe.buffers import Array
from chempipe.features.tagger import Tagged
from chempipe.network.model import Model


@torch.inference_mode()
def attended(
    model: Model, tagged: Tagged, first: Array, stop: Array
) -> Iterator[tuple[int, Array]]:
    """For each run, in text order: the first token in its attention's reach, and the weights of
    the tokens from there on. They are α, averaged over the run's tokens, and so sum to 1.

    A network without attention gives no weights.
    """
    network = model.network
    if not network.attention or not len(first):
        yield from ((token, np.empty(0, np.float32)) for token in first.tolist())
        return
    inputs = model.encode(tagged)
    keys = network.keys(network.words(inputs.words), inputs)
    borders = inputs.borders(network.config.attention_scope)
    reaches = np.searchsorted(borders, first, "right") - 1
    for reach in np.unique(reaches):
        origin, end = borders[reach : reach + 2].tolist()
        u = keys[None, origin:end]
        [alpha] = network.attention.weights(u, u.new_zeros(1, 1, end - origin))
        for run in np.flatnonzero(reaches == reach):
            yield origin, alpha[first[run] - origin : stop[run] - origin].mean(0).cpu().numpy()
