"""Compressing, copying and renaming inputs doubles nothing and loses nothing."""

import gzip
import lzma
import shutil
from pathlib import Path

import pytest

from chempipe import Corpus
from workbench import citation, jsonl, medline, titles, write


def compress(path, module=gzip, suffix=".gz"):
    packed = write(f"{path}{suffix}", module.compress(Path(path).read_bytes()))
    Path(path).unlink()
    return packed


@pytest.fixture
def inputs(bench):
    jsonl("in/rows.jsonl", {1: "Row"})
    write("in/note.txt", "Note")
    bench.run("annotate", "in")


BOTH = [("1", "Row"), ("note", "Note")]


def test_compressed_inputs_stay_the_same_inputs(bench, inputs):
    packed = [compress(path) for path in sorted(Path("in").iterdir())]
    summary = bench.json("annotate", "in")
    assert (summary["annotated"], summary["ingested"]["unchanged"], titles()) == (0, 2, BOTH)
    shutil.rmtree("corpus/documents")
    bench.run("annotate")  # which reads them again from where they now are
    assert bench.json("remove", *packed)["documents"] == 0


def test_a_copy_is_passed_over_however_it_is_compressed(bench, inputs):
    shutil.copytree("in", "copy")
    shutil.copytree("in", "packed")
    compress("packed/note.txt")
    compress("packed/rows.jsonl", lzma, ".xz").rename("packed/other")
    message = bench.run("annotate", "copy", "packed").stderr
    assert message.count("has the content of") == 4 and titles() == BOTH
    assert bench.json("ingest", "packed", "in", "copy", "--corpus", "new")["documents"] == 2


def test_a_file_that_differs_in_what_is_not_read_is_no_copy(bench, inputs):
    other = write("other.jsonl", '{"id": "1", "title": "Row", "batch": "2"}\n')
    assert bench.json("ingest", compress(other))["documents"] == 3


def test_a_file_that_was_edited_and_compressed_replaces_itself(bench, inputs):
    compress(jsonl("in/rows.jsonl", {1: "Row", 2: "New"}))
    bench.run("annotate", "in")
    assert titles() == sorted([*BOTH, ("2", "New")])


def test_a_text_file_is_named_by_its_name(bench, inputs):
    Path("in/note.txt").rename("in/renamed.txt")
    write("in/same-words.txt", "Note")
    bench.run("annotate", "in")
    assert titles() == [("1", "Row"), ("renamed", "Note"), ("same-words", "Note")]


@pytest.mark.parametrize("commands", [[["in"]], [["in/backup.jsonl"], ["in"]]])
def test_a_backup_outlives_a_change_to_its_original(bench, inputs, commands):
    shutil.copy("in/rows.jsonl", "in/backup.jsonl")
    jsonl("in/rows.jsonl", {2: "New"})
    for paths in commands:
        bench.run("annotate", *paths)
    assert titles() == sorted([*BOTH, ("2", "New")])


def test_an_input_that_becomes_a_copy_leaves_and_swapped_ones_stay(bench):
    for first, second in "AB", "BA", "AA", "AB":
        bench.run("annotate", jsonl("a.jsonl", {1: first}), jsonl("b.jsonl", {1: second}))
        assert titles() == sorted({("1", first), ("1", second)})


def test_nlms_files_each_keep_their_place_in_the_series(bench):
    first = medline(1, citation(1, "Old"))
    medline(2, citation(1, "New"))
    shutil.copy(first, "dumps/pubmed26n0003.xml.gz")
    assert bench.json("annotate", "dumps")["ingested"]["files"] == 3
    assert titles() == [("1", "Old")]


def test_the_text_field_is_remembered_and_can_be_changed(bench):
    rows = "id,title,notes\n1,T,They took aspirin daily.\n"
    assert "--text-field notes" in bench.run("ingest", write("a.csv", rows), status=1).stderr
    bench.run("ingest", "a.csv", "--text-field", "notes")
    assert bench.json("annotate", write("a.csv", rows + "2,U,And aspirin.\n"))["mentions"] == 2
    shutil.rmtree("corpus/documents")
    assert bench.json("annotate")["mentions"] == 2
    assert bench.json("annotate", "a.csv", "--text-field", "title")["mentions"] == 0


def test_an_input_of_release_0_1_0_is_known_when_compressed(bench):
    released = Path(__file__).parents[1] / "released/corpus-and-exports/corpus"
    shutil.copytree(released, "corpus", copy_function=shutil.copy)
    [passages] = (
        d["passages"] for d in Corpus().documents().to_arrow().to_pylist() if d["id"] == "paper"
    )
    text = ""
    for passage in passages:
        text = text.ljust(passage["offset"], "\n") + passage["text"]
    summary = bench.json("ingest", compress(write("paper.txt", text)))
    assert (summary["files"], summary["unchanged"]) == (0, 1)
