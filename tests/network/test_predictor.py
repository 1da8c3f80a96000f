import itertools

import numpy as np
import pytest
import torch

from chempipe.network import buckets, passes, predictor
from chempipe.network.bilstm import BiLSTM
from chempipe.network.inputs import WINDOW
from chempipe.network.kernels import products
from chempipe.network.predictor import Predictor
from tiny_models import TEXTS, random_model, tagged

VARIANTS = [
    {},
    {"attention": "cosine", "attention_scope": "sentence", "characters": "lstm"},
    {"attention": "manhattan", "lstm_scope": "document", "tune_vectors": True},
    {"attention": "perceptron", "attention_features": ("pos", "chunk"), "lstm_features": ()},
    {"attention_features": (), "characters": "none", "output": "softmax", "output_size": 0},
    {"attention": "none", "lstm_layers": 2, "character_window": 4},
]


def emission(model, texts=TEXTS, plain=False):
    inputs = model.encode(tagged(texts))
    return Predictor(model, plain=plain).lattice(inputs, "main").emission


@pytest.mark.parametrize("slack", [0, 400])
@torch.no_grad()
def test_the_bilstm_reads_each_run_alone(monkeypatch, slack):
    monkeypatch.setitem(buckets._SLACK, "cpu", slack)
    layer, x, borders = BiLSTM(3, 4), torch.randn(12, 3), np.array([0, 3, 4, 9, 12], np.int32)
    runs = [x[first:stop] for first, stop in itertools.pairwise(borders)]
    alone = [torch.cat([layer.onward(r)[0], layer.backward(r.flip(0))[0].flip(0)], 1) for r in runs]
    torch.testing.assert_close(layer(x, borders), torch.cat(alone))


@pytest.mark.parametrize("settings", VARIANTS)
def test_a_batch_equals_its_documents_one_by_one(settings):
    model = random_model(**settings)
    alone = np.concatenate([emission(model, [text], plain=True) for text in TEXTS])
    np.testing.assert_allclose(emission(model, plain=True), alone, atol=1e-5)


@pytest.mark.parametrize("settings", VARIANTS)
def test_the_cpu_kernels_match_plain_torch(settings):
    model, texts = random_model(**settings), TEXTS * 70
    np.testing.assert_allclose(emission(model, texts), emission(model, texts, True), atol=0.01)


def test_products_are_the_same_without_int8_instructions(monkeypatch):
    with_them = emission(random_model())
    monkeypatch.setattr(products, "HAS_INT8", False)
    np.testing.assert_array_equal(emission(random_model()), with_them)


def test_attention_carries_evidence_between_sentences():
    texts = ["Rats got QZ. QZ rose.", "Mice lack QZ. QZ rose."]
    for scope, carries in ("document", True), ("sentence", False):
        one, other = np.split(emission(random_model(attention_scope=scope), texts, True), 2)
        assert np.allclose(one[4:], other[4:], atol=1e-6) != carries


def test_long_texts_are_read_in_windows_of_whole_sentences():
    model = random_model()
    inputs = model.encode(tagged(["Rats got aspirin, once. " * 1000, "word " * 3000]))
    assert np.diff(inputs.windows).max() <= WINDOW + 256
    assert inputs.opens[inputs.windows[:-1]].all() and 6000 in inputs.windows


def test_very_many_distinct_words_are_taken_in_parts(monkeypatch):
    whole = emission(random_model(), plain=True)
    monkeypatch.setattr(predictor, "_MOST_WORDS", 16)
    np.testing.assert_allclose(emission(random_model(), plain=True), whole, atol=1e-5)


def test_running_out_of_memory_halves_the_batch(monkeypatch):
    model, texts, sizes = random_model(), TEXTS * 100, []
    expected, prepare = emission(model, texts, plain=True), passes.PlainPass.prepare

    def cramped(self, inputs, head):
        def score(batch):
            sizes.append(len(batch.word))
            if len(batch.word) > 1500:
                raise torch.OutOfMemoryError
            return prepare(self, inputs, head)(batch)

        return score

    monkeypatch.setattr(passes.PlainPass, "prepare", cramped)
    np.testing.assert_allclose(emission(model, texts, plain=True), expected, atol=1e-5)
    assert sizes[0] > 1500 >= sizes[-1]
