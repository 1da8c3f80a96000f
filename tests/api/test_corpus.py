"""A corpus as tables and frames."""

import sys

import pytest

import chempipe
from workbench import citation, jsonl, medline


@pytest.fixture
def corpus(bench):
    bench.run("annotate", medline(1, *(citation(pmid, "aspirin") for pmid in (1, 2, 3))))
    revised = citation(1, "zorbamine for asthma", journal="K")
    bench.run("annotate", medline(2, revised, deleted=[(2, 1)]))
    return chempipe.Corpus("corpus")


def test_only_live_documents_and_their_mentions(corpus):
    assert corpus.documents("id").to_arrow().to_pydict() == {"id": ["3", "1"]}
    mentions = corpus.mentions("journal").to_arrow().select(["id", "text", "concepts", "journal"])
    assert [tuple(row.values()) for row in mentions.to_pylist()] == [
        ("3", "aspirin", ["MESH:D001241"], "J"),
        ("1", "zorbamine", [], "K"),
        ("1", "asthma", ["MESH:D001249"], "K"),
    ]
    assert [len(table) for table in corpus.mentions().tables()] == [1, 2]


def test_frames_hold_the_same(corpus):
    for rows in corpus.documents(), corpus.mentions("year"):
        frame, parts = rows.to_pandas(), rows.to_dask()
        assert frame["id"].tolist() == rows.to_arrow()["id"].to_pylist()
        assert parts.npartitions == 2
        assert parts.compute().reset_index(drop=True).equals(frame)


def test_an_emptied_corpus_keeps_its_columns(corpus, bench):
    bench.run("remove", "dumps/pubmed26n0001.xml.gz", "dumps/pubmed26n0002.xml.gz")
    assert (
        corpus.mentions().to_arrow().shape == corpus.mentions().to_dask().compute().shape == (0, 11)
    )


def test_mentions_are_not_silently_incomplete(corpus, bench):
    bench.run("ingest", jsonl("later.jsonl", {9: "aspirin"}))
    with pytest.raises(chempipe.UsageError, match="1 document not annotated"):
        corpus.mentions()
    assert len(corpus.mentions(partial=True).to_arrow()) == 3
    assert corpus.documents().to_arrow()["mentions"].null_count == 1


def test_errors_say_what_to_do(corpus, monkeypatch):
    with pytest.raises(chempipe.UsageError, match="chempipe ingest"):
        chempipe.Corpus("absent")
    with pytest.raises(chempipe.UsageError, match=r"'title': not a column.*passages"):
        corpus.documents("title")
    rows = corpus.documents()
    monkeypatch.setitem(sys.modules, "pandas", None)
    for frame in rows.to_pandas, rows.to_dask:
        with pytest.raises(ImportError, match="pip install pandas"):
            frame()
