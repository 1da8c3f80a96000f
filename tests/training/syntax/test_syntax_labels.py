"""How chunks, fine tokens and scores follow from invented annotations."""

import numpy as np
import pytest

from chempipe.features.syntax import CHUNK_LABELS
from chempipe.training.syntax.chunks import chunk_tags
from chempipe.training.syntax.corpora import Sentence, parse_trees
from chempipe.training.syntax.examples import number
from chempipe.training.syntax.retokenise import retokenise
from chempipe.training.syntax.scoring import accuracy, chunk_f1


@pytest.mark.parametrize(
    ("tree", "tags"),
    [
        (
            "(NP (NP (DT a) (ADJP (RB very) (JJ low)) (NN dose)) (PP (IN of) (NP (NN zinc))))",
            "B-NP I-NP I-NP I-NP B-PP B-NP",
        ),
        (
            "(S (NP-SBJ (PRP It)) (VP (VBD was) (ADVP (RB also)) (VP (VBN found) (S (NP (-NONE- *))"
            " (VP (TO to) (VP (VB act) (ADVP (RB slowly))))))) (. .))",
            "B-NP B-VP I-VP I-VP I-VP I-VP B-ADVP O",
        ),
        ("(NP (NP (NN zinc)) (CC and) (NP (NN tin) (CC or) (NN lead)))", "B-NP O B-NP I-NP I-NP"),
        ("(NP (NP (NNP Roe) (POS 's)) (NN disease))", "B-NP B-NP I-NP"),
        ("(NP (NN zinc) (PRN (-LRB- -LRB-) (NP (NN Zn)) (-RRB- -RRB-)))", "B-NP O B-NP O"),
        ("(NP (DT a) (NP (JJ new) (NN salt)))", "B-NP I-NP I-NP"),
        ("(SBAR (IN if) (S (VP (VBZ is) (ADJP (JJ safe)))))", "B-SBAR B-VP B-ADJP"),
    ],
)
def test_chunks_from_trees(tree, tags):
    assert chunk_tags(*parse_trees(f"( {tree} )")) == tags.split()


def test_retokenising_tags_the_parts_and_restores_spacing():
    sentence = Sentence(
        words=["anti-ZQ7-treated", "rats", "(", "0.5", "%", ")"],
        pos=["JJ", "NNS", "(", "CD", "NN", ")"],
        chunks=["B-NP", "I-NP", "O", "B-NP", "I-NP", "O"],
    )
    (fine,) = retokenise([sentence])
    assert " ".join(fine.words) == "anti - ZQ 7 - treated rats ( 0 . 5 % )"
    assert " ".join(fine.pos) == "AFX HYPH NN NN HYPH VBN NNS ( CD CD CD NN )"
    assert fine.chunks == ["B-NP", *["I-NP"] * 6, "O", "B-NP", *["I-NP"] * 3, "O"]
    text = "".join(" " * gap + word for gap, word in zip(fine.spaced, fine.words, strict=True))
    assert text == " anti-ZQ7-treated rats (0.5%)"


def test_scores():
    gold = number(["B-NP", "I-NP", "B-NP", "O", "B-VP", "I-VP"], CHUNK_LABELS)
    found = number(["B-NP", "I-NP", "I-NP", "O", "I-VP", "I-VP"], CHUNK_LABELS)
    assert chunk_f1(gold, found) == pytest.approx(40)  # one of three, and one of two
    assert accuracy(np.array([1, 2, -1]), np.array([1, 3, 4])) == 50
