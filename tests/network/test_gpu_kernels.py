"""The Triton kernels against the plain network: on a GPU, or else in Triton's interpreter."""

import os

import pytest
import torch

from chempipe.network.passes import GpuPass, PlainPass, fastest_pass
from tiny_models import TEXTS, random_model, tagged

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
if DEVICE == "cpu":
    os.environ["TRITON_INTERPRET"] = "1"
pytest.importorskip("triton")


@pytest.mark.parametrize(
    "settings",
    [
        {"lstm_size": 128, "key_size": 32, "mixed_size": 64},
        {"lstm_size": 20, "attention_scope": "sentence", "attention_features": ("pos", "chunk")},
    ],
)
@torch.inference_mode()
def test_they_match_plain_torch(settings):
    model = random_model(**settings)
    network = model.network.to(DEVICE)
    inputs = model.encode(tagged([*TEXTS, " ".join(TEXTS * 4), "Yes. " * 50]))
    fast, plain = (kind(network).prepare(inputs, "main")(inputs) for kind in (GpuPass, PlainPass))
    torch.testing.assert_close(fast, plain, atol=0.03, rtol=0)


def test_stock_operations_take_over_when_triton_cannot_run(monkeypatch, capsys):
    def refuse(*_):
        raise RuntimeError("no C compiler")

    network = random_model().network
    monkeypatch.setattr("chempipe.network.kernels.gpu.check", refuse)
    monkeypatch.setattr("chempipe.network.passes.Tabulator", lambda *_, **__: None)
    monkeypatch.setattr("chempipe.network.passes.gate_weights", lambda _: [None, torch.zeros(1)])
    monkeypatch.setattr(type(network), "device", torch.device("cuda"))
    assert isinstance(fastest_pass(network), PlainPass)
    assert "no C compiler" in capsys.readouterr().err
