"""Precision, recall and F1 of mentions and of concepts, and how well scores are calibrated."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from chempipe.buffers import Array
from chempipe.entities import BY_NAME
from chempipe.entities.chemical import MESH
from chempipe.evaluation.gold import Label
from chempipe.features.tagger import Tagged
from chempipe.text.spans import Concepts, Spans, to_mentions

Documents = Sequence[Sequence[Label]]


@dataclass(frozen=True, kw_only=True)
class Score:
    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.gold + self.predicted, 1)


def compare(gold: set[Hashable], predicted: set[Hashable]) -> Score:
    return Score(gold=len(gold), predicted=len(predicted), correct=len(gold & predicted))


def to_labels(mentions: pa.ListArray) -> list[list[Label]]:
    """From one list of `schema.MENTION` a document."""
    return [
        [Label(m["start"], m["end"], m["type"], ";".join(m["concepts"]), m["score"]) for m in found]
        for found in mentions.to_pylist()
    ]


def span_labels(tagged: Tagged, spans: Spans) -> list[list[Label]]:
    """Spans as labels with no concepts."""
    unlinked = Concepts.none(len(spans))
    return to_labels(to_mentions(tagged.passages, tagged.tokens, spans, unlinked))


def span_keys(documents: Documents, types: Sequence[str]) -> set[Hashable]:
    return {(d, *m[:3]) for d, labels in enumerate(documents) for m in labels if m.type in types}


def span_score(gold: Documents, predicted: Documents, types: Sequence[str]) -> Score:
    """A mention is right when its start, end and type all are."""
    return compare(span_keys(gold, types), span_keys(predicted, types))


def concept_ids(label: Label, retired: Mapping[str, str]) -> set[str]:
    """Return a label's ids with their prefixes, however its file spells them.

    `retired` maps MeSH's old ids to current ones, both without a prefix.
    """
    space = BY_NAME[label.type].ids if label.type in BY_NAME else MESH
    ids = space.identity(space.read(label.concept))
    current = (retired.get(id_.removeprefix(MESH.prefix), id_) for id_ in ids)
    return {space.prefixed(id_) for id_ in current}


def concept_score(
    gold: Documents, predicted: Documents, type_: str, retired: Mapping[str, str]
) -> Score:
    """BC5CDR's normalisation measure: over the distinct ids of each document."""

    def pairs(documents: Documents) -> set[Hashable]:
        return {
            (d, id_)
            for d, labels in enumerate(documents)
            for m in labels
            if m.type == type_
            for id_ in concept_ids(m, retired)
        }

    return compare(pairs(gold), pairs(predicted))


def linking_score(
    gold: Documents, linked: Documents, type_: str, retired: Mapping[str, str]
) -> Score:
    """Of the gold mentions that have ids, those given exactly these. Recall is the accuracy."""

    def links(documents: Documents) -> dict[tuple[int, int, int], frozenset[str]]:
        return {
            (d, m.start, m.end): frozenset(ids)
            for d, labels in enumerate(documents)
            for m in labels
            if m.type == type_ and (ids := concept_ids(m, retired))
        }

    wanted = links(gold)
    given = {span: ids for span, ids in links(linked).items() if span in wanted}
    return compare(set(wanted.items()), set(given.items()))


def outcomes(gold: Documents, predicted: Documents, types: Sequence[str]) -> tuple[Array, Array]:
    """Each predicted mention's score, and whether it is right."""
    right = span_keys(gold, types)
    found = [(d, m) for d, labels in enumerate(predicted) for m in labels if m.type in types]
    return np.array([m.score for _, m in found]), np.array([(d, *m[:3]) in right for d, m in found])


def reliability(scores: Array, right: Array) -> list[tuple[int, float, float]]:
    """For each band of scores with mentions in it: their number, mean score and share right."""
    band = np.digitize(scores, [0.5, 0.7, 0.8, 0.9, 0.95, 0.99])
    masks = (band == number for number in np.unique(band))
    return [(int(m.sum()), float(scores[m].mean()), float(right[m].mean())) for m in masks]
