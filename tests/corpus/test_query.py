"""Reading a corpus from Python, and with the queries in the manual."""

import re
from pathlib import Path

import duckdb
import pytest

from chempipe.corpus.query import find_documents
from workbench import citation, jsonl, medline

MANUAL = (Path(__file__).parents[2] / "docs/corpus.md").read_text()
EXPECTED = [("1", "asthma"), ("3", "aspirin")]


@pytest.fixture(autouse=True)
def corpus(bench):
    bench.run("annotate", medline(1, *(citation(pmid, "aspirin") for pmid in (1, 2, 3))))
    bench.run("annotate", medline(2, citation(1, "asthma"), deleted=[(2, 1)]))
    bench.run("ingest", jsonl("later.jsonl", {3: "Not annotated"}))


def test_finding_by_id():
    found = find_documents(Path("corpus"), ["2", "3"]).to_pylist()
    assert [(d["id"], d["mentions"] and len(d["mentions"])) for d in found] == [
        ("3", None),
        ("3", 1),
    ]
    assert not len(find_documents(Path("corpus"), ["absent"]))


def test_the_manuals_queries():
    mentions = duckdb.sql(re.search(r"```sql\n(.*?)```", MANUAL, re.DOTALL)[1]).df()
    assert sorted(zip(mentions["id"], mentions["text"], strict=True)) == EXPECTED
    names = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], names)
    assert sorted(names["live"]["id"]) == ["1", "3", "3"]
