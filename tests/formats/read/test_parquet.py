"""Parquet as an input, and formats that are given and not detected."""

import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from chempipe.formats.input_names import FORMATS
from chempipe.formats.read.detect import READERS
from workbench import titles, write


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


@pytest.mark.parametrize(
    "ids",
    [
        ["31000000", None],
        [31000000, None],
        [3.1e7, float("nan")],
        pa.array(["31000000", None]).dictionary_encode(),
    ],
)
def test_columns_of_any_type_read_as_a_tables_do(load, ids):
    content = parquet(
        PMID=ids,
        Title=["A", "B"],
        abstract=[["H<sub>2</sub>O"], None],
        year=[2020.0, None],
        image=[b"\xff", b""],
    )
    for result in load(content), load(gzip.compress(content)):
        assert (result.format, result.texts) == ("parquet", [("31000000", "A", "H2O")])
        assert result.documents[0]["year"] == 2020 and result.rejected == ['row 2: it has no "id"']


def test_unknown_text_and_damage_are_refused(load, refusal):
    content = parquet(id=["1"], notes=["They took aspirin daily."])
    assert "--text-field notes" in refusal(content)
    assert load(content, text_fields=["notes"]).texts == [("1", "", "They took aspirin daily.")]
    assert "truncated or damaged Parquet" in refusal(content[:-10])


def test_every_format_that_can_be_given_has_a_reader():
    assert tuple(READERS) == FORMATS


def test_a_given_format_is_remembered_and_can_be_set_back(bench):
    path = write("notes.log", "7|t|Looks like PubTator\n")
    bench.run("annotate", path)
    bench.run("annotate", path, "--input-format", "text")
    bench.run("annotate", write(path, "7|t|Still text\n"))
    assert titles() == [("notes", "7|t|Still text")]
    for wrong in set(FORMATS) - {"text", "pubtator"}:
        assert "notes.log: " in bench.run("ingest", path, "--input-format", wrong, status=1).stderr
    bench.run("annotate", path, "--input-format", "auto")
    assert titles() == [("7", "Still text")]
