"""The weights that the viewer shows are those that the network uses."""

import numpy as np
import pytest
import torch

from chempipe.network.attended import attended
from tiny_models import TEXTS, random_model, tagged

FIRST, STOP = np.array([0, 6]), np.array([1, 8])


@pytest.mark.parametrize("alignment", ["euclidean", "manhattan", "cosine", "perceptron"])
def test_weights_are_those_of_the_forward_pass(alignment, monkeypatch):
    model, text = random_model(attention=alignment), tagged(TEXTS[:1])
    network, inputs, used = model.network, model.encode(text), []
    shown = list(attended(model, text, FIRST, STOP))
    weights = network.attention.weights
    monkeypatch.setattr(
        network.attention, "weights", lambda *given: used.append(weights(*given)) or used[-1]
    )
    with torch.no_grad():
        network(network.words(inputs.words), inputs)
    for (origin, row), first, stop in zip(shown, FIRST, STOP, strict=True):
        assert origin == 0
        assert row == pytest.approx(used[0][0, first:stop].mean(0).numpy(), abs=1e-6)


def test_sentence_attention_stays_in_its_sentence():
    shown = attended(random_model(attention_scope="sentence"), tagged(TEXTS[:1]), FIRST, STOP)
    assert [(origin, len(row)) for origin, row in shown] == [(0, 5), (5, 10)]


def test_no_attention_gives_no_weights():
    shown = attended(random_model(attention="none"), tagged(), FIRST, STOP)
    assert [len(row) for _, row in shown] == [0, 0]
