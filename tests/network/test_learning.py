import torch

from chempipe.network.kernels.learning import tabled_states
from tiny_models import random_model, tagged


def test_the_training_kernel_has_the_states_and_gradients_of_the_stock_layer():
    model = random_model()
    network, inputs = model.network, model.encode(tagged())
    weights = torch.randn(len(inputs.word), 32)
    results = []
    for states in network.states, lambda *given: tabled_states(network, *given):
        network.zero_grad()
        h = states(network.words(inputs.words), inputs)
        (h * weights).sum().backward()
        found = {name: p.grad for name, p in network.named_parameters() if p.grad is not None}
        results.append({"h": h, **found})
    assert len(results[0]) > 12
    torch.testing.assert_close(*results, atol=2e-3, rtol=2e-3)
