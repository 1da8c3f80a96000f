"""All records here are invented."""

import json

import pytest
from click.testing import CliRunner

from chempipe.cli import main
from chempipe.dictionary.names import (
    CHEMICAL,
    DISEASE,
    PROTEIN,
    Rank,
)
from chempipe.dictionary.store import load_dictionary, save_dictionary
from chempipe.linking.linker import Linker
from tiny_dictionary import dictionary, marked

FILLERS = [(f"filler {n}", f"D8000{n}") for n in range(10, 40)]
BASE = dictionary(
    *((name, f"MESH:{id_}", CHEMICAL) for name, id_ in FILLERS),
    ("Zorbol", "MESH:D900001", CHEMICAL),
    ("misnomer", "MESH:D900001", CHEMICAL, Rank.ENTRY_TERM),
    ("zorby", "MESH:D900001", CHEMICAL, Rank.ANNOTATED),
    ("Obsoletine", "MESH:D900002", CHEMICAL),
    ("quillamab", "MESH:C900003", CHEMICAL, Rank.SUPPLEMENT),
    ("Quillex", "MESH:C900003", CHEMICAL, Rank.LOOSE),
    ("Quill Fever", "MESH:D900004", DISEASE),
    ("Zorbases", "MESH:D900005", PROTEIN),
)


def descriptors(*records):
    def record(id_, tree, name, *terms):
        listed = "".join(f"<Term><String>{term}</String></Term>" for term in terms)
        return (
            f"<DescriptorRecord><DescriptorUI>{id_}</DescriptorUI>"
            f"<DescriptorName><String>{name}</String></DescriptorName>"
            "<SeeRelatedList><DescriptorUI>D999999</DescriptorUI></SeeRelatedList>"
            f"<TreeNumberList><TreeNumber>{tree}</TreeNumber></TreeNumberList>"
            f"<ConceptList><Concept/><Concept><TermList>{listed}</TermList></Concept></ConceptList>"
            "</DescriptorRecord>"
        )

    return f"<DescriptorRecordSet>{''.join(record(*r) for r in records)}</DescriptorRecordSet>"


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_dictionary(BASE, tmp_path / "base")

    def build(content, start=("--base", "base"), out="new"):
        (tmp_path / "source").write_text(content)
        arguments = ["dictionary", "build", "source", "--out", out, "--json", *start]
        return CliRunner().invoke(main, arguments)

    return build


@pytest.fixture
def ids(tmp_path):
    def ids(*mentions):
        found = Linker(load_dictionary(tmp_path / "new")).concepts(*marked(*mentions))
        return ["|".join(concepts).removeprefix("MESH:") for concepts in found.ids.to_pylist()]

    return ids


def test_a_table_adds_and_overrides_and_loses_nothing(build, ids):
    result = build("name,id,type\nAcmeol,ACME:7,Chemical\nzorby,D900002,Chemical\n")
    assert "Added from source (table): 2 chemical names." in result.stderr
    assert "Replaced: no names." in result.stderr
    assert sum(json.loads(result.stdout)["kept"].values()) == len(BASE.mesh_names)
    found = ids("{C acmeol}", "{C zorby}", "{C zorbol}", "{D quill fever}")
    assert found == ["ACME:7", "D900002", "D900001", "D900004"]


def test_alone_holds_the_source_only(build, ids):
    build("ID 1\nTM acmeol\t@match=ci\nDB MESH_C900009", start=["--alone"])
    assert ids("{C acmeol}", "{C zorbol}") == ["C900009", ""]


def test_jochem_gets_current_ids_or_none(build, ids):
    result = build(
        "ID 1\nTM zorbol\t@match=ci\nTM ZBL\nDB MESH_C000001\n--\n"
        "ID 2\nTM acmeol\t@match=ci\nDB MESH_C000002\n--\nID 3\nTM ZB-9\nDB MESH_D900002"
    )
    assert json.loads(result.stdout)["sources"][0]["without_id"] == 1
    found = ids("{C ZBL}", "{C zbl}", "{C acmeol}", "{C ZB-9}", "{D quill fever}")
    assert found == ["D900001", "", "", "D900002", "D900004"]


def test_a_whole_release_revises_moves_and_retires(build, ids):
    result = build(
        descriptors(
            *((id_, "D02.1", name) for name, id_ in FILLERS),
            ("D900001", "D02.1", "Zorbol", "Alcohol, Zorbyl"),
            ("D900004", "C01.1", "Quill Fever"),
            ("D900005", "D08.811.1", "Zorbases"),
            ("D900006", "D02.2", "Quillamab"),
            ("D900007", "B01.1", "Quill Moths"),
        )
    )
    assert "33 revised, 1 moved to a new id, 1 retired" in result.stderr
    expected = {"zorbyl alcohol": "D900001", "zorby": "D900001", "Quillex": "D900006"}
    expected |= dict.fromkeys(["misnomer", "obsoletine", "quill moths"], "")
    assert ids(*(f"{{C {name}}}" for name in expected)) == list(expected.values())


def test_an_excerpt_retires_nothing(build, ids):
    build(descriptors(("D900001", "D02.1", "Zorbol")))
    assert ids("{C obsoletine}", "{D quill fever}") == ["D900002", "D900004"]


def test_supplementary_records_take_the_type_of_their_headings(build, tmp_path):
    records = "".join(
        f'<SupplementalRecord SCRClass="{class_}"><SupplementalRecordUI>C90001{n}'
        f"</SupplementalRecordUI><SupplementalRecordName><String>new {n}</String>"
        "</SupplementalRecordName><HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo>"
        f"<DescriptorUI>*D90000{n}</DescriptorUI></DescriptorReferredTo></HeadingMappedTo>"
        "</HeadingMappedToList></SupplementalRecord>"
        for n, class_ in ((1, 1), (4, 3), (5, 1), (7, 4))
    )
    build(f"<SupplementalRecordSet>{records}</SupplementalRecordSet>")
    rows = load_dictionary(tmp_path / "new").mesh_names.table.to_pylist()
    types = {row["name"]: row["type"] for row in rows if row["name"].startswith("new")}
    assert types == {"new 1": CHEMICAL, "new 4": DISEASE, "new 5": PROTEIN}


def test_a_failure_leaves_files_as_they_were(build, tmp_path):
    table, before = "name,id,type\nAcmeol,,Chemical\n", (tmp_path / "base").read_bytes()
    assert build(table, out="source").exit_code == 2
    assert (tmp_path / "source").read_text() == table
    assert build(table + "x,y,4\n", out="base").exit_code == 1
    assert (tmp_path / "base").read_bytes() == before


def test_a_bare_id_is_meshs_only_if_mesh_has_it(build, tmp_path):
    build("name,id,type\nacmeol,d900001,Drug\nacmeate,C999123,Drug\nacmeide,D000082,Drug\n")
    found = Linker(load_dictionary(tmp_path / "new")).concepts(
        *marked("{C acmeol}, {C acmeate}, {C acmeide}")
    )
    assert found.ids.to_pylist() == [["MESH:D900001"], ["C999123"], ["MESH:D000082"]]
