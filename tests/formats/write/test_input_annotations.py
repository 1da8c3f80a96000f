"""Kept annotations: BioREx gets no overlaps, and BioC stays valid."""

import json

import bioc
import pytest
from bioc import biocjson

from workbench import exported, jsonl, snapshot, write

KEEP = "--keep-input-annotations"


def collection():
    [content] = snapshot("annotations", "*.bioc.json").values()
    found = biocjson.loads(content.decode())
    bioc.validate(found)
    return found


def pubtator(title, *rows):
    """A document with rows of (text, type, id). Each lies where its text first occurs."""
    lines = [f"7|t|{title}", "7|a|"]
    for text, *rest in rows:
        place = [title.index(text), title.index(text) + len(text)] if len(rest) == 2 else []
        lines.append("\t".join(map(str, [7, *place, text, *rest])))
    return write("in.pubtator", "\n".join(lines) + "\n")


@pytest.mark.parametrize("format_", ["pubtator", "bioc-json"])
def test_biorex_gets_no_overlaps_and_the_inputs_spans_win(bench, format_):
    path = pubtator(
        "aspirin, asthma gene 1 and zorbamine",
        ("aspirin", "Chemical", "MESH:D000009"),
        ("aspirin", "Chemical", "MESH:D000008"),
        ("asthma", "Disease", "MESH:D001249"),
        ("asthma gene", "Gene", "5"),
        ("gene 1", "Gene", "6"),
    )
    summary = bench.json("annotate", path, KEEP, "--profile", "biorex", "--format", format_)
    assert (summary["mentions"], summary["left_out"]) == (1, 3)
    if format_ == "pubtator":
        found = [(row[2], row[4]) for row in exported()[0].rows]
    else:
        annotations = collection().documents[0].passages[0].annotations
        found = [(a.text, a.infons["identifier"]) for a in annotations]
    assert found == [("aspirin", "D000009"), ("asthma gene", "5"), ("zorbamine", "-")]


@pytest.mark.parametrize("end", [" ", "  \t", "\xa0", "\u2003", " |"])
def test_no_biorex_title_ends_in_white_space(bench, end):
    title = f"An aspirin{end}"
    passages = [{"offset": 0, "text": title}, {"offset": len(title) + 1, "text": "The asthma"}]
    write("in.json", json.dumps({"documents": [{"id": "1", "passages": passages}]}))
    bench.run("annotate", "in.json", jsonl("b.jsonl", {2: f"Alone{end}"}), "--profile", "biorex")
    alone, both = exported()
    assert (alone.title, both.title) == ("Alone", "An aspirin")
    assert [int(row[0]) for row in both.rows] == [3, len(title) + 5]


def test_the_inputs_ids_are_spelled_for_the_profile(bench):
    variant = "tmVar:p|SUB|V|600|E;HGVS:p.V600E;VariantGroup:0;RS#:113488022;CorrespondingSpecies:1"
    novel = "tmVar:c|SUB|A|13|G;HGVS:c.13A>G;CorrespondingGene:5"
    path = pubtator(
        "V600E A13G HeLa genes rats gout",
        ("V600E", "ProteinMutation", variant),
        ("A13G", "DNAMutation", novel),
        ("HeLa", "CellLine", "CVCL:0030"),
        ("genes", "Gene", "5;6"),
        ("rats", "Species", "None"),
        ("gout", "DiseaseOrPhenotypicFeature", "D006073,D000003"),
    )
    write(path, path.read_text() + f"7\tAssociation\t{novel}\tMESH:D006073\n")
    bench.run("annotate", path, KEEP)
    assert exported()[0].rows[0][3:] == ("ProteinMutation", variant)
    bench.run("export", "--profile", "biorex")
    assert [row[-2:] for row in exported()[0].rows] == [
        ("SequenceVariant", "rs113488022"),
        ("SequenceVariant", "c|SUB|A|13|G"),
        ("CellLine", "CVCL_0030"),
        ("GeneOrGeneProduct", "5,6"),
        ("OrganismTaxon", "-"),
        ("DiseaseOrPhenotypicFeature", "D006073,D000003"),
        ("c|SUB|A|13|G", "D006073"),
    ]
    bench.run("export", "--profile", "cdr")
    assert exported()[0].rows[0][2:] == ("gout", "Disease", "D006073|D000003")
    bench.run("export", "--profile", "pubtator3", "--types", "Variant")
    assert [row[2] for row in exported()[0].rows[:-1]] == ["V600E", "A13G"]


def test_bioc_is_valid_whatever_the_input_claims(bench):
    def annotation(id_, text, *places):
        locations = [{"offset": offset, "length": length} for offset, length in places]
        return {"id": id_, "text": text, "locations": locations, "infons": {"type": "Gene"}}

    def relation(id_, *refids, **infons):
        nodes = [{"refid": refid, "role": ""} for refid in refids]
        return {"id": id_, "infons": {"type": "Bind", **infons}, "nodes": nodes}

    annotations = [
        annotation("right", "IL", (0, 2)),
        annotation("pieces", "IL ... 2", (0, 2), (8, 1)),
        annotation("textless", "", (3, 1)),
        annotation("index term", "", (0, 0)),
        annotation("in the next passage", "TP53", (10, 4)),
        annotation("shifted", "IL", (1, 2)),
        annotation("outside", "IL", (90, 2)),
        annotation("nowhere", "IL"),
    ]
    relations = [
        relation("sound", "right", "pieces"),
        relation("of a relation", "sound"),
        relation("of a broken one", "broken"),
        relation("broken", "right", "shifted"),
        relation("of concepts", "0", entity1="5", entity2="6"),
    ]
    passages = [
        {"offset": 0, "text": "IL 1 or 2", "annotations": annotations},
        {"offset": 10, "text": "TP53"},
    ]
    document = {"id": "1", "passages": passages, "relations": relations}
    write("in.json", json.dumps({"documents": [document]}))
    result = bench.run("annotate", "in.json", KEEP, "--format", "bioc-json")
    assert "Left out 5 " in result.stderr
    [found] = collection().documents
    assert [{a.id: a.text for a in passage.annotations} for passage in found.passages] == [
        {"right": "IL", "pieces": "IL 1 or 2", "textless": "1", "index term": ""},
        {"in the next passage": "TP53"},
    ]
    assert [(r.id, len(r.nodes)) for r in found.relations] == [
        ("sound", 2), ("of a relation", 1), ("of concepts", 0),
    ]  # fmt: skip
