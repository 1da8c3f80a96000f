"""A Python program runs the whole pipeline."""

import json
from pathlib import Path

import pytest
import torch

import chempipe
from workbench import citation, exported, jsonl, medline, snapshot, titles, write


def test_ingest_annotate_export_and_remove(bench):
    corpus = chempipe.Corpus("mine", create=True)
    assert corpus.ingest(medline(1, citation(1, "aspirin asthma"))).documents == 1
    first = corpus.annotate(profile="biorex", types=["Disease"])
    assert (first.annotated, first.mentions) == (1, 1)
    assert exported()[0].rows == [("8", "14", "asthma", "DiseaseOrPhenotypicFeature", "D001249")]
    assert corpus.mentions().to_arrow()["text"].to_pylist() == ["aspirin", "asthma"]

    corpus.annotate(str(jsonl("b.jsonl", {2: "b"})), out="delta", changed_since=first.run)
    assert titles("delta") == [("2", "b")]
    assert corpus.remove("b.jsonl").documents == 1
    assert corpus.export("lines", format="jsonl").documents == 1
    bench.run("export", "--corpus", "mine", "--format", "jsonl", "--out", "same")
    assert snapshot("lines", "*.jsonl") == snapshot("same", "*.jsonl")
    assert corpus.tag().tagged == 1


def test_failures_are_raised_once_the_rest_is_done(bench):
    corpus = chempipe.Corpus(create=True)
    with pytest.raises(chempipe.IncompleteError, match=r"absent\.csv") as caught:
        corpus.annotate(jsonl("a.jsonl", {1: "a"}), "absent.csv")
    assert caught.value.summary.annotated == 1 and titles() == [("1", "a")]


@pytest.mark.parametrize(
    "wrong",
    [
        {"format": "csv"},
        {"profile": "pubtator"},
        {"min_score": float("nan")},
        {"years": "soon"},
        {"minscore": 0.5},
        {"model": "absent"},
        {"dictionary": "absent"},
        {"out": ""},
        {"workers": 0},
    ],
)
def test_a_wrong_argument_changes_nothing(bench, wrong):
    with pytest.raises(chempipe.UsageError):
        chempipe.Corpus(create=True).annotate(jsonl("a.jsonl", {1: "a"}), **wrong)
    assert [path.name for path in Path().iterdir()] == ["a.jsonl"]


def test_the_real_network_leaves_the_callers_torch_alone(tmp_path):
    write(tmp_path / "a.txt", "Haloperidol caused catalepsy.")
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        corpus = chempipe.Corpus(tmp_path / "corpus", create=True)
        corpus.annotate(tmp_path / "a.txt", gpus=0, out=tmp_path / "out", format="jsonl")
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)
    [first, _] = json.loads((tmp_path / "out/a-000.jsonl").read_text())["mentions"]
    assert (first["text"], first["concepts"]) == ("Haloperidol", ["MESH:D006220"])
