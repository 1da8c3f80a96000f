import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from chempipe.dictionary.store import CHEMICAL, load_dictionary, save_dictionary
from chempipe.errors import InputError
from tiny_dictionary import dictionary

TINY = dictionary(("β-Zorbol", "MESH:D900001", CHEMICAL))


def test_a_saved_dictionary_loads_as_it_was(tmp_path):
    save_dictionary(TINY, tmp_path / "d")
    loaded = load_dictionary(tmp_path / "d")
    assert (loaded.name, loaded.table.to_pylist()) == ("tiny", TINY.table.to_pylist())
    assert [path.name for path in tmp_path.iterdir()] == ["d"]


def test_other_files_are_refused_with_the_cause(tmp_path):
    save_dictionary(TINY, tmp_path / "damaged")
    content = (tmp_path / "damaged").read_bytes()
    (tmp_path / "damaged").write_bytes(content.replace(b"Zorbol", b"Zorbal"))
    pq.write_table(pa.table({"a": [1]}), tmp_path / "other")
    later = TINY.table.replace_schema_metadata({"chempipe.dictionary": "2"})
    pq.write_table(later, tmp_path / "later")
    causes = {
        "damaged": "damaged",
        "other": "not a dictionary",
        "later": "format 2",
        "x": "no such",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            load_dictionary(tmp_path / name)
