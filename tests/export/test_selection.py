"""Choosing mentions by type, and documents by year, language, id and concept."""

import gzip
import json
from pathlib import Path

import pytest

from chempipe.dictionary.concepts import concept_table
from chempipe.dictionary.store import Dictionary, save_dictionary
from chempipe.formats.write.options import SUFFIXES
from workbench import exported, snapshot, write

ROWS = """id,title,year,language
first,aspirin,2015,eng
second,asthma and aspirin,2020,ger
third,asthma,2021,eng
a|b,zorbamine,,
"""
# An invented tree: asthma lies two levels under MESH:D900001.
TREE = {
    "D900001": "C1",
    "D900002": "C1.2",
    "D001249": "C1.2.3",
    "D900003": "C1.23",
    "D001241": "D4",
}


@pytest.fixture(autouse=True)
def corpus(bench):
    rows = ({"id": f"MESH:{id_}", "name": id_, "parents": [at]} for id_, at in TREE.items())
    dictionary = Dictionary(files={}).with_tables({"mesh": concept_table(rows)})
    save_dictionary(dictionary, Path("tree.dictionary"))
    bench.run("annotate", write("in.csv", ROWS), "--dictionary", "tree.dictionary", "--out", "-")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--years 2020:", "second third"),
        ("--years 2015:2020", "first second"),
        ("--years :2019", "first"),
        ("--years 2020", "second"),
        ("--years 1990", ""),
        ("--language ENG", "first third"),
        ("--language fre,ger", "second"),
        ("--language deu", "second"),
        ("--years 2020: --language eng", "third"),
        ("--concept MESH:D001249", "second third"),
        ("--concept D001249", "second third"),
        ("--concept MESH:D900001", "second third"),
        ("--concept MESH:D900003", ""),
        ("--concept HGVS:p.V600E", ""),
        ("--concept MESH:D001249 --concept MESH:D001241", "first second third"),
        ("--concept MESH:D001249 --min-score 0.7", ""),
    ],
)
def test_documents(bench, options, expected):
    assert bench.json("export", *options.split())["documents"] == len(expected.split())
    assert [document.id for document in exported()] == expected.split()


def test_a_concept_chooses_documents_before_types_choose_mentions(bench):
    bench.run("export", "--concept", "MESH:D001249", "--types", "Chemical")
    found = [(document.id, [row[2] for row in document.rows]) for document in exported()]
    assert found == [("second", ["aspirin"]), ("third", [])]


@pytest.mark.parametrize("format_", SUFFIXES)
def test_every_format(bench, format_):
    options = "--format", format_, "--years", "2020:", "--types", "Chemical,Gene", "--compress"
    summary = bench.json("export", *options, "--concept", "MESH:D001241")
    assert (summary["documents"], summary["mentions"]) == (1, 1)
    [content] = snapshot("annotations", "in-*").values()
    if format_ != "parquet":
        text = gzip.decompress(content).decode()
        assert "second" in text and "first" not in text and "D001249" not in text


@pytest.mark.parametrize(
    "content",
    ["third\na|b", "\ufeffthird\r\n\r\n a_b \r\n", '"third"\n"a|b"\nthird\n', "third\ra|b"],
)
def test_ids_as_people_save_them(bench, content):
    assert "lacks" not in bench.run("export", "--ids", write("ids.txt", content)).stderr
    assert [document.id for document in exported()] == ["third", "a_b"]


def test_the_file_of_ids_is_read_again_by_each_run(bench):
    bench.run("export", "--ids", write("ids.txt", "first\n"))
    write("ids.txt", "third\nfourth\n")
    assert "lacks 1 id of its 2, such as fourth" in bench.run("export").stderr
    Path("ids.txt").unlink()
    assert "ids.txt" in bench.run("annotate", status=2).stderr
    assert [document.id for document in exported()] == ["third"]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--years 2021:2020", "2021:2020"),
        ("--years 2015-2020", "2015:2020"),
        ("--language English", "eng"),
        ("--types Chemicals", "Chemical, Disease"),
        ("--concept asthma", "asthma"),
        ("--concept MESH:D999999", "MESH:D999999"),
        ("--ids utf16.txt", "UTF-8"),
        ("--ids empty.txt", "no id"),
    ],
)
def test_a_slip_is_named_and_costs_no_export(bench, options, named):
    write("utf16.txt", "first".encode("utf-16"))
    write("empty.txt", "\n")
    bench.run("export")
    before = snapshot("annotations")
    assert named in bench.run("export", *options.split(), status=2).stderr
    assert snapshot("annotations") == before and json.loads(before["manifest.json"])["complete"]
