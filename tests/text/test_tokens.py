"""The tokeniser, the sentence splitter and folding, on invented text."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chempipe.buffers import string_buffers
from chempipe.schema import PASSAGE
from chempipe.text.folding import fold, is_invisible
from chempipe.text.sentences import LONGEST_SENTENCE
from chempipe.text.tokens import given_tokens, tokenise, tokenise_texts

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
characters = st.characters(codec="utf-8") | st.sampled_from("aB1 .,)αµ²é\u0301\u00ad\u200b\n")
texts = st.lists(st.text(characters, max_size=30), max_size=6)


def cut(*passages):
    return tokenise_texts(pa.array(passages, pa.string()))


def words(tokens):
    return tokens.words.take(tokens.word).to_pylist()


def sentences(text):
    tokens = cut(text)
    return [text[tokens.start[a] : tokens.end[b - 1]] for a, b in pairwise(tokens.sentences)]


def check_offsets(tokens, passages):
    """Code points and bytes name the same text, which folds to the token's word."""
    data, spellings = string_buffers(tokens.text)[1].tobytes(), words(tokens)
    assert len(set(tokens.words.to_pylist())) == len(tokens.words)
    for text, borders in zip(passages, pairwise(tokens.passages), strict=True):
        for i in range(*borders):
            piece = text[tokens.start[i] : tokens.end[i]]
            assert piece == data[tokens.start_byte[i] : tokens.end_byte[i]].decode()
            assert fold(piece) == spellings[i] != ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NaCl and Ca2+", "Na Cl and Ca 2 +"),
        ("2,4-dinitro(1H)phenol", "2 , 4 - dinitro ( 1 H ) phenol"),
        ("ATPase mRNA", "ATPase m RNA"),
        ("TNFα, Aβ42, Δ9", "TNF alpha , A beta 42 , Delta 9"),
        ("5\u2009µM H₂O", "5 mu M H 2 O"),
        ("Sjögren’s Sjo\u0308gren", "Sjogren ' s Sjogren"),
        ("sul\u00adﬁde\u200bsalt", "sulfide salt"),
        ("\ufeffa\tb\r\nc\0d\u00a0e", "a b c d e"),
        ("a--b‐c", "a - - b - c"),
    ],
)
def test_tokens(text, expected):
    assert words(cut(text)) == expected.split()


@pytest.mark.parametrize(
    ("word", "plain"),
    [("λ", "lambda"), ("ς", "sigma"), ("𝛼", "alpha"), ("Ø", "O"), ("−", "-"), ("¨", "¨")],
)
def test_folding(word, plain):
    assert fold(word) == plain


@pytest.mark.parametrize(
    "marked",
    [
        "Rats slept. | Did mice? | 12 did not.",
        "It was 0.5 mg, i.v. Saline was not.",
        "E. coli grew, as Roe et al. Found in Fig. 2.",
        "The cells were treated. | p53 rose.",
        'It was "safe." | Few agreed (n = 3). | mRNA fell.',
        "Drug vs. Placebo",
    ],
)
def test_sentences(marked):
    assert sentences(marked.replace(" | ", " ")) == marked.split(" | ")


@pytest.mark.parametrize(("unit", "length"), [("a, ", 128), ("a ", 192), ("a-", LONGEST_SENTENCE)])
def test_text_without_stops_is_cut(unit, length):
    lengths = np.diff(cut(unit * 1000).sentences)
    assert set(lengths[:-1]) == {length}
    assert lengths[-1] <= length


@seeded
@given(texts)
def test_offsets_hold_and_nothing_visible_is_lost(passages):
    tokens = cut(*passages)
    check_offsets(tokens, passages)
    for text, borders in zip(passages, pairwise(tokens.passages), strict=True):
        end, between = 0, ""
        for i in range(*borders):
            assert tokens.start[i] >= end
            assert tokens.spaced[i] == (tokens.start[i] > end or end == 0)
            between += text[end : tokens.start[i]]
            end = tokens.end[i]
        between += text[end:]
        assert all(c == " " or not c.isprintable() or is_invisible(c) for c in between)
    assert set(tokens.passages) <= set(tokens.sentences)
    assert (np.diff(tokens.sentences) > 0).all()


@seeded
@given(st.lists(texts, max_size=4), st.integers(0, 4), st.integers(0, 4))
def test_a_slice_equals_a_copy(documents, first, count):
    rows = [[{"offset": 0, "text": text} for text in document] for document in documents]
    first = min(first, len(rows))
    sliced = tokenise(pa.array(rows, pa.list_(PASSAGE)).slice(first, count))
    copied = tokenise(pa.array(rows[first : first + count], pa.list_(PASSAGE)))
    check_offsets(sliced, copied.text.to_pylist())
    assert words(sliced) == words(copied)
    for name in "start", "end", "sentences", "passages", "documents", "document_passages":
        assert getattr(sliced, name).tolist() == getattr(copied, name).tolist()


@seeded
@given(st.lists(st.lists(st.lists(st.text(characters, min_size=1), max_size=3), max_size=3)))
def test_given_tokens_are_kept(documents):
    tokens = given_tokens(documents)
    flat = [[word for sentence in document for word in sentence] for document in documents]
    check_offsets(tokens, [" ".join(document) for document in flat])
    assert words(tokens) == [fold(word) for document in flat for word in document]
    assert np.diff(tokens.sentences).tolist() == [len(s) for d in documents for s in d if s]


@pytest.mark.parametrize("passages", [[], [""], [" ", "\n"]])
def test_empty_input(passages):
    tokens = cut(*passages)
    assert len(tokens) == len(tokens.words) == 0
    assert tokens.sentences.tolist() == [0]
    assert tokens.documents.tolist() == [0] * (len(passages) + 1)


def test_many_distinct_words_keep_their_spellings():
    numbers = [str(number) for number in range(5000)] * 2
    tokens = cut(" ".join(numbers))
    assert words(tokens) == numbers
    assert len(tokens.words) == 5000
