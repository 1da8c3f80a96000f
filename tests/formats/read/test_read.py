"""What holds for every format."""

import bz2
import csv
import gzip
import io
import json
import lzma
import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chempipe.errors import InputError
from chempipe.formats.read import read, streams, xml_stream

SAMPLES = Path(__file__).parents[3] / "sample_data"


def xml(text):
    return escape(text, {"\r": "&#13;"})


def as_pubmed_xml(rows):
    records = "".join(
        f"<MedlineCitation><PMID>{id_}</PMID><Article><ArticleTitle>{xml(title)}</ArticleTitle>"
        f"<Abstract><AbstractText>{xml(abstract)}</AbstractText></Abstract></Article>"
        "</MedlineCitation>\n"
        for id_, title, abstract in rows
    )
    return f"<MedlineCitationSet>\n{records}</MedlineCitationSet>\n"


def as_jats(rows):
    articles = "".join(
        f'<article><front><article-meta><article-id pub-id-type="pmid">{id_}</article-id>'
        f"<title-group><article-title>{xml(title)}</article-title></title-group>"
        f"<abstract><p>{xml(abstract)}</p></abstract></article-meta></front></article>\n"
        for id_, title, abstract in rows
    )
    return f"<pmc-articleset>\n{articles}</pmc-articleset>\n"


def as_bioc_xml(rows):
    documents = "".join(
        f"<document><id>{id_}</id><passage><offset>0</offset><text>{xml(title)}</text></passage>"
        f"<passage><offset>{len(title) + 1}</offset><text>{xml(abstract)}</text></passage>"
        "</document>\n"
        for id_, title, abstract in rows
    )
    return f"<collection>\n{documents}</collection>\n"


def as_bioc_json(rows):
    documents = [
        {"id": id_, "passages": [{"offset": 0, "text": t}, {"offset": len(t) + 1, "text": a}]}
        for id_, t, a in rows
    ]
    return json.dumps({"documents": documents}, indent=1)


def as_json_lines(rows):
    objects = ({"id": id_, "title": title, "abstract": abstract} for id_, title, abstract in rows)
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in objects)


def as_pubtator(rows):
    return "".join(f"{id_}|t|{title}\n{id_}|a|{abstract}\n\n" for id_, title, abstract in rows)


def as_nbib(rows):
    return "".join(f"PMID- {id_}\nTI  - {title}\nAB  - {text}\n\n" for id_, title, text in rows)


def as_csv(rows, delimiter=","):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerows([("id", "title", "abstract"), *rows])
    return file.getvalue()


def as_tsv(rows):
    return as_csv(rows, "\t")


XML_FORMATS = [as_pubmed_xml, as_jats, as_bioc_xml]
FORMATS = [*XML_FORMATS, as_bioc_json, as_json_lines, as_pubtator, as_nbib, as_csv, as_tsv]
ROWS = [("1", "Aspirin in asthma.", "We gave β-carotene."), ("2", "Second.", "More.")]

# Any characters that XML can hold, and often those that are syntax or line ends somewhere.
AWKWARD = [
    *"<>&\"',;|\\\x85\xa0\u2028\u2029\ufeff\u0301𝛂",
    "|t|",
    "]]>",
    "&amp;",
    "PMID-",
    "\\ud800",
]
CHARACTERS = st.characters(min_codepoint=33, codec="utf-8", exclude_characters="\ufffe\uffff")
WORDS = st.lists(st.sampled_from(AWKWARD) | CHARACTERS, min_size=1, max_size=5).map("".join)
TEXTS = st.lists(WORDS, min_size=1, max_size=4).map(" ".join).filter(lambda s: s == s.strip())


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(title=TEXTS, abstract=TEXTS)
def test_text_and_offsets_hold_for_any_unicode(load, title, abstract):
    rows = [("1", title, abstract), ("2", abstract, title)]
    for write in FORMATS:
        result = load(write(rows))
        if "&amp;" in title + abstract and write in (as_json_lines, as_csv, as_tsv):
            continue  # these decode character references
        assert result.texts == rows, write
        assert [p["offset"] for p in result.documents[0]["passages"]] == [0, len(title) + 1]
    prose = f"A {title}.\n\n{abstract}\n".replace("|", "")
    passages = load(prose).documents[0]["passages"]
    assert passages and all(prose.startswith(p["text"], p["offset"]) for p in passages)


@pytest.mark.parametrize("write", FORMATS)
def test_files_as_people_save_them(load, write):
    clean = write(ROWS)
    for content in (
        clean.encode("utf-8-sig"),
        clean.replace("\n", "\r\n"),
        clean.replace("\n", "\r"),
        "\n" + clean.replace("\n", "\n\n"),
        clean.rstrip("\n"),
        *(codec.compress(clean.encode()) for codec in (gzip, bz2, lzma)),
    ):
        result = load(content, "whatever.gz")
        assert (result.texts, result.rejected) == (ROWS, [])


@pytest.mark.parametrize("write", FORMATS)
def test_an_oversized_document_is_rejected_alone(load, write):
    result = load(write([("9", "Long.", "a" * 10_500_000), *ROWS]))
    assert result.texts == ROWS
    assert len(result.rejected) == 1 and result.rejected[0].startswith("document 9: ")


def test_batches_of_long_documents_are_short(load):
    assert load(as_pubtator([(n, "T", "a" * 2_000_000) for n in range(5)])).sizes == [2, 2, 1]


@pytest.mark.parametrize("codec", [gzip, bz2, lzma])
def test_damaged_compression(refusal, codec):
    whole = codec.compress(as_pubtator(ROWS).encode())
    for damaged in whole[:-3], whole[:30], whole[:40] + b"junk" + whole[44:]:
        assert "truncated or damaged" in refusal(damaged)


def test_a_compression_bomb(refusal, monkeypatch):
    monkeypatch.setattr(streams, "_FREE_BYTES", 2 << 20)
    assert "compression bomb" in refusal(gzip.compress(b"1|t|" + b"a" * (20 << 20)))


def test_a_small_file_may_compress_well(load):
    rows = [("1", "T", "a" * 3_000_000)]
    assert load(gzip.compress(as_pubtator(rows).encode())).texts == rows


def test_a_record_of_endless_tags(refusal, monkeypatch):
    monkeypatch.setattr(xml_stream, "_MAX_TAGS", 1000)
    assert "XML tags" in refusal("<collection><document>" + "<a/>" * 2000)


def test_missing_empty_and_wrongly_encoded_files(refusal, tmp_path):
    for path, cause in (tmp_path / "none", "No such file"), (tmp_path, "not a regular file"):
        with pytest.raises(InputError, match=cause):
            next(read(path))
    for content in b"", b"\xef\xbb\xbf \r\n", gzip.compress(b""):
        assert "empty" in refusal(content)
    assert "UTF-8" in refusal(as_tsv(ROWS).encode("utf-16"))
    assert "0xe9 after '1|t|Caf'" in refusal("1|t|Café au lait\n".encode("latin-1"))


def test_the_samples_are_read_whole():
    paths = [p for p in SAMPLES.rglob("*") if p.is_file() and p.name != "README.md"]
    batches = [batch for path in paths for batch in read(path)]
    assert sum(len(batch.documents) for batch in batches) == 26
    assert not any(batch.rejected for batch in batches)


def test_reading_pubtator_imports_nothing_heavy():
    script = (
        "import pathlib, sys; from chempipe.formats.read import read;"
        "list(read(pathlib.Path(sys.argv[1])));"
        "print({'torch', 'numba', 'dask', 'lxml', 'bioc'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, SAMPLES / "invented.pubtator"]
    assert subprocess.check_output(command, text=True).strip() == "set()"
