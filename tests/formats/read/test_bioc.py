"""All documents here are invented."""

import json

import bioc
import pytest
from bioc import biocjson, biocxml

from chempipe.formats.read import json_stream


def passage(offset, text="", **more):
    return {"offset": offset, "text": text, **more}


def collection():
    title = bioc.BioCPassage.of_text("Aspirin and β-carotene.", 3)
    title.infons |= {"type": "title", "article-id_pmid": "12", "article-id_pmc": "34"}
    mention = bioc.BioCAnnotation()
    mention.id, mention.text = "A1", "Aspirin"
    mention.infons |= {"type": "Chemical", "MESH": "D001241"}
    mention.add_location(bioc.BioCLocation(3, 7))
    title.add_annotation(mention)
    relation = bioc.BioCRelation()
    relation.id = "R1"
    relation.infons |= {"relation": "CID", "Chemical": "D001241", "Disease": "D001249"}
    relation.add_node(bioc.BioCNode("A1", "cause"))
    document = bioc.BioCDocument.of_passages(title, bioc.BioCPassage.of_text(" Two\n lines ", 90))
    document.id = "doc"
    document.add_relation(relation)
    return bioc.BioCCollection.of_documents(document)


def test_xml_keeps_text_offsets_annotations_and_relations(load):
    result = load(biocxml.dumps(collection()))
    assert (result.format, result.keyed) == ("bioc-xml", False)
    (document,) = result.documents
    assert (document["id"], document["pmid"], document["pmcid"]) == ("12", "12", "PMC34")
    assert [(p["offset"], p["section"], p["text"]) for p in document["passages"]] == [
        (3, "title", "Aspirin and β-carotene."),
        (90, "", " Two\n lines "),
    ]
    assert document["annotations"] == [
        {
            "id": "A1",
            "passage": 0,
            "locations": [{"offset": 3, "length": 7}],
            "text": "Aspirin",
            "type": "Chemical",
            "concept": "D001241",
            "infons": [("type", "Chemical"), ("MESH", "D001241")],
        }
    ]
    (relation,) = document["relations"]
    assert (relation["passage"], relation["type"]) == (None, "CID")
    assert relation["concepts"] == ["D001241", "D001249"]
    assert relation["nodes"] == [{"refid": "A1", "role": "cause"}]


@pytest.mark.parametrize("chunk", [1, 7, 1 << 20])
def test_every_json_wrapping_equals_the_xml(load, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    whole = biocjson.toJSON(collection())
    (document,) = whole["documents"]
    expected = load(biocxml.dumps(collection())).documents
    for value in whole, [whole], document, [document], {"PubTator3": [document]}:
        for indent in None, 2:
            text = json.dumps(value, indent=indent)
            assert load(text).documents == expected
            assert load(f"{text}\n{text}\n").documents == expected * 2


def test_version_two_has_ids_and_offsets_as_attributes(load):
    xml = '<collection><document id="7"><passage offset="4"><text>T</text></passage></document>'
    (document,) = load(xml + "</collection>").documents
    assert (document["id"], document["passages"][0]["offset"]) == ("7", 4)


def test_sentences_keep_their_offsets(load):
    sentences = [passage(12, "One."), passage(18, "Two."), passage(20, "Overlaps.")]
    sentences[2]["annotations"] = [{"locations": [{"offset": 20, "length": 4}]}]
    source = {"id": 1, "passages": [passage(10, sentences=sentences)]}
    (document,) = load(json.dumps(source)).documents
    passages = [(p["offset"], p["text"]) for p in document["passages"]]
    assert passages == [(10, "  One.  Two."), (20, "Overlaps.")]
    assert document["annotations"][0]["passage"] == 1


def test_pubtator3_values_that_are_not_text(load):
    roles = {"role1": {"identifier": "MESH:D1"}, "role2": {"identifier": 7}, "ok": True, "no": None}
    source = {"id": "1", "pmid": 5, "passages": [], "relations": [{"infons": roles}]}
    (document,) = load(json.dumps(source)).documents
    assert document["pmid"] == "5"
    assert document["relations"][0]["concepts"] == ["MESH:D1", "7"]
    assert dict(document["relations"][0]["infons"])["ok"] == "true"


@pytest.mark.parametrize(
    ("passages", "cause"),
    [
        ([passage(-1)], "offset is '-1'"),
        ([passage(2**40)], "offset"),
        ([{"text": "T"}], "offset"),
        ([passage(900_000_000, "T")], "limit"),
        ([passage(0, ["T"])], "string"),
        ([passage(0, infons=[1])], "infons"),
        ("T", "list of objects"),
    ],
)
def test_one_bad_document_is_set_aside(load, passages, cause):
    documents = [{"id": "1", "passages": passages}, {"id": "2", "passages": [passage(0, "T")]}]
    result = load(json.dumps({"documents": documents}))
    assert result.texts == [("2", "T")]
    assert cause in result.rejected[0]


def test_truncation_anywhere_is_refused(refusal):
    for whole in biocxml.dumps(collection()).strip(), biocjson.dumps(collection(), indent=1):
        for end in range(2, len(whole), 5):
            assert "truncated" in refusal(whole[:end])
