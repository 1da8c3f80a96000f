import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from chempipe import bundles
from chempipe.dictionary.concepts import concept_table
from chempipe.dictionary.names import CHEMICAL
from chempipe.dictionary.store import Dictionary, load_dictionary, save_dictionary
from chempipe.errors import InputError
from tiny_dictionary import dictionary

TINY = dictionary(("β-Zorbol", "MESH:D900001", CHEMICAL))


def test_a_saved_dictionary_loads_as_it_was(tmp_path):
    save_dictionary(TINY, tmp_path / "d")
    loaded = load_dictionary(tmp_path / "d")
    assert (loaded.name, loaded.mesh_names.table) == ("tiny", TINY.mesh_names.table)
    assert [path.name for path in tmp_path.iterdir()] == ["d"]
    assert len(loaded.table("genes")) == 0


def test_a_dictionary_takes_the_tables_that_it_lacks_from_the_bundled_one(tmp_path):
    genes = concept_table([{"id": "NCBIGene:900001", "name": "ZRB1"}])
    save_dictionary(Dictionary(alone=False, files={}).with_tables({"genes": genes}), tmp_path / "d")
    loaded = load_dictionary(tmp_path / "d")
    assert loaded.table("genes") == genes
    assert len(loaded.mesh_names) == len(load_dictionary(bundles.DICTIONARY).mesh_names)
    assert (tmp_path / "d").stat().st_size < 10_000


def test_the_concepts_below_one_follow_tree_numbers_and_parents():
    places = {"D1": ["C04"], "D2": ["C04.1", "C05.2"], "D3": ["C041"], "C4": ["MESH:D2"]}
    mesh = concept_table({"id": f"MESH:{k}", "name": k, "parents": v} for k, v in places.items())
    names = Dictionary(files={}).with_tables({"mesh": mesh})
    assert names.below("MESH:D1") == {"MESH:D1", "MESH:D2", "MESH:C4"}
    assert names.below("MESH:D2") == {"MESH:D2", "MESH:C4"}
    assert names.below("OUR:1") == {"OUR:1"}


def test_other_files_are_refused_with_the_cause(tmp_path):
    save_dictionary(TINY, tmp_path / "damaged")
    content = (tmp_path / "damaged").read_bytes()
    (tmp_path / "damaged").write_bytes(content.replace(b"Zorbol", b"Zorbal"))
    (tmp_path / "cut").write_bytes(content[:-30])
    pq.write_table(pa.table({"a": [1]}), tmp_path / "other")
    with zipfile.ZipFile(tmp_path / "later", "w") as archive:
        archive.writestr("dictionary.json", '{"format_version": 3}')
    causes = {
        "damaged": "damaged",
        "cut": "damaged",
        "other": "not a dictionary",
        "later": "format 3",
        "x": "no such",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            load_dictionary(tmp_path / name)
