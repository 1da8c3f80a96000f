"""The bundled POS tagger and chunker, on invented text."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest

from chempipe import bundles
from chempipe.errors import InputError
from chempipe.features import syntax_kernels as kernels
from chempipe.features.syntax import CHUNK_LABELS, POS_LABELS, SyntaxTagger
from chempipe.features.syntax_bundle import CONFIG, WEIGHTS, load_bundle
from chempipe.features.syntax_words import ONLY, describe
from chempipe.text.tokens import tokenise_texts

TEXTS = [
    "The drug was given to 12 patients. Zorbatinib-induced rashes have been reported.",
    "",
    "of",
    ") 1,2-β ( 漢字 and very to quickly which , could " * 40,
    "x" * 100_000,
]


@pytest.fixture(scope="module")
def tagger():
    return SyntaxTagger()


def tag(tagger, texts):
    return np.stack(tagger.tag(tokenise_texts(pa.array(texts, pa.string()))))


def test_tags_of_plain_sentences(tagger):
    pos, chunk = tag(tagger, TEXTS[:1])
    assert pos.dtype == np.int8
    assert " ".join(POS_LABELS[i] for i in pos) == (
        "DT NN VBD VBN TO CD NNS . NN HYPH VBN NNS VBP VBN VBN ."
    )
    assert " ".join(CHUNK_LABELS[i] for i in chunk) == (
        "B-NP I-NP B-VP I-VP B-PP B-NP I-NP O B-NP I-NP I-NP I-NP B-VP I-VP I-VP O"
    )


def test_tags_depend_on_neither_batch_nor_thread(tagger):
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: tag(tagger, [text]), TEXTS * 4))
    assert np.array_equal(np.hstack(alone), tag(tagger, TEXTS * 4))
    assert tag(tagger, []).shape == (2, 0)


def test_an_inner_tag_always_continues_its_chunk(tagger):
    vocabulary = " ".join(TEXTS[:4]).split()
    tokens = tokenise_texts(pa.array([" ".join(np.random.default_rng(0).choice(vocabulary, 5000))]))
    tags = [CHUNK_LABELS[i] for i in tagger.tag(tokens)[1]]
    inner = [i for i, label in enumerate(tags) if label.startswith("I-")]
    assert len(inner) > 100
    assert all(tags[i - 1][2:] == tags[i][2:] for i in inner)
    assert not np.isin(inner, tokens.sentences).any()


def test_vector_scoring_equals_plain_sums_over_the_recorded_features(tagger):
    bundle, tokens = load_bundle(bundles.SYNTAX), tokenise_texts(pa.array(TEXTS))
    traits, model, pos = describe(tokens.words, bundle.lexicon), bundle.pos, tagger.tag(tokens)[0]
    slots = np.zeros((len(tokens), kernels.POS_FEATURES), np.int32)
    context = traits, tokens.word, tokens.spaced, tokens.sentences
    kernels.tag_pos(*context, model.rows, model.weights, pos.copy(), slots)
    best = model.weights[model.rows[slots]].sum(axis=1)[:, : len(POS_LABELS)].argmax(axis=1)
    only = traits[tokens.word, ONLY].astype(int)
    assert np.array_equal(pos, np.where(only, only - 1, best))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (WEIGHTS, "cut short", "checksum"),
        (CONFIG, '{"format_version": 2}', "format version 2"),
        (CONFIG, "", "cannot read"),
        (CONFIG, "[]", "cannot read"),
    ],
)
def test_a_damaged_bundle_is_refused(tmp_path, name, content, message):
    folder = shutil.copytree(bundles.SYNTAX, tmp_path / "syntax")
    (folder / name).write_text(content)
    with pytest.raises(InputError, match=message):
        SyntaxTagger(folder)
