import importlib.util
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from chempipe import bundles
from chempipe.annotator import Annotator
from chempipe.cli import main
from chempipe.errors import InputError, UsageError
from chempipe.network.model import Model
from chempipe.network.predictor import Predictor
from chempipe.training import loop
from chempipe.training.recipe import find_recipe, load_recipe
from chempipe.training.start import continued, model_config
from chempipe.training.train import Trainer
from invented_corpus import RECIPE, pubtator
from tiny_models import passages, tagged, tagger

TEXT = "Rats given morphine developed renal failure."


@pytest.fixture
def train(tmp_path, monkeypatch):
    monkeypatch.setattr("chempipe.training.train.Tagger", lambda _: tagger())
    monkeypatch.setattr("chempipe.annotator.Tagger", lambda *_: tagger())
    monkeypatch.setattr("chempipe.training.folder.draw_curves", lambda *_: None)
    (tmp_path / "train.pubtator").write_text(pubtator(40, 1))
    (tmp_path / "dev.pubtator").write_text(pubtator(10, 2))
    (tmp_path / "recipe.toml").write_text(RECIPE)

    def run(*settings, out="model", recipe=tmp_path / "recipe.toml"):
        trainer = Trainer(data=tmp_path, work=tmp_path / "work", device="cpu")
        return trainer.train(recipe, tmp_path / out, settings)

    return run


def found(model):
    [mentions] = Annotator(model, bundles.DICTIONARY).annotate(passages([TEXT])).to_pylist()
    return [(m["text"], m["type"]) for m in mentions]


def test_the_command_trains_a_model_that_annotates(tmp_path):
    for name, content in ("train.pubtator", pubtator(40, 1)), ("dev.pubtator", pubtator(10, 2)):
        (tmp_path / name).write_text(content)
    (tmp_path / "r.toml").write_text(RECIPE.replace("\n", "\r\n"), "utf-8-sig")
    places = ["--data", str(tmp_path), "--out", str(tmp_path / "model")]
    result = CliRunner().invoke(main, ["train", str(tmp_path / "r.toml"), *places, "--json"])
    assert json.loads(result.stdout)["epochs"][-1]["f1"] == {
        "dev Chemical": 100,
        "dev Disease": 100,
    }
    assert found(tmp_path / "model") == [("morphine", "Chemical"), ("renal failure", "Disease")]
    assert (tmp_path / "model/curves.png").read_bytes().startswith(b"\x89PNG")


def test_an_interrupted_run_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    train(out="whole")
    epoch, calls = loop._epoch, []

    def interrupted(*arguments):
        calls.append(arguments[3])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return epoch(*arguments)

    monkeypatch.setattr(loop, "_epoch", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train()
    train()
    assert calls == [0, 1, 2, 2, 3]
    assert bundles.fingerprint(tmp_path / "model") == bundles.fingerprint(tmp_path / "whole")
    train("seed = 2", out="other")
    assert bundles.fingerprint(tmp_path / "other") != bundles.fingerprint(tmp_path / "whole")


def test_early_stopping_keeps_the_best_epoch(train, tmp_path, monkeypatch):
    scores = iter([50, 70, 60, 70, 50, 70])
    monkeypatch.setattr("chempipe.training.train.Validator.f1", lambda _: {"x": next(scores)})
    constant = 'stages.main.schedule = "constant"'
    assert len(train(constant, "stages.main.epochs = 9", "stages.main.patience = 2")) == 4
    train(constant, "stages.main.epochs = 2", out="two")
    assert bundles.fingerprint(tmp_path / "model") == bundles.fingerprint(tmp_path / "two")


def test_other_work_is_never_trained_over(train, tmp_path):
    train("stages.main.epochs = 1")
    with pytest.raises(UsageError, match="another recipe"):
        train()
    (tmp_path / "train.pubtator").write_text(pubtator(40, 3))
    with pytest.raises(UsageError, match="other data"):
        train("stages.main.epochs = 1")


@pytest.mark.parametrize("name", ["recipe.json", "history.json", "words.parquet", "model.json"])
def test_a_users_files_are_never_written_over(train, tmp_path, name):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / name).write_text("mine")
    with pytest.raises(UsageError, match=f"{name}: training would write over it"):
        train()
    with pytest.raises(UsageError, match="it holds the data"):
        train(out=".")
    assert [file.read_text() for file in (tmp_path / "model").iterdir()] == ["mine"]


def test_other_vectors_are_other_data(train, tmp_path):
    settings = 'vectors.file = "v.txt"', "stages.main.epochs = 1"
    (tmp_path / "v.txt").write_text("2 1\nrats 1\nmice 2\n")
    train(*settings)
    (tmp_path / "v.txt").write_text("2 1\nrats 2\nmice 1\n")
    with pytest.raises(UsageError, match="other data"):
        train(*settings)


def test_a_student_learns_from_teachers_that_were_pretrained(train, tmp_path):
    (tmp_path / "plain.pubtator").write_text(pubtator(60, 4, types=("", "")))
    text = 'extends = "recipe.toml"\ncorpora.train = {files = ["plain.pubtator"], labels = "%s"}\n'
    (tmp_path / "lm.toml").write_text(text % "none" + "validation = []\nstages.main.epochs = 1")
    (tmp_path / "teacher.toml").write_text(
        'extends = "recipe.toml"\nstart_from = "lm.toml"\nnetwork = false'
    )
    (tmp_path / "student.toml").write_text(
        text % "teachers" + 'teachers = ["teacher.toml"]\nteacher_seeds = [1, 2]'
    )
    assert train(recipe=tmp_path / "student.toml")[-1].mean_f1 == 100
    assert {p.name for p in (tmp_path / "work").iterdir()} == {"lm-1", "teacher-1", "teacher-2"}


def test_fine_tuning_adds_a_type_and_keeps_the_others(train, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/labels.txt").write_text(pubtator(24, 5, types=("Drug", "")))
    settings = (
        'corpora.mine.files = ["mine/*"]',
        "stages.tune = {epochs = 6, learning_rate = 0.004}",
    )
    train(*settings, recipe=find_recipe("fine-tune"))
    assert found(tmp_path / "model") == [
        ("Rats", "Species"),
        ("morphine", "Drug"),
        ("renal failure", "Disease"),
    ]
    configs = [Model.load(f).config for f in (tmp_path / "model", bundles.find_model("default"))]
    assert configs[0].calibration == configs[1].calibration  # too few mistakes to fit another


def test_vectors_are_trained_and_kept(train, tmp_path):
    train('vectors.text = ["train.pubtator"]', "stages.main.epochs = 1")
    vocabulary = Model.load(tmp_path / "model").vocabulary
    assert vocabulary.vectors.shape[1] == 100
    assert vocabulary.vectors[vocabulary.rows(["Aspirin"])].any()


def test_the_vectors_command_needs_enough_text(tmp_path):
    (tmp_path / "a.txt").write_text("Zinc and iron and salt.")
    command = ["vectors", str(tmp_path / "a.txt"), "--out", str(tmp_path / "v.bin")]
    assert "no word occurs 3 times" in CliRunner().invoke(main, command).stderr
    result = CliRunner().invoke(main, [*command, "--min-count", "2", "--json"])
    assert json.loads(result.stdout)["words"] == 1


def paper_rows():
    path = Path(__file__).parents[2] / "workflows/papers.py"
    spec = importlib.util.spec_from_file_location("papers", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return {row.name: row for row in module.rows()}


@pytest.mark.parametrize(
    "name",
    [
        *("luo/cdr/att-manhattan", "luo/cdr/att-cosine", "luo/cdr/att-perceptron"),
        *("luo/cdr/att-sent", "luo/cdr/bilstm-doc", "luo/cdr/att+all-III", "luo/cdr/bilstm+post"),
        *("zhai/softmax/none", "zhai/crf+gazetteer/cnn", "zhai/crf/lstm"),
    ],
)
def test_the_papers_variants_train_and_annotate(train, tmp_path, name):
    row = paper_rows()[name]
    settings = [f"network.{key} = {json.dumps(value)}" for key, value in row.network.items()]
    settings += [
        "vectors = false",
        "network = {tune_vectors = false, learned_size = 8, lstm_size = 12}",
    ]
    settings += ['corpora.train.files = ["train.pubtator"]', f'repair = "{row.repair}"']
    settings += [
        'stages.train = {epochs = 3, batch = 4, optimiser = "nadam", learning_rate = 0.03}'
    ]
    train(*settings, recipe=find_recipe(row.recipe))
    assert found(tmp_path / "model")[0] == ("morphine", "Chemical")


def test_sgd_lowers_the_loss(train):
    first, *_, last = train('stages.main = {optimiser = "sgd", learning_rate = 0.05}')
    assert last.loss < first.loss / 2


@pytest.mark.parametrize("name", ["default", "chemdner", "parts/teacher", "parts/language-model"])
def test_bundled_recipes_read_no_test_split(name):
    corpora = load_recipe(find_recipe(name)).used_corpora().values()
    files = [file for corpus in corpora for file in corpus.files]
    tests = [Path(f"gold/{corpus}/test.pubtator.gz") for corpus in ("bc5cdr", "chemdner")]
    assert files and not any(test.match(file) for test in tests for file in files)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("network.lstm_sise = 3", "lstm_sise"),
        ('network.attention = "dot"', "attention"),
        ("stages.main.corpora.other = 1", "corpora.other"),
        ('validation = ["train"]', "both trains and validates"),
        ('corpora.train.files = ["none*"]', "no such file"),
        ('corpora.train.types = ["Gene"]', "no mentions of Gene"),
        ('start_from = "default"', "decides the network"),
        ("validation = []\nstages.main.patience = 1", "needs validation"),
        ('head = "train"', "head named train"),
        ('corpora.train.head = "v1.2"', "head named v1.2"),
        ('corpora.train.head = "other"', "no corpus trains the head main"),
        ("seed = -1", "seed"),
        (
            'network = {learned_size=0, casing_size=0, characters="none", lstm_features=[]}',
            "no inputs",
        ),
        ("stages.main.corpora.train = inf", "corpora"),
        ('corpora.dev.labels = "teachers"', "Name them in `teachers`"),
        ("network.tune_vectors = true", "needs vectors"),
        ('teachers = ["recipe.toml"]', "needs its own model"),
    ],
)
def test_a_recipes_mistakes_are_named(train, tmp_path, setting, message):
    with pytest.raises(InputError, match=message):
        train(setting)
    assert not (tmp_path / "model").exists()


def test_a_changed_starting_model_is_other_data(train, tmp_path):
    short = "stages.main.epochs = 1"
    tune = short, "network = false", f'start_from = "{tmp_path / "start"}"'
    train(short, out="start")
    train(*tune)
    shutil.rmtree(tmp_path / "start")
    train(short, "seed = 2", out="start")
    with pytest.raises(UsageError, match="other data"):
        train(*tune)


def test_added_features_start_with_no_effect(train, tmp_path):
    train(out="first")
    first = Model.load(tmp_path / "first")
    recipe = load_recipe(find_recipe("fine-tune"), ['added_features = ["Gene"]'])
    wider = continued(first, model_config(recipe, "main", [], first))
    text = tagged(["Morphine raised TP53 and caused renal failure."])
    before, after = (
        Predictor(model, plain=True).lattice(model.encode(text), "main") for model in (first, wider)
    )
    assert after.emission == pytest.approx(before.emission, abs=1e-5)
    assert "Gene" in wider.config.labels and "Gene" not in first.config.labels


def test_fine_tuning_reads_bioreds_types_as_ours(train, tmp_path):
    for name in "train.pubtator", "dev.pubtator":
        labels = (tmp_path / name).read_text().replace("\tChemical\t", "\tChemicalEntity\t")
        assert "ChemicalEntity" in labels
        (tmp_path / name).write_text(labels)
    train("stages.main.batch_tokens = 60")
    assert found(tmp_path / "model") == [("morphine", "Chemical"), ("renal failure", "Disease")]
