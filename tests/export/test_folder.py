"""What an output folder holds after each run."""

import gzip
import hashlib
import json
from pathlib import Path

import pytest

from chempipe.corpus.ledger import changing
from workbench import citation, jsonl, medline, snapshot, titles, write


def test_only_changed_shards_are_rewritten_in_every_format(bench):
    medline(1, citation(1, "One"))
    medline(2, citation(2, "Two"))
    bench.run("annotate", "dumps", "--format", "bioc-json", "--compress")
    bench.run("export", "--format", "pubtator", "--no-compress")
    medline(3, citation(1, "New"))
    assert bench.json("annotate", "dumps")["written"] == 2
    files = snapshot("annotations")
    manifest = json.loads(files.pop("manifest.json"))
    assert sorted(files) == [
        f"pubmed26n000{n}-000.{suffix}" for n in (2, 3) for suffix in ("bioc.json.gz", "pubtator")
    ]
    assert b'"New"' in gzip.decompress(files["pubmed26n0003-000.bioc.json.gz"])
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert {name: file["sha256"] for name, file in manifest["files"].items()} == checksums


def test_other_options_replace_a_formats_files_and_lost_files_come_back(bench):
    bench.run("annotate", jsonl("a.jsonl", {1: "aspirin"}), jsonl("b.jsonl", {2: "b"}))
    before = snapshot("annotations", "*.pubtator")
    Path("annotations/a-000.pubtator").unlink()
    assert bench.json("export")["written"] == 1
    bench.run("export", "--compress")
    packed = snapshot("annotations", "*.pubtator*")
    assert {name[:-3]: gzip.decompress(content) for name, content in packed.items()} == before


@pytest.mark.parametrize("name", ["a-000.pubtator", "manifest.json"])
def test_a_clash_is_refused(bench, name):
    write(f"annotations/{name}", "Mine")
    assert name in bench.run("annotate", jsonl("a.jsonl", {1: "a"}), status=2).stderr
    assert snapshot("annotations") == {name: b"Mine"}


def test_a_folder_has_one_corpus_and_is_a_delta_or_not(bench):
    write("annotations/notes.pubtator", "")
    bench.run("annotate", jsonl("a.jsonl", {1: "a"}))
    before = snapshot("annotations")
    assert "another corpus" in bench.run("annotate", "a.jsonl", "--corpus", "b", status=2).stderr
    assert "of its own" in bench.run("export", "--changed-since", 1, status=2).stderr
    assert "last run" in bench.run("export", "--changed-since", 9, "--out", "d", status=2).stderr
    for folder in ("corpus", "corpus/documents", ""):
        bench.run("export", "--out", folder, status=2)
    assert snapshot("annotations") == before and "notes.pubtator" in before


def test_export_needs_annotation(bench):
    bench.run("annotate", jsonl("a.jsonl", {1: "a"}))
    bench.run("ingest", jsonl("b.jsonl", {2: "b"}))
    assert "chempipe annotate" in bench.run("export", status=1).stderr
    assert titles() == [("1", "a")]


def test_half_a_run_is_never_exported(bench):
    bench.run("annotate", jsonl("a.jsonl", {1: "a"}))
    with changing(Path("corpus")):
        assert "in use" in bench.run("export", status=1).stderr
    write("corpus/.chempipe-lock", "")  # as a killed run leaves it
    bench.run("export")
