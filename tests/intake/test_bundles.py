"""Small files share shards, and each can still change, move or go alone."""

import gzip
import random
import shutil
from pathlib import Path

import duckdb
import pytest

from chempipe.corpus import shards
from chempipe.intake import intake
from workbench import archive, article, citation, exported, medline, snapshot, titles, write


@pytest.fixture(autouse=True)
def shards_of_ten(bench, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ROWS", 10)
    monkeypatch.setattr(intake, "FEW_FILES", 2)


@pytest.fixture
def folder(bench):
    for number in range(10, 35):
        write(f"pmc/PMC{number}.xml", article(number, f"aspirin {number}"))
    bench.run("annotate", "pmc")


def changed(before):
    after = snapshot("annotations", "*.pubtator")
    return sorted(name for name in before | after if before.get(name) != after.get(name))


def test_one_file_changes_comes_or_goes_and_only_its_shard_is_done_again(bench, folder):
    assert len(snapshot("corpus/documents")) == 3 and bench.json("status")["inputs"] == 25
    stored = snapshot("corpus")
    assert bench.json("ingest", "pmc")["unchanged"] == 25 and snapshot("corpus") == stored

    for name, text, shard in ("PMC12", "asthma", "pmc-000"), ("PMC99", "asthma", "pmc_3-000"):
        before = snapshot("annotations", "*.pubtator")
        write(f"pmc/{name}.xml", article(name[3:], text))
        summary = bench.json("annotate", "pmc")
        assert (summary["annotated"], summary["reused"], summary["written"]) == (1, 0, 1)
        assert changed(before) == [f"{shard}.pubtator"] and (name, text) in titles()

    before = snapshot("annotations", "*.pubtator")
    for removed in 1, 0:
        assert len(bench.json("remove", "pmc/PMC21.xml")["removed"]) == removed
    assert bench.json("export")["documents"] == 25 and changed(before) == ["pmc_2-000.pubtator"]
    assert all(len(document.rows) == 1 for document in exported())
    ids = duckdb.sql("SELECT id FROM 'corpus/documents/*.parquet'").fetchall()
    assert len(ids) == 25 and ("PMC21",) not in ids
    bench.run("status", "--verify")


def test_files_that_come_one_at_a_time_fill_a_shard(bench):
    for number in range(9):
        bench.run("annotate", write(f"in/{number}.txt", "aspirin"))
    assert len(titles()) == 9 and len(snapshot("corpus/documents")) == intake.FEW_FILES + 1


def test_moved_copied_and_compressed_files_stay_the_same_inputs(bench, folder):
    before, documents = titles(), snapshot("corpus/documents")
    Path("pmc").rename("moved")
    shutil.copytree("moved", "copy")
    for path in sorted(Path("moved").iterdir())[:5]:
        write(f"{path}.gz", gzip.compress(path.read_bytes()))
        path.unlink()
    assert bench.json("annotate", "moved", "copy")["ingested"]["unchanged"] == 50
    assert titles() == before and snapshot("corpus/documents") == documents
    assert bench.json("remove", "moved")["documents"] == 0


def test_a_bad_file_is_named_and_spoils_no_other(bench, folder):
    write("pmc/PMC11.xml", article(11, "cut short")[:-20])
    write("pmc/new.jsonl", '{"id": "1", "title": "Kept"}\n{"title": "No id"}\n')
    message = bench.run("annotate", "pmc", status=1).stderr
    assert "PMC11.xml: line 1" in message and "new.jsonl: line 2 was rejected" in message
    assert {("PMC11", "aspirin 11"), ("1", "Kept")} <= set(titles())
    [rejection] = bench.json("status")["rejections"]
    assert "new.jsonl: line 2" in rejection


def test_a_file_keeps_its_place_in_time_when_its_bundle_is_made_anew(bench):
    for number in range(3):
        write(f"old/{number}.txt", "Filler")
    medline("old/first.xml.gz", citation(1, "Old"), citation(2, "Deleted"))
    write("old/article.xml", article(7, "Old"))
    bench.run("ingest", "old")
    later = medline("later.xml.gz", citation(1, "New"), deleted=[(2, 1)])
    bench.run("ingest", later, write("large.xml", article(7, "New") + " " * 5_000_000))
    bench.run("annotate", write("old/0.txt", "Changed"))
    assert [t for t in titles() if t[1] != "Filler"] == [
        ("0", "Changed"),
        ("1", "New"),
        ("PMC7", "New"),
    ]
    bench.run("remove", later, "large.xml")
    bench.run("annotate")
    assert {("1", "Old"), ("2", "Deleted"), ("PMC7", "Old")} <= set(titles())


@pytest.mark.parametrize("kind", ["documents", "keys"])
def test_a_damaged_bundle_is_read_again(bench, folder, kind):
    bench.run("annotate", archive("more.tar.gz", {"a.txt": "aspirin"}))
    before = titles()
    shutil.rmtree(f"corpus/{kind}")
    assert bench.json("annotate")["annotated"] == 0
    assert all(path.is_file() for path in Path("corpus").glob(f"{kind}/*")) and titles() == before
    bench.run("status", "--verify")


@pytest.mark.parametrize("kind", ["documents", "members"])
def test_a_bundle_that_cannot_be_repaired_says_how_to_go_on(bench, folder, kind):
    next(Path("corpus", kind).glob("pmc[-.]*")).unlink()
    Path("pmc/PMC10.xml").unlink()
    assert "`chempipe remove pmc@1`" in bench.run("annotate", "pmc", status=1).stderr
    bench.run("remove", "pmc@1")
    assert bench.json("annotate", "pmc")["documents"] == len(titles()) == 24


@pytest.mark.parametrize("seed", range(2))
def test_any_history_of_files_ends_as_a_fresh_corpus_does(bench, seed):
    rng, packed = random.Random(seed), {"keep.txt": "Keep"}
    for step in range(12):
        for _ in range(rng.randint(1, 4) if step else 30):
            name, text = f"{rng.randrange(20)}.txt", rng.choice(["aspirin", "no asthma", "none"])
            if rng.random() < 0.6:
                write(f"in/{name}", text)
            elif rng.random() < 0.7:
                packed[name] = text
            else:
                packed.pop(name, None)
        archive("in/packed.tar", {f"p{name}": text for name, text in packed.items()})
        bench.run(rng.choice(["ingest", "annotate"]), "in")
        if step % 3 == 0:
            victim = rng.choice(sorted(Path("in").glob("*.txt")))
            bench.run("remove", victim)
            victim.unlink()
    bench.run("annotate", "in")
    bench.run("annotate", "in", "--corpus", "fresh", "--out", "again")
    assert sorted(exported()) == sorted(exported("again"))
    bench.run("status", "--verify")
