"""Profiles, scores, the input's own annotations, and standard output."""

import gzip
import io
import json

import bioc
import pyarrow.parquet as pq
import pytest

from workbench import citation, exported, jsonl, medline, parse_pubtator, snapshot, write

PUBTATOR = """\
7|t|TP53 and aspirin
7|a|A gout case.
7\t0\t4\tTP53\tGene\t7157
7\t19\t23\tgout\tDisease\tMESH:D006073|MESH:D000003\tseventh
7\t1\t5\twrong\tGene\t1
7\tAssociation\t7157\tMESH:D006073\tNovel

"""


def collection(folder="annotations"):
    [content] = snapshot(folder, "*.bioc.xml").values()
    return bioc.biocxml.loads(content.decode())


@pytest.mark.parametrize(
    ("profile", "infon", "expected"),
    [
        (
            "pubtator3",
            "identifier",
            "Chemical MESH:D001241 Chemical - Disease MESH:D000001;MESH:D000002",
        ),
        (
            "biorex",
            "identifier",
            "ChemicalEntity D001241 ChemicalEntity - DiseaseOrPhenotypicFeature D000001,D000002",
        ),
        ("cdr", "MESH", "Chemical D001241 Chemical -1 Disease D000001|D000002"),
    ],
)
def test_spelling(bench, profile, infon, expected):
    bench.run("annotate", jsonl("in.jsonl", {1: "aspirin zorbamine «a|b»"}), "--profile", profile)
    [document] = exported()
    assert [cell for row in document.rows for cell in row[3:]] == expected.split()
    assert ("|" in document.title) == (profile != "biorex")
    bench.run("export", "--profile", profile, "--format", "bioc-xml")
    infons = [a.infons for a in collection().documents[0].passages[0].annotations]
    assert [one[key] for one in infons for key in ("type", infon)] == expected.split()
    assert [one["score"] for one in infons] == ["0.9", "0.3", "0.8"]


def test_min_score(bench):
    jsonl("in.jsonl", {1: "zorbamine", 2: "asthma zorbamine aspirin"})
    assert bench.json("annotate", "in.jsonl", "--min-score", 0.6)["mentions"] == 2
    assert [[row[2] for row in d.rows] for d in exported()] == [[], ["asthma", "aspirin"]]
    assert bench.json("export", "--min-score", 0)["mentions"] == 4


def test_biorex_ids_are_unique_across_files(bench):
    paths = jsonl("a.jsonl", {1: "a", 2: "a", "1~2": "a"}), jsonl("b.jsonl", {1: "b", 3: "b"})
    bench.run("annotate", *paths, "--profile", "biorex")
    assert [d.id for d in exported()] == ["1", "2", "1~2~1", "1~2", "3"]
    bench.run("annotate", medline(1, citation(2, "NLM")), "--profile", "biorex")
    assert [d.id for d in exported()] == ["1", "2~2", "1~2~1", "1~2", "3", "2"]


def test_the_inputs_own_rows_in_pubtator(bench):
    bench.run("annotate", write("in.txt", PUBTATOR))
    assert len(exported()[0].rows) == 1
    assert bench.json("export", "--keep-input-annotations", "--profile", "biorex")["left_out"] == 1
    assert exported()[0].rows == [
        ("0", "4", "TP53", "GeneOrGeneProduct", "7157"),
        ("9", "16", "aspirin", "ChemicalEntity", "D001241"),
        ("19", "23", "gout", "DiseaseOrPhenotypicFeature", "D006073,D000003"),
        ("Association", "7157", "D006073", "Novel"),
    ]


def test_the_inputs_own_annotations_in_bioc(bench):
    def gene(id_, text, *places):
        locations = [{"offset": offset, "length": length} for offset, length in places]
        return {
            "id": id_,
            "text": text,
            "locations": locations,
            "infons": {"type": "Gene", "x": "y"},
        }

    passages = [
        {"offset": 0, "text": "TP53 aspirin", "annotations": [gene("T1", "TP53", (0, 4))]},
        {"offset": 12, "text": "IL 1 or 2", "annotations": [gene("b", "IL 2", (12, 2), (20, 1))]},
    ]
    nodes = [{"refid": "T1", "role": "one"}, {"refid": "b", "role": "other"}]
    document = {"id": "1", "passages": passages, "annotations": [gene("c", "IL 1", (12, 4))]}
    document["relations"] = [{"id": "R1", "infons": {"type": "Bind"}, "nodes": nodes}]
    write("in.json", json.dumps({"documents": [document]}))

    assert bench.json("annotate", "in.json", "--keep-input-annotations")["left_out"] == 2
    assert [row[:3] for row in exported()[0].rows][::2] == [
        ("0", "4", "TP53"),
        ("13", "17", "IL 1"),
    ]
    assert not bench.json("export", "--keep-input-annotations", "--format", "bioc-xml")["left_out"]
    [found] = collection().documents
    annotations = [a for passage in found.passages for a in passage.annotations]
    assert [(a.id, len(a.locations), a.infons.get("x")) for a in annotations] == [
        ("T1", 1, "y"), ("TT2", 1, None), ("b", 2, "y"), ("c", 1, "y"),
    ]  # fmt: skip
    assert [node.refid for node in found.relations[0].nodes] == ["T1", "b"]


def test_standard_output_is_one_file_in_any_format(bench):
    paths = jsonl("a.jsonl", {1: "aspirin"}), jsonl("b.jsonl", {2: "asthma"})
    assert len(parse_pubtator(bench.run("annotate", *paths, "--out", "-").stdout)) == 2

    def output(*args):
        return bench.run("export", "--out", "-", "--format", *args).stdout_bytes

    assert len(bioc.biocxml.loads(output("bioc-xml").decode()).documents) == 2
    assert len(json.loads(gzip.decompress(output("bioc-json", "--compress")))["documents"]) == 2
    assert pq.read_table(io.BytesIO(output("parquet")))["id"].to_pylist() == ["1", "2"]
    bench.run("export", "--out", "-", "--json", status=2)
