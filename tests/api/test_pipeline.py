"""Annotating strings and bioc documents with the bundled model."""

import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bioc
import pandas as pd
import pytest
from bioc import biocxml

import chempipe
from chempipe import bundles
from chempipe.annotator import Annotator
from chempipe.api import batches

SAMPLES = Path(__file__).parents[2] / "sample_data"
TEXT = "😀 Haloperidol caused catalepsy in rats."
TEXTS = [TEXT, "", "Aspirin provoked asthma.", " \n", "Lithium caused tremor."]


@pytest.fixture(scope="module")
def pipeline():
    return chempipe.load()


def spans(mentions):
    return [(m.start, m.end, m.type, m.concepts) for m in mentions]


def test_one_string(pipeline):
    mentions = pipeline.annotate(TEXT)
    assert spans(mentions) == [
        (2, 13, "Chemical", ("MESH:D006220",)),
        (21, 30, "Disease", ("MESH:D002375",)),
        (34, 38, "Species", ("NCBITaxon:10116",)),
    ]
    assert all(TEXT[m.start : m.end] == m.text and 0.5 < m.score <= 1 for m in mentions)
    assert (mentions[0].names, mentions[0].linked_by) == (("Haloperidol",), "exact")
    assert [m.sentence for m in pipeline.annotate("Asthma is common. So is gout.")] == [0, 1]
    assert {*pipeline.types} == {"Chemical", "Disease", "Gene", "Species", "Variant", "CellLine"}


def test_a_stream_is_lazy_and_keeps_its_order(pipeline, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 3)
    read = itertools.count()
    stream = pipeline.annotate(text for text, _ in zip(itertools.cycle(TEXTS), read))
    found = [spans(mentions) for mentions in itertools.islice(stream, 5)]
    assert found == [spans(pipeline.annotate(text)) for text in TEXTS]
    assert next(read) == 6
    assert list(pipeline.annotate([])) == []


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (None, TypeError, "NoneType, not str"),
        (float("nan"), TypeError, "float, not str"),
        (b"aspirin", TypeError, "Decode it"),
        (b"", TypeError, "Decode it"),
        ("ab\udc80", chempipe.InputError, r"surrogate, '\\udc80', at index 2"),
        pytest.param("a" * 10_000_001, chempipe.InputError, "the limit", id="long"),
    ],
)
def test_a_bad_text_is_named_and_loses_none_before_it(pipeline, text, error, message):
    with pytest.raises(error, match=message):
        pipeline.annotate(text)
    stream = pipeline.annotate([TEXT, text])
    assert len(next(stream)) == 3
    with pytest.raises(error, match=f"index 1 .*{message}"):
        next(stream)


@pytest.mark.parametrize("table", [{"1": TEXT}, pd.DataFrame({"text": TEXTS})])
def test_keys_and_column_names_are_not_taken_for_texts(pipeline, table):
    with pytest.raises(TypeError, match="one column"):
        pipeline.annotate(table)


@pytest.mark.parametrize(
    "given", [{"model": "absent"}, {"device": "gpu"}, {"device": "cuda:99"}, {"dictionary": "none"}]
)
def test_bad_options_are_named(given):
    with pytest.raises(chempipe.ChempipeError, match=next(iter(given.values()))):
        chempipe.load(**given)


def test_threads_share_a_pipeline(pipeline):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pipeline.annotate, TEXTS * 4)) == [*map(pipeline.annotate, TEXTS)] * 4


_CALLER = """
import os, random, sys, threading
import chempipe
assert "load" in dir(chempipe) and not {"numpy", "pyarrow", "torch"} & sys.modules.keys()
import numpy, torch
from concurrent.futures import ThreadPoolExecutor

def state():
    with ThreadPoolExecutor(1) as pool:
        inherited = pool.submit(torch.get_num_threads).result()
    seeds = random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    denormal = (torch.tensor(1e-40) * 1).item()
    return torch.get_num_threads(), inherited, denormal, torch.is_grad_enabled(), seeds

torch.set_num_threads(3)
before = state()
pipeline = chempipe.load()
found = pipeline.annotate("Aspirin provoked asthma.")
assert state() == before and len(found) == 2
with torch.autocast("cpu"), torch.device("meta"):
    assert pipeline.annotate("Aspirin provoked asthma.") == found
if not os.fork():
    os._exit(pipeline.annotate("Aspirin provoked asthma.") != found)
assert os.wait()[1] == 0
late = lambda: (threading.main_thread().join(), print(pipeline.annotate("Aspirin.")[0].text))
threading.Thread(target=late).start()
"""


def test_the_callers_process_is_left_as_it_was_and_may_fork():
    done = subprocess.run([sys.executable, "-c", _CALLER], capture_output=True, timeout=300)
    assert (done.returncode, done.stdout) == (0, b"Aspirin\n"), done.stderr.decode()


def annotations(collection):
    return [
        (a.id, a.text, a.locations[0].offset, a.locations[0].length, a.infons)
        for document in collection.documents
        for passage in document.passages
        for a in passage.annotations
    ]


def test_bioc_gets_what_the_commands_export(pipeline, bench):
    bench.annotator = Annotator(bundles.find_model("default"), bundles.DICTIONARY)
    source = SAMPLES / "invented.bioc.xml"
    for profile in "pubtator3", "biorex", "cdr":
        bench.run(
            "annotate", source, "--format", "bioc-xml", "--profile", profile, "--out", profile
        )
        [exported] = Path(profile).glob("*.xml")
        collection = biocxml.loads(source.read_text().split("?>")[1])
        for _ in range(2):  # the second time adds nothing
            pipeline.annotate_bioc(collection, profile=profile)
            with exported.open("rb") as file:
                assert annotations(collection) == annotations(biocxml.load(file)) != []
        bioc.validate(collection)


def sentence_level(*sentences):
    document, passage = bioc.BioCDocument(), bioc.BioCPassage()
    document.id, passage.offset = "7", 0
    for offset, text in sentences:
        passage.add_sentence(bioc.BioCSentence.of_text(text, offset))
    document.add_passage(passage)
    return document


def test_sentences_get_their_own_mentions_and_ids_stay_unique(pipeline):
    document = sentence_level((0, TEXT), (50, TEXTS[2]), (9000, TEXTS[4]))
    relation = bioc.BioCRelation()
    relation.id = "T2"
    document.add_relation(relation)
    pipeline.annotate_bioc(iter([document]))
    sentences = document.passages[0].sentences
    assert [[(a.id, a.locations[0].offset, a.text) for a in s.annotations] for s in sentences] == [
        [("T1", 2, "Haloperidol"), ("T3", 21, "catalepsy"), ("T4", 34, "rats")],
        [("T5", 50, "Aspirin"), ("T6", 67, "asthma")],
        [("T7", 9000, "Lithium"), ("T8", 9015, "tremor")],
    ]


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ("text", TypeError, "where a BioCDocument belongs"),
        (sentence_level((0, b"x")), TypeError, "Document 7, passage 0.*bytes"),
        (sentence_level((0, "\ud800")), chempipe.InputError, "Document 7.*surrogate"),
        (sentence_level((-1, "x")), chempipe.InputError, "Document 7.*offset"),
    ],
)
def test_bad_bioc_is_named(pipeline, given, error, message):
    with pytest.raises(error, match=message):
        pipeline.annotate_bioc(given)
