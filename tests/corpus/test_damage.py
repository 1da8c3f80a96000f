"""Damaged files, crashes at every step, a full disk and a second run."""

import errno
import itertools
import os
import shutil
from pathlib import Path

import pytest

from chempipe.corpus.ledger import LEDGER, changing
from chempipe.intake import intake
from workbench import archive, citation, jsonl, medline, snapshot, titles


def flip(path):
    content = bytearray(path.read_bytes())
    content[40] ^= 0xFF
    path.write_bytes(content)


@pytest.mark.parametrize("harm", [flip, Path.unlink, lambda path: os.truncate(path, 100)])
@pytest.mark.parametrize("kind", ["documents/*", "keys/*", "mentions/*", "excluded.parquet"])
def test_verify_finds_damage_and_the_next_run_repairs_it(bench, kind, harm):
    bench.run("annotate", medline(1, citation(1, "aspirin"), citation(2, "asthma")))
    before = snapshot("annotations", "*.pubtator")
    [path] = Path("corpus").glob(kind)
    harm(path)
    assert path.name in bench.run("status", "--verify", status=1).stderr
    assert bench.json("annotate")["annotated"] == (2 if kind == "mentions/*" else 0)
    bench.run("status", "--verify")
    bench.run("export", "--out", "again")
    assert snapshot("again", "*.pubtator") == before
    assert len(list(Path("corpus").glob(kind))) == 1 and not snapshot("corpus", "**/*.damaged")


def test_damage_that_nobody_looked_for_is_never_exported(bench):
    bench.run("annotate", jsonl("a.jsonl", {1: "aspirin " * 50}), jsonl("b.jsonl", {2: "b"}))
    [path] = Path("corpus/documents").glob("a-*")
    path.write_bytes(path.read_bytes().replace(b"aspirin", b"aspirim"))
    assert path.name in bench.run("export", "--out", "again", status=1).stderr
    assert titles("again") == [("2", "b")]
    bench.run("annotate", "--out", "again")
    assert titles("again") == titles()


def test_a_shard_whose_input_has_gone_is_named(bench):
    bench.run("ingest", jsonl("a.jsonl", {1: "a"}), jsonl("b.jsonl", {2: "b"}))
    for path in (Path("a.jsonl"), *Path("corpus/documents").glob("a-*")):
        path.unlink()
    assert "a.jsonl has gone" in bench.run("annotate", status=1).stderr
    assert titles() == [("2", "b")]
    bench.run("remove", "a.jsonl")
    bench.run("annotate")


@pytest.mark.parametrize(
    ("fault", "bundled"), [("power cut", False), ("full disk", False), ("power cut", True)]
)
def test_a_fault_at_any_write_loses_and_duplicates_nothing(bench, monkeypatch, fault, bundled):
    """The state at each fsync is copied, or the fsync fails. Then the command is run again."""
    if bundled:
        monkeypatch.setattr(intake, "FEW_FILES", 0)
        bench.run("annotate", archive("dumps/more.tar", {"a.txt": "aspirin", "b.txt": "b"}))
        archive("dumps/more.tar", {"a.txt": "aspirin", "c.txt": "c"})
    own = jsonl("dumps/own.jsonl", {1: "asthma", 2: "a"})
    bench.run("annotate", own, medline(1, citation(1, "aspirin"), citation(2, "b")))
    for folder in ("corpus", "annotations"):
        shutil.copytree(folder, f"start/{folder}")
    jsonl(own, {1: "asthma", 3: "c"})
    medline(2, citation(1, "aspirin"), deleted=[(2, 1)])
    bench.run("annotate", "dumps")
    expected = snapshot("annotations", "*.pubtator")

    def copy(source, target):
        for folder in ("corpus", "annotations"):
            shutil.rmtree(Path(target, folder), ignore_errors=True)
            shutil.copytree(Path(source, folder), Path(target, folder))

    for step in itertools.count():
        copy("start", ".")
        calls = itertools.count()

        def fsync(descriptor, calls=calls, step=step):
            if next(calls) == step:
                copy(".", "cut")
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        result = bench.run("annotate", "dumps", status=None)
        if next(calls) <= step:
            break
        assert result.exit_code == 1 and "Make room" in result.stderr
        if fault == "power cut":
            copy("cut", ".")
        monkeypatch.setattr(os, "fsync", lambda descriptor: None)
        bench.run("annotate", "dumps")
        output = snapshot("annotations")
        assert output.pop("manifest.json") and output == expected
        assert len(snapshot("corpus/documents")) == len(snapshot("corpus/mentions")) == 3
    assert step > 15


def test_a_torn_last_line_is_ignored_and_a_later_format_refused(bench):
    bench.run("ingest", jsonl("a.jsonl", {1: "a"}))
    ledger = Path("corpus", LEDGER)
    ledger.write_bytes(ledger.read_bytes() + b'{"run":2,"inp')
    assert bench.json("ingest", jsonl("b.jsonl", {2: "b"}))["documents"] == 2
    ledger.write_bytes(ledger.read_bytes().replace(b'"format":2', b'"format":3'))
    assert "Upgrade" in bench.run("status", status=1).stderr


def test_a_second_run_is_told_but_status_is_answered(bench):
    bench.run("ingest", jsonl("a.jsonl", {1: "a"}))
    with changing(Path("corpus")):
        assert "another chempipe" in bench.run("annotate", status=1).stderr
        assert bench.json("status")["documents"] == 1
    bench.run("annotate")
    assert not [*Path().glob("*/.*")]
