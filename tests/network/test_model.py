import json
from pathlib import Path

import msgspec
import numpy as np
import pytest

from chempipe.errors import InputError
from chempipe.network.model import Model
from chempipe.network.predictor import Predictor
from chempipe.network.vocabulary import Vocabulary
from tiny_models import random_model, tagged


def test_a_saved_model_finds_the_same_spans(tmp_path):
    model = random_model()
    model.save(tmp_path)
    before, after = (
        Predictor(m, plain=True).spans(tagged()) for m in (model, Model.load(tmp_path))
    )
    assert len(before) and before.first.tolist() == after.first.tolist()
    np.testing.assert_allclose(before.score, after.score, atol=0.01)


@pytest.mark.parametrize("name", ["weights.safetensors", "words.parquet", "model.json"])
def test_a_damaged_file_is_named(tmp_path, name):
    random_model().save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    with pytest.raises(InputError, match=name):
        Model.load(tmp_path)


def test_settings_that_do_not_fit_the_weights_are_named(tmp_path):
    random_model().save(tmp_path)
    path = tmp_path / "model.json"
    path.write_text(path.read_text().replace('"lstm_size": 16', '"lstm_size": 17'))
    with pytest.raises(InputError, match=r"model\.json: it does not fit"):
        Model.load(tmp_path)


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 3}))
    with pytest.raises(InputError, match="format version 3"):
        Model.load(tmp_path)


def test_words_are_found_exactly_then_in_lower_case_then_with_zeros():
    vocabulary = Vocabulary(["NO", "no", "p00"], np.zeros((4, 1), np.int8), np.zeros(4, np.int32))
    assert vocabulary.rows(["NO", "No", "P53", "other"]).tolist() == [1, 2, 3, 0]


def test_a_model_of_release_0_1_0_finds_what_it_did():
    folder = Path(__file__).parent.parent / "released/model"
    spans = Predictor(Model.load(folder), plain=True).spans(tagged())
    found = {key: getattr(spans, key).tolist() for key in ("first", "stop", "type")}
    assert found == json.loads((folder / "spans.json").read_text())


def test_a_model_keeps_the_labels_that_it_was_trained_with(tmp_path):
    """This one never saw the dictionary's diseases, and has its other labels in another order."""
    labels = {"dictionary": ("B-Chemical", "O", "I-Chemical", "?")}
    old = random_model()
    Model.new(msgspec.structs.replace(old.config, labels=labels), old.vocabulary).save(tmp_path)
    inputs = Model.load(tmp_path).encode(tagged(["Aspirin eased asthma"]))
    assert inputs.tags["dictionary"][inputs.tag].tolist() == [0, 1, 1]
