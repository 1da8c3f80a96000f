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

_NUMBER, _JOINER, _WORD = r"^\d{1,2}$", r"^[-–,]$", r"^[a-z]{6,}$"
_CITATIONS = [[_NUMBER, *[_JOINER, _NUMBER] * more] for more in range(3)]  # 1, 4-6 and 1,4-6


def _without_citations(tokens: Tokens, spans: Spans) -> tuple[Tokens, Spans]:
    """Cut superscript citations off diseases: in "disease1" or "disease4-6" they are no subtype."""
    diseases, stop = spans.rows_of("Disease"), spans.stop.copy()
    for citation in _CITATIONS:
        rows = diseases[(spans.stop - spans.first)[diseases] > len(citation)]
        for back, pattern in enumerate([*citation, _WORD], start=1):
            token = spans.stop[rows] - back
            fits = np.asarray(
                pc.match_substring_regex(tokens.words.take(tokens.word[token]), pattern)
            )
            rows = rows[fits if pattern == _WORD else fits & ~tokens.spaced[token]]
        stop[rows] -= len(citation)
    return tokens, replace(spans, stop=stop)


DISEASE = EntityType(
    name="Disease",
    biorex="DiseaseOrPhenotypicFeature",
    ids=MESH,
    table="mesh",
    linker=partial(MeshLinker, "Disease"),
    repair=lambda _: _without_citations,
)
