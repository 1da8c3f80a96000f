"""Seeded property tests: offsets hold for any text and any layout, through every writer."""

import io
import json
import random
import re
from pathlib import Path

import bioc
import pyarrow.parquet as pq
import pytest
from bioc import biocjson, biocxml

from workbench import exported, snapshot, write

AWKWARD = [*"\t\n\r\x00\x0b\x1c\x7f\x85\xa0\u2028\u2029\ufeff\uffff\u0301\u200b|&<>\"'\\$", "\r\n"]
AWKWARD += ["|t|", "]]>", "&amp;", "α", "𝛂", "ﬁ", "İ", " ", "  "]
BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def noise(rng):
    def piece():
        code = rng.choice([rng.randrange(0xD800), rng.randrange(0xE000, 0x110000)])
        return rng.choice([chr(code), *rng.sample(AWKWARD, 3)]).strip("«»")

    return "".join(piece() for _ in range(rng.randrange(5)))


def random_document(rng, id_):
    passages, offset = [], rng.choice([0, 0, 7])
    for _ in range(rng.choice([0, 1, 2, 2, 5])):
        parts = (f"{noise(rng)} «{noise(rng)}» {noise(rng)}" for _ in range(rng.randrange(3)))
        text = "".join(parts)
        passages.append({"offset": offset, "text": text, "infons": {"note": noise(rng)}})
        offset += len(text) + rng.choice([0, 1, 1, 6])
    return {"id": f"{id_}{noise(rng)}.", "passages": passages}


def quoted(document):
    return [
        (passage["offset"] + found.start(), found[0])
        for passage in document["passages"]
        for found in re.finditer("«[^«»]*»", passage["text"])
    ]


@pytest.fixture(params=range(4))
def documents(request, bench):
    rng = random.Random(request.param)
    documents = [random_document(rng, number) for number in range(60)]
    bench.run("annotate", write("in.json", json.dumps({"documents": documents})))
    return documents


def only(pattern):
    [content] = snapshot("annotations", pattern).values()
    return content


def test_pubtator(documents):
    for given, found in zip(documents, exported(), strict=True):
        assert [row[2] for row in found.rows] == [BREAKS.sub(" ", t) for _, t in quoted(given)]
        text, end = f"{found.title} {found.abstract}", -1
        for index, passage in enumerate(given["passages"]):
            if passage["text"]:
                start = max(passage["offset"], end + 1)
                end = start + len(passage["text"])
                assert text[start:end] == BREAKS.sub(" ", passage["text"])
            elif not index:
                end = 0


def test_biorex_maps_back(bench, documents):
    bench.run("export", "--profile", "biorex")
    lines = Path("annotations/in-000.pubtator-map.tsv").read_bytes().decode().splitlines()
    back = {id_: row for id_, *row in (line.split("\t") for line in lines[1:])}
    parts, found = exported(), []
    assert len({part.id for part in parts}) == len(parts)
    for part in parts:
        assert "|" not in part.id + part.title + part.abstract
        assert part.title == part.title.rstrip()
        source, passage, offset = back.get(part.id, (part.id, "", 0))
        found += [(source, int(row[0]) + int(offset)) for row in part.rows if passage]
    cut = [document for document in documents if len(document["passages"]) > 2]
    assert found == [(BREAKS.sub(" ", d["id"]), at) for d in cut for at, _ in quoted(d)]


@pytest.mark.parametrize("syntax", ["xml", "json"])
def test_bioc(bench, documents, syntax):
    bench.run("export", "--format", f"bioc-{syntax}")
    reader = biocxml if syntax == "xml" else biocjson
    collection = reader.loads(only(f"*.bioc.{syntax}").decode())
    bioc.validate(collection)

    def held(text):
        return (
            re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text) if syntax == "xml" else text
        )

    for given, found in zip(documents, collection.documents, strict=True):
        assert found.id == re.sub("[\ufffe\uffff]", "_", BREAKS.sub("_", given["id"]))
        assert [(p.offset, p.text, p.infons["note"] or "") for p in found.passages] == [
            (p["offset"], held(p["text"]), held(p["infons"]["note"])) for p in given["passages"]
        ]
        mentions = [(a.total_span.offset, a.text) for p in found.passages for a in p.annotations]
        assert mentions == [(offset, held(text)) for offset, text in quoted(given)]


def test_parquet(bench, documents):
    bench.run("export", "--format", "parquet")
    rows = pq.read_table(io.BytesIO(only("*.parquet"))).to_pylist()
    assert [[(m["start"], m["text"]) for m in row["mentions"]] for row in rows] == [
        quoted(document) for document in documents
    ]
    assert list(map(quoted, rows)) == list(map(quoted, documents))


def test_conll(bench, documents):
    bench.run("export", "--format", "conll")
    blocks = only("*.conll").decode().split("-DOCSTART- ")[1:]
    for given, block in zip(documents, blocks, strict=True):
        text = ""
        for passage in given["passages"]:
            text = text.ljust(passage["offset"]) + passage["text"]
        spans = []
        for line in filter(None, block.splitlines()[1:]):
            token, start, end, _, _, _, label = line.split("\t")
            assert text[int(start) : int(end)] == token
            if label == "B-Disease":
                spans.append(int(start))
            assert label != "O" or token[0] not in "«»"
        assert spans == [offset for offset, _ in quoted(given)]


def test_jsonl(bench, documents):
    bench.run("export", "--format", "jsonl")
    rows = list(map(json.loads, only("*.jsonl").decode().splitlines()))
    for given, found in zip(documents, rows, strict=True):
        assert [(m["start"], m["text"]) for m in found["mentions"]] == quoted(given)
        assert [(p["text"], p["infons"]) for p in found["passages"]] == [
            (p["text"], p["infons"]) for p in given["passages"]
        ]


def test_sentences(bench, documents):
    bench.run("export", "--format", "sentences")
    found = []
    for line in map(json.loads, only("*.jsonl").decode().splitlines()):
        for mention in line["mentions"]:
            start, end = (mention[name] - line["start"] for name in ("start", "end"))
            found.append((mention["start"], line["text"][start:end]))
    assert found == [mention for document in documents for mention in quoted(document)]
