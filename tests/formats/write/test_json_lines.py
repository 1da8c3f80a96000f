"""`--format jsonl` and `--format sentences`."""

import json

import pyarrow.parquet as pq

from workbench import citation, jsonl, medline, snapshot, write


def lines(pattern="*.jsonl"):
    contents = snapshot("annotations", pattern).values()
    return [json.loads(line) for content in contents for line in content.decode().splitlines()]


def test_a_line_holds_what_a_parquet_row_does(bench):
    own = write("own.pubtator", '7|t|A "zorbamine"\\\n7|a|\n7\t3\t12\tzorbamine\tChemical\n')
    inputs = medline(1, citation(1, "No. An aspirin"), citation(2, "")), own
    bench.run("annotate", *inputs, "--format", "jsonl", "--keep-input-annotations")
    bench.run("export", "--format", "parquet")
    paths = (f"annotations/{name}" for name in snapshot("annotations", "*.parquet"))
    rows = [r for path in paths for r in pq.read_table(path).to_pylist(maps_as_pydicts="strict")]
    for mention in (mention for row in rows for mention in row["mentions"]):
        mention["score"] = round(mention["score"], 4)
    assert {row["id"]: row for row in lines()} == {row["id"]: row for row in rows}
    assert len(rows) == 3 and {"names", "linked_by", "sentence"} <= mention.keys()


def test_sentences(bench):
    text = "We saw α. Both aspirin and asthma. Nothing more.\n\nThen «it ran. Over» the end. Last."
    inputs = write("paper.txt", text), jsonl("none.jsonl", {1: "Nothing."})
    summary = bench.json("annotate", *inputs, "--format", "sentences")
    assert (summary["documents"], summary["mentions"], summary["files"]) == (1, 3, 1)
    found = lines("*.sentences.jsonl")
    assert [(s["id"], s["sentence"], s["passage"], s["text"]) for s in found] == [
        ("paper", 1, 0, "Both aspirin and asthma."),
        ("paper", 3, 1, "Then «it ran. Over»"),
    ]
    assert all(text[s["start"] : s["end"]] == s["text"] for s in found)
    assert [m["text"] for m in found[0]["mentions"]] == ["aspirin", "asthma"]
    bench.run("export", "--types", "Chemical")
    assert [[m["text"] for m in s["mentions"]] for s in lines()] == [["aspirin"]]
