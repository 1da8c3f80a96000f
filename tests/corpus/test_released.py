"""A corpus and its exports, as release 0.1.0 wrote them."""

import json
import shutil
from pathlib import Path

import pytest

import chempipe
from chempipe import bundles
from chempipe.corpus.ledger import LEDGER
from chempipe.formats.write.options import SUFFIXES
from workbench import archive, article, citation, exported, medline, snapshot, titles

RELEASED = Path(__file__).parents[1] / "released" / "corpus-and-exports"


@pytest.fixture(autouse=True)
def released(bench):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True, copy_function=shutil.copy)


@pytest.mark.parametrize("format_", ["pubtator", "bioc-json", "conll"])
def test_it_exports_unchanged(bench, format_):
    bench.run("status", "--verify")
    bench.run("export", "--format", format_, "--out", "again")
    old, new = (snapshot(folder, f"*{SUFFIXES[format_]}") for folder in ("plain", "again"))
    if format_ == "conll":  # whose tags are made afresh, with today's dictionary
        old, new = (
            {name: [line.split(b"\t")[:3] + line.split(b"\t")[6:] for line in text.splitlines()]}
            for files in (old, new)
            for name, text in [min(files.items())]
        )
    assert old == new and old
    assert snapshot("corpus") == snapshot(RELEASED / "corpus")


@pytest.mark.parametrize("format_", SUFFIXES)
def test_its_mentions_go_into_every_format(bench, format_):
    assert bench.json("export", "--format", format_, "--years", "2020:")["mentions"] == 2


def test_the_fields_that_it_lacks_are_null(bench):
    fields = ["text", "names", "linked_by", "sentence"]
    first = chempipe.Corpus().mentions().to_arrow().select(fields).to_pylist()[0]
    assert list(first.values()) == ["Lithium", [None], None, None]
    lines = bench.run("export", "--format", "sentences", "--language", "eng", "--out", "-").stdout
    assert json.loads(lines)["text"] == "Haloperidol caused catalepsy."
    assert "Lithium" in bench.run("show", "paper").stdout


def test_its_folders_keep_their_options(bench):
    assert bench.json("export", "--out", "biorex")["set_aside"] == []
    assert snapshot("biorex", "p*") == snapshot(RELEASED / "biorex", "p*")


def test_its_default_model_stays_the_network_that_it_was(bench, monkeypatch):
    fingerprint, default = bundles.fingerprint, bundles.find_model("default")
    monkeypatch.setattr(bundles, "fingerprint", lambda p: "new" if p == default else fingerprint(p))
    assert bench.json("status")["model"] == "bc5cdr"
    bench.run("annotate")
    assert json.loads(Path("annotations/manifest.json").read_text())["model"]["name"] == "bc5cdr"
    bench.run("annotate", "--model", "default")
    assert bench.json("status")["model"] == "default"


def test_a_delta_knows_the_passages_and_years_of_what_goes(bench):
    bench.run("remove", "paper", "pubmed26n0001")
    delta = "export", "--changed-since", 3, "--out", "delta"
    bench.run(*delta, "--profile", "biorex")
    assert Path("delta/deleted.txt").read_text().split() == [d.id for d in exported("biorex")]
    bench.run(*delta, "--years", "2020:")
    assert Path("delta/deleted.txt").read_text() == "990000102\n"


def test_it_takes_bundles_and_becomes_format_2(bench):
    before = chempipe.Corpus().documents().to_arrow()
    assert before["license"].null_count == len(before)
    bench.run("ingest", archive("more.zip", {"PMC7.xml": article(7, "New")}))
    assert Path("corpus", LEDGER).read_text().startswith('{"format":2,')
    after = chempipe.Corpus().documents().to_arrow().to_pylist()
    assert [document for document in after if document["id"] != "PMC7"] == before.to_pylist()
    bench.run("annotate", "--out", "plain")
    assert ("PMC7", "New") in titles("plain") and len(titles("plain")) == len(before) + 1
    bench.run("status", "--verify")


def test_a_delta_across_the_upgrade(bench):
    update = medline(2, citation(990000103, "New"), deleted=[(990000101, 1)])
    bench.run("annotate", update, "--changed-since", 1, "--out", "delta")
    assert Path("delta/deleted.txt").read_text() == "draft\n990000101\n"
    assert [id_ for id_, _ in titles("delta")] == ["990000102", "990000103", "paper"]
    delta = "--changed-since", 1, "--out", "delta", "--profile", "biorex"
    assert "Export in full" in bench.run("export", *delta, status=1).stderr
