import re

import pyarrow as pa
import pytest

from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN, Rank
from chempipe.entities.gene import GENE
from chempipe.entities.species import SPECIES
from chempipe.features.dictionary import GRADED_LABELS, LABELS, DictionaryTagger, HashedWords
from chempipe.text.spans import span_texts
from chempipe.text.tokens import tokenise_texts
from tiny_dictionary import dictionary
from tiny_entities import DICTIONARY

CHEMICALS = "NO;Na;alpha-Tocopherol;Zorbamine;Zorbamine Sulfate;poly(zorbyl ether);2,4-zorbol"
TAGGER = DictionaryTagger.of_mesh(
    dictionary(
        *((name, "", CHEMICAL) for name in CHEMICALS.split(";")),
        *(
            (name, "", DISEASE)
            for name in ("AIDS", "Quill's Disease", "Neuropathies", "Chest Pain")
        ),
        ("Zorbamine Oxidase", "", PROTEIN),
        ("learnol", "MESH:D900001", CHEMICAL, Rank.ANNOTATED),
    ).mesh_names
)


def matches(*texts, tagger=TAGGER):
    tokens = tokenise_texts(pa.array(texts, pa.string()))
    labels = tagger.tag(HashedWords(tokens))
    runs = re.finditer("BI*", "".join(LABELS[label][0] for label in labels))
    first, stop = ([*column] for column in zip((0, 0), *(run.span() for run in runs), strict=True))
    found = span_texts(tokens, *(pa.array(c[1:], pa.int32()).to_numpy() for c in (first, stop)))
    return [
        (text.as_py(), LABELS[labels[at]][2:]) for text, at in zip(found, first[1:], strict=True)
    ]


@pytest.mark.parametrize(
    ("name", "type_"),
    [
        *((name, "Chemical") for name in ("ZORBAMINE", "α-tocopherol", "Alpha tocopherols", "NO")),
        *((name, "Chemical") for name in ("zorbamine sulfate", "poly(zorbyl ether)", "2,4‐zorbol")),
        *((name, "Disease") for name in ("Quill disease", "Quill’s disease", "neuropathy", "AIDS")),
        ("zorbamine-oxidases", "Protein"),
    ],
)
def test_the_longest_name_matches_however_it_is_spelt(name, type_):
    assert matches(f"We saw {name}, twice.") == [(name, type_)]


@pytest.mark.parametrize(
    "text",
    ["no hearing aids", "NaCl", "the chest, pain and fear", "the chest (pain)", "learnol", ""],
)
def test_near_misses_and_learned_names_are_not_tagged(text):
    assert matches(text) == []


def test_a_match_stays_in_its_sentence_and_passage():
    assert matches("We opened the chest. Pain followed in the chest", "pain ceased") == []


def test_a_failed_longer_match_leaves_the_shorter_ones():
    expected = [("zorbamine", "Chemical"), ("zorbamine sulfate", "Chemical")]
    assert matches("zorbamine/zorbamine sulfate") == expected


def test_an_empty_dictionary_tags_nothing():
    assert matches("zorbamine", tagger=DictionaryTagger.of_mesh(dictionary().mesh_names)) == []


def test_a_types_own_feature_grades_fame_and_case():
    genes = DictionaryTagger.of_graded(GENE.graded_names(DICTIONARY))
    species = DictionaryTagger.of_graded(SPECIES.graded_names(DICTIONARY))
    words = HashedWords(tokenise_texts(pa.array(["ZRB2 obsc7 qras Zorbo E. coli Entazorba"])))
    assert [GRADED_LABELS[label] for label in genes.tag(words)[:6]] == [
        *("B-famous-cased", "I-famous-cased", "B-rare", "I-rare", "O", "O")
    ]
    assert [GRADED_LABELS[label] for label in species.tag(words)[6:]] == [
        *("B-famous-cased", "I-famous-cased", "I-famous-cased", "B-rare-cased")
    ]
