"""Labelled documents, and their labels as runs of tokens."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from chempipe.features.tagger import Tagged, Tagger
from chempipe.text.spans import Spans
from chempipe.text.tokens import Tokens, passage_offsets


class Label(NamedTuple):
    start: int
    end: int
    type: str
    concept: str = ""  # as the file spells it
    score: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Gold:
    ids: list[str]
    passages: pa.ListArray
    labels: list[list[Label]]  # one list a document
    tagged: Tagged | None = None  # the corpus's own tokens and features, if it has them

    def tag(self, tagger: Tagger) -> Tagged:
        return self.tagged or tagger.tag(self.passages)

    def renamed(self, types: Mapping[str, str]) -> "Gold":
        labels = [[m._replace(type=types.get(m.type, m.type)) for m in ms] for ms in self.labels]
        return replace(self, labels=labels)

    def types(self) -> tuple[str, ...]:
        return tuple(sorted({label.type for labels in self.labels for label in labels}))


def gold_spans(gold: Gold, tokens: Tokens, types: tuple[str, ...]) -> Spans:
    """The tokens that each label touches. Of overlapping labels, the earlier and longer stays."""
    passage, origins = tokens.passage_numbers(), passage_offsets(gold.passages, tokens)
    starts, ends = tokens.start + origins, tokens.end + origins
    rows: list[tuple[int, int, int]] = []
    for document, labels in enumerate(gold.labels):
        first, stop = tokens.documents[document : document + 2]
        for label in sorted(labels, key=lambda label: (label.start, -label.end)):
            if label.type not in types:
                continue
            touched = np.flatnonzero(
                (ends[first:stop] > label.start) & (starts[first:stop] < label.end)
            )
            if len(touched):
                begin, last = first + touched[0], first + touched[-1]
                if passage[begin] == passage[last] and (not rows or begin >= rows[-1][1]):
                    rows.append((begin, last + 1, types.index(label.type)))
    firsts, stops, kinds = np.array(rows, np.int32).reshape(-1, 3).T.copy()
    return Spans(types=types, first=firsts, stop=stops, type=kinds, score=np.ones(len(rows), "f"))
