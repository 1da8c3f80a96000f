"""Diseases, signs and symptoms, linked to MeSH."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from chempipe.entities.chemical import MESH
from chempipe.entities.description import EntityType
from chempipe.linking.mesh import MeshLinker
from chempipe.text.spans import Spans
from chempipe.text.tokens import Tokens

_NUMBER, _WORD = r"^\d{1,2}$", r"^[a-z]{6,}$"


def _without_citations(tokens: Tokens, spans: Spans) -> tuple[Tokens, Spans]:
    """In "Alzheimer's disease1" the number is a superscript citation, and not a subtype."""
    rows = spans.rows_of("Disease")
    rows = rows[~tokens.spaced[spans.stop[rows] - 1] & (spans.stop - spans.first > 1)[rows]]
    for back, pattern in (1, _NUMBER), (2, _WORD):
        words = tokens.words.take(tokens.word[spans.stop[rows] - back])
        rows = rows[np.asarray(pc.match_substring_regex(words, pattern))]
    stop = spans.stop.copy()
    stop[rows] -= 1
    return tokens, replace(spans, stop=stop)


DISEASE = EntityType(
    name="Disease",
    biorex="DiseaseOrPhenotypicFeature",
    ids=MESH,
    table="mesh",
    linker=partial(MeshLinker, "Disease"),
    repair=lambda _: _without_citations,
)
