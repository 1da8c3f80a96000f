"""Dictionaries that release 0.1.0 wrote. All names and ids are invented."""

import json
from pathlib import Path

import pytest

from chempipe import bundles
from chempipe.dictionary.concepts import concept_table
from chempipe.dictionary.names import CHEMICAL, DISEASE, Rank
from chempipe.dictionary.store import load_dictionary
from chempipe.linking.linker import Linker
from tiny_dictionary import dictionary, marked

RELEASED = Path(__file__).parents[1] / "released/dictionaries"
RECORDS = [
    *((f"Filler {n}", f"MESH:D8000{n}", CHEMICAL, Rank.HEADING, "D02.1") for n in range(10, 40)),
    ("Zorbol", "MESH:D900001", CHEMICAL, Rank.HEADING, "D02.1"),
    ("Obsoletine", "MESH:D900002", CHEMICAL, Rank.HEADING, "D02.1"),
    ("quillamab", "MESH:C900003", CHEMICAL, Rank.SUPPLEMENT, "MESH:D900001"),
    ("Quill Fever", "MESH:D900004", DISEASE, Rank.HEADING, "C01.1"),
    ("Quill Worry", "MESH:D900005", DISEASE, Rank.HEADING, "F01.145.126"),  # 0.1.0 lacked F01
]


@pytest.fixture(autouse=True)
def bundled_today(tmp_path, monkeypatch):
    names = dictionary(*(r[:4] for r in RECORDS), ("Quillex", "MESH:C900003", CHEMICAL, Rank.LOOSE))
    mesh = concept_table({"id": r[1], "name": r[0], "parents": [r[4]]} for r in RECORDS)
    for name, content in names.with_tables({"mesh": mesh}).files.items():
        (tmp_path / f"{name}.parquet").write_bytes(content)
    header = {"format_version": 2, "name": "MeSH 2024", "alone": True}
    (tmp_path / "dictionary.json").write_text(json.dumps(header))
    monkeypatch.setattr(bundles, "DICTIONARY", tmp_path)


def link(file, *mentions, guidelines=""):
    linker = Linker(load_dictionary(RELEASED / f"{file}.dictionary"), guidelines)
    return linker.concepts(*marked(*mentions))


def ids(*arguments, **options):
    found = link(*arguments, **options).ids.to_pylist()
    return ["|".join(concepts).removeprefix("MESH:") for concepts in found]


def test_the_users_names_stay_whatever_their_source():
    names = ["zorbitol", "zorbyl hydrate", "zorbic spirit", "Zorbex", "our zorbol"]
    assert ids("added", *(f"{{C {name}}}" for name in names)) == ["D900001"] * 5
    assert ids("added", "{C acmeol}") == ["ACME:7"]
    assert link("added", "{C thesaurol}").ids.to_pylist() == [["C123456"]]


@pytest.mark.parametrize("file", ["added", "later-mesh"])
@pytest.mark.parametrize("guidelines", ["", "bc5cdr"])
def test_the_names_that_were_bundled_give_way_to_todays(file, guidelines):
    old = ["{D quill ache}", "{D quill itch}", "{D quill cough}", "{C sunbeam}"]
    assert ids(file, *old, guidelines=guidelines) == [""] * 4
    assert ids(file, "{D quill worry}", "{D quill fever}") == ["D900005", "D900004"]


def test_a_later_mesh_still_revises_moves_and_retires():
    mentions = "{C zorbyl alcohol}", "{C quillamab}", "{C Quillex}", "{C obsoletine}"
    assert ids("later-mesh", *mentions) == ["D900001", "D900006", "D900006", ""]
    assert link("later-mesh", "{C Quillex}").names.to_pylist() == [["Quillamab"]]


def test_one_built_alone_takes_nothing():
    assert ids("alone", "{C zorbitol}", "{C zorbol}") == ["D900001", ""]
