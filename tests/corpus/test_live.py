"""Which record is live, what is annotated again, and what a delta holds."""

import json
import random
from pathlib import Path

import pytest

from chempipe.corpus import mentions, shards
from chempipe.formats import read
from workbench import citation, exported, jsonl, medline, snapshot, titles


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(read, "BATCH_ROWS", 4)
    monkeypatch.setattr(shards, "SHARD_ROWS", 4)
    monkeypatch.setattr(mentions, "_GROUP_ROWS", 2)


def apply(files):
    """The rules, written out plainly."""
    records = {}
    for number in sorted(files):
        added, deleted = files[number]
        records |= {(pmid, version): title for pmid, version, title in added}
        for key in deleted:
            records.pop(key, None)
    return {str(pmid): title for (pmid, _), title in sorted(records.items())}


@pytest.mark.parametrize("seed", range(6))
def test_any_history_equals_a_rebuild_and_its_deltas_add_up(bench, seed):
    rng = random.Random(seed)
    texts = ["aspirin", "no asthma", "a «b» aspirin", ""]
    files, states = {}, {0: {}}

    def key():
        return rng.randint(1, 9), rng.choice([1, 1, 1, 2, 3])

    for _ in range(8):
        number = rng.randint(1, 5)
        if number in files and rng.random() < 0.4:
            del files[number]
            bench.run("remove", f"pubmed26n{number:04}.xml.gz")
            summary = bench.json("annotate")
        else:
            added = [(*key(), rng.choice(texts)) for _ in range(rng.randint(0, 10))]
            files[number] = added, [key() for _ in range(rng.randint(0, 3))]
            records = (citation(pmid, title, version) for pmid, version, title in added)
            summary = bench.json("annotate", medline(number, *records, deleted=files[number][1]))
        now = states[summary["run"]] = apply(files)
        assert titles() == sorted(now.items())

        since = rng.choice(list(states))
        bench.run("export", "--changed-since", since, "--out", "delta")
        deleted = Path("delta/deleted.txt").read_text().split()
        assert set(deleted) == states[since].keys() - now.keys()
        kept = {id_: title for id_, title in states[since].items() if id_ not in deleted}
        assert kept | dict(titles("delta")) == now

    paths = [f"dumps/pubmed26n{number:04}.xml.gz" for number in files]
    bench.run("annotate", *paths, "--corpus", "rebuilt", "--out", "again")
    assert snapshot("again", "*.pubtator") == snapshot("annotations", "*.pubtator")
    status = bench.json("status", "--verify")
    assert status["read"] == sum(len(added) for added, _ in files.values())
    assert status["read"] == sum(status[k] for k in ("documents", "superseded", "deleted"))


def test_each_record_has_one_fate(bench):
    medline(1, *(citation(pmid, "Old") for pmid in range(1, 5)), citation("x", "Bad"))
    medline(4, citation(1, "New"), citation(2, "Two", 2), deleted=[(3, 1), (99, 1)])
    bench.run("annotate", "dumps", status=1)
    counts = {"read": 7, "documents": 3, "superseded": 2, "deleted": 1, "rejected": 1}
    status, manifest = (
        bench.json("status"),
        json.loads(Path("annotations/manifest.json").read_text()),
    )
    assert counts.items() <= status.items() and counts.items() <= manifest["counts"].items()
    assert status["gaps"] == manifest["gaps"] == ["pubmed26n0002", "pubmed26n0003"]
    text = bench.run("status").stdout
    assert "pubmed26n0002 to pubmed26n0003" in text and "PMID is 'x'" in text


def test_nlm_wins_and_other_pubmed_files_apply_as_ingested(bench):
    medline(1, citation(1, "NLM"))
    first = medline("z.xml", citation(1, "z"), citation(2, "z"))
    second = medline("a.xml", citation(2, "a"))
    bench.run("annotate", "dumps", first, second, jsonl("own.jsonl", {1: "Own"}))
    assert titles() == [("1", "NLM"), ("1", "Own"), ("2", "a")]


def test_only_new_text_is_annotated_and_only_changes_are_in_a_delta(bench):
    base = medline(1, *(citation(pmid, f"{pmid * '.'} aspirin") for pmid in range(1, 9)))
    run = bench.json("annotate", base)["run"]
    before = {document.id: document for document in exported()}
    revised = [citation(pmid, f"{pmid * '.'} aspirin") for pmid in (8, 1)]
    revised += [citation(3, "... aspirin", journal="Moved"), citation(2, "asthma")]
    summary = bench.json("annotate", medline(2, *revised, deleted=[(4, 1)]))
    assert (summary["annotated"], summary["reused"]) == (1, 3)
    assert all(document == before[document.id] for document in exported() if document.id != "2")

    bench.run("export", "--changed-since", run, "--out", "delta")
    bench.run("export", "--changed-since", run, "--out", "delta", "--format", "bioc-json")
    assert titles("delta") == [("2", "asthma")]
    assert Path("delta/deleted.txt").read_text() == "4\n"
    [collection] = map(json.loads, snapshot("delta", "*.bioc.json").values())
    assert [document["id"] for document in collection["documents"]] == ["3", "2"]


def test_a_changed_input_keeps_the_mentions_of_its_unchanged_text(bench):
    run = bench.json("annotate", jsonl("in.jsonl", {1: "aspirin", 2: "b", 3: "c"}))["run"]
    changed = jsonl("in.jsonl", {2: "asthma", 1: "aspirin"})
    summary = bench.json("annotate", changed, "--changed-since", run, "--out", "delta")
    assert (summary["annotated"], titles("delta")) == (1, [("2", "asthma")])
    assert Path("delta/deleted.txt").read_text() == "3\n"
    assert len(list(Path("corpus/mentions").iterdir())) == 1


def test_new_annotating_code_redoes_everything(bench, monkeypatch):
    run = bench.json("annotate", jsonl("in.jsonl", {1: "aspirin", 2: "b"}))["run"]
    assert bench.json("annotate")["annotated"] == 0
    monkeypatch.setattr("chempipe.bundles.ANNOTATOR_VERSION", 0)
    result = bench.run("annotate", "--changed-since", run, "--out", "delta", "--json")
    summary = json.loads(result.stdout)
    assert summary["annotated"] == summary["documents"] == 2
    assert "mentions are replaced" in result.stderr


def test_a_delta_sends_again_the_live_documents_that_share_a_deleted_id(bench):
    medline(1, citation(1, "NLM"), citation(2, "Deleted"), citation(4, "Untouched"))
    paths = (
        jsonl("a.jsonl", {1: "Removed", 3: "Removed"}),
        jsonl("b.jsonl", {2: "b", 3: "b", 4: "b"}),
    )
    run = bench.json("annotate", "dumps", *paths)["run"]
    bench.run("remove", "a.jsonl")
    bench.run("annotate", medline(2, deleted=[(2, 1)]), "--changed-since", run, "--out", "delta")
    assert Path("delta/deleted.txt").read_text() == "1\n2\n3\n"
    assert titles("delta") == [("1", "NLM"), ("2", "b"), ("3", "b")]
