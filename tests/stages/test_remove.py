"""`remove` when it is interrupted, and the locks that keep commands apart."""

import errno
import fcntl
import itertools
import os
import shutil
from pathlib import Path

import duckdb
import pytest

from chempipe.corpus.ledger import changing, reading
from chempipe.stages import exporter
from workbench import citation, jsonl, medline, snapshot, titles, write

LIVE = """SELECT passages[1].text FROM 'corpus/documents/*.parquet'
ANTI JOIN 'corpus/excluded.parquet' USING (shard, row)"""


def test_cut_at_any_write_it_is_noticed_and_the_same_command_finishes_it(bench, monkeypatch):
    bench.run("annotate", medline(1, citation(1, "Old")), medline(2, citation(1, "New")))
    shutil.copytree("corpus", "start")
    noticed = 0
    for step in itertools.count():
        shutil.rmtree("corpus")
        shutil.copytree("start", "corpus")
        calls = itertools.count()

        def fsync(descriptor, calls=calls, step=step):
            if next(calls) == step:
                raise KeyboardInterrupt

        monkeypatch.setattr(os, "fsync", fsync)
        if not bench.run("remove", "dumps/pubmed26n0002.xml.gz", status=None).exit_code:
            break
        if bench.run("status", "--verify", status=None).exit_code:
            noticed += 1
        else:
            removed = bench.json("status")["inputs"] == 1
            assert duckdb.sql(LIVE).fetchall() == [("Old" if removed else "New",)]
        bench.run("remove", "dumps/pubmed26n0002.xml.gz")
        bench.run("status", "--verify")
        assert duckdb.sql(LIVE).fetchall() == [("Old",)]
    assert noticed > 1


def test_verify_does_not_take_a_run_under_way_for_an_interrupted_one(bench):
    bench.run("ingest", jsonl("a.jsonl", {1: "a"}))
    with changing(Path("corpus")) as run:
        run.record(excluded_for="other inputs")
        bench.run("status", "--verify")
    assert "excluded.parquet" in bench.run("status", "--verify", status=1).stderr


def test_paths_are_looked_up_and_not_compared_with_every_input(bench, monkeypatch):
    paths = [jsonl(f"in/{number}.jsonl", {number: "a"}) for number in range(40)]
    bench.run("ingest", "in")
    made, init = itertools.count(), Path.__new__
    monkeypatch.setattr(Path, "__new__", lambda *args: (next(made), init(*args))[1])
    assert len(bench.json("remove", *paths)["removed"]) == 40
    assert next(made) < 40 * 20


@pytest.mark.parametrize("command", ["remove a.jsonl", "annotate", "ingest a.jsonl", "tag"])
def test_nothing_changes_a_corpus_during_an_export(bench, monkeypatch, command):
    bench.run("annotate", jsonl("a.jsonl", {1: "a"}))
    export_shard, messages = exporter._export_shard, []

    def interrupted(job):
        messages.append(bench.run(*command.split(), status=1).stderr)
        return export_shard(job)

    monkeypatch.setattr(exporter, "_export_shard", interrupted)
    bench.run("export", "--out", "again")
    assert "in use" in messages[0] and titles("again") == [("1", "a")]


def test_exports_may_run_side_by_side_and_write_nothing_in_the_corpus(bench):
    bench.run("annotate", jsonl("a.jsonl", {1: "a"}))
    before = snapshot("corpus")
    with reading(Path("corpus")):
        bench.run("export", "--out", "again")
        assert snapshot("corpus") == before


@pytest.mark.filterwarnings("ignore:flock not supported")
@pytest.mark.parametrize("command", ["annotate", "export"])
def test_another_hosts_marker_is_named_where_there_are_no_locks(bench, monkeypatch, command):
    def flock(*args):
        raise OSError(errno.ENOSYS, "Function not implemented")

    bench.run("annotate", jsonl("a.jsonl", {1: "a"}))
    marker = write("corpus/.chempipe-lock", "4242\nanother-host\n")
    monkeypatch.setattr(fcntl, "flock", flock)
    assert f"delete {marker.resolve()}" in bench.run(command, status=1).stderr
    marker.unlink()
    bench.run(command)
