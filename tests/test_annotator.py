"""The bundled models, on invented text."""

import functools
import io

import pyarrow.parquet as pq
import pytest

from chempipe import annotator as module
from chempipe import bundles
from chempipe.evaluation.scoring import to_labels
from tiny_models import passages

TEXTS = [
    "Rats received cyclophosphamide (CP). CP caused cystitis.",
    "",
    "𝛂 and “β”: rats received cisplatin (CP). CP caused nephrotoxicity.",
]


@functools.cache
def annotator(name="default", plain=False):
    return module.Annotator(bundles.find_model(name), bundles.DICTIONARY, plain=plain)


def found(mentions):
    return [[(m["text"], *m["concepts"]) for m in ms] for ms in mentions.to_pylist()]


def test_a_short_form_means_what_its_own_document_says():
    mentions = annotator("bc5cdr").annotate(passages(TEXTS))
    first, second = "MESH:D003520", "MESH:D002945"
    assert found(mentions) == [
        [("cyclophosphamide", first), ("CP", first), ("CP", first), ("cystitis", "MESH:D003556")],
        [],
        [("cisplatin", second), ("CP", second), ("CP", second), ("nephrotoxicity", "MESH:D007674")],
    ]
    for text, some in zip(TEXTS, mentions.to_pylist(), strict=True):
        assert all(text[m["start"] : m["end"]] == m["text"] and m["score"] > 0.5 for m in some)


def test_the_default_model_finds_and_links_six_types():
    texts = [
        "Sotorasib shrank lung cancer with KRASG12C in patients, and killed A549 cells.",
        "Serum TNF-α rose in mice that were given Escherichia coli.",
    ]
    variant = "tmVar:p|SUB|G|12|C", "HGVS:p.G12C", "CorrespondingGene:3845", "RS#:121913530"
    assert found(annotator().annotate(passages(texts))) == [
        [
            *(("Sotorasib", "MESH:C000706028"), ("lung cancer", "MESH:D008175")),
            *(("KRAS", "NCBIGene:3845"), ("G12C", *variant)),
            *(("patients", "NCBITaxon:9606"), ("A549", "CVCL:0023")),
        ],
        [
            *(("TNF-α", "NCBIGene:21926"), ("mice", "NCBITaxon:10090")),
            ("Escherichia coli", "NCBITaxon:562"),
        ],
    ]


def test_chemdner_finds_systematic_names_and_no_diseases():
    text = "We made 2-amino-5-chlorobenzophenone from NaOH, and tried it in asthma."
    [mentions] = found(annotator("chemdner").annotate(passages([text])))
    assert [mention[0] for mention in mentions] == ["2-amino-5-chlorobenzophenone", "NaOH"]


def test_the_fast_pass_agrees_with_the_plain_one():
    fast, plain = (to_labels(annotator(plain=p).annotate(passages(TEXTS))) for p in (False, True))
    for ours, reference in zip(fast, plain, strict=True):
        assert [m[:4] for m in ours] == [m[:4] for m in reference]
        assert [m.score for m in ours] == pytest.approx([m.score for m in reference], abs=0.02)


@pytest.mark.parametrize("texts", [TEXTS * 3, ["", " "], []])
def test_blocks_and_stored_tags_change_nothing(monkeypatch, texts):
    documents, file = passages(texts), io.BytesIO()
    whole = found(annotator().annotate(documents))
    pq.write_table(annotator().tagger.tag(documents).to_table(), file, row_group_size=2)
    monkeypatch.setattr(module, "_BLOCK_BYTES", 100)
    assert found(annotator().annotate(documents, pq.read_table(file))) == whole
    assert len(whole) == len(texts)


def test_all_that_is_bundled_stays_under_45_megabytes():
    assert sum(path.stat().st_size for path in bundles.ROOT.rglob("*") if path.is_file()) < 45e6
