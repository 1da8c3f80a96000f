"""Scoring a model, or a file of predictions, against gold annotations."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from chempipe.entities import OUR_NAMES
from chempipe.errors import InputError
from chempipe.evaluation.gold import Gold, Label, gold_spans
from chempipe.evaluation.gold_files import read_gold, rows
from chempipe.evaluation.scoring import (
    Score,
    concept_ids,
    concept_score,
    linking_score,
    outcomes,
    reliability,
    span_score,
    to_labels,
)
from chempipe.text.spans import to_mentions

if TYPE_CHECKING:
    from chempipe.annotator import Annotator


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    gold: Gold
    predicted: list[list[Label]]
    types: tuple[str, ...]  # those that both sides know
    linked: list[list[Label]] | None = None  # the gold spans, with the model's ids

    def scores(self, retired: Mapping[str, str]) -> dict[str, dict[str, Score]]:
        """By measure, then type. `retired` maps old ids to current ones."""
        gold = self.gold.labels
        spans = {type_: span_score(gold, self.predicted, [type_]) for type_ in self.types}
        if len(self.types) > 1:
            spans["all"] = span_score(gold, self.predicted, self.types)
        with_ids = {m.type for labels in gold for m in labels if concept_ids(m, {})}
        types = [type_ for type_ in self.types if type_ in with_ids]
        scores = {
            "spans": spans,
            "concepts": {t: concept_score(gold, self.predicted, t, retired) for t in types},
        }
        if self.linked is not None:
            scores["linking"] = {t: linking_score(gold, self.linked, t, retired) for t in types}
        return scores

    def reliability(self) -> list[tuple[int, float, float]]:
        return reliability(*outcomes(self.gold.labels, self.predicted, self.types))


def read_retired(path: Path) -> dict[str, str]:
    """Two tab-separated columns: a retired id, and the one that replaced it."""
    pairs = ([cell.strip(' "').removeprefix("MESH:") for cell in row] for _, row in rows(path, 2))
    return {old: new for old, new in pairs if new}


def evaluate_model(path: Path, annotator: "Annotator", only: Sequence[str] = ()) -> Evaluation:
    """Annotate the gold file's raw text, as `annotate` would."""
    known = annotator.model.config.types
    gold = read_gold([path], checked=True)
    gold = gold.renamed({k: v for k, v in OUR_NAMES.items() if k not in known})
    types = _shared_types(path, gold, only, known)
    tokens = gold.tag(annotator.tagger).tokens
    spans = gold_spans(gold, tokens, types)
    linked = to_mentions(gold.passages, tokens, spans, annotator.linker.concepts(tokens, spans))
    predicted = to_labels(annotator.annotate(gold.passages))
    return Evaluation(gold=gold, predicted=predicted, types=types, linked=to_labels(linked))


def evaluate_predictions(path: Path, predictions: Path, only: Sequence[str] = ()) -> Evaluation:
    """Documents are matched by id. One that the predictions lack counts as having no mentions."""
    gold = read_gold([path], checked=True).renamed(OUR_NAMES)
    found = read_gold([predictions]).renamed(OUR_NAMES)
    for file, ids in (path, gold.ids), (predictions, found.ids):
        for id_, times in Counter(ids).items():
            if times > 1:
                raise InputError(
                    f"{file}: the id {id_} occurs {times} times. Give each document its own."
                )
    by_id = dict(zip(found.ids, found.labels, strict=True))
    if not by_id.keys() & set(gold.ids):
        raise InputError(f"{predictions}: none of its documents is in {path}. Check the two files.")
    found = replace(found, labels=[by_id.get(id_, []) for id_ in gold.ids])
    types = _shared_types(path, gold, only, found.types() or gold.types())
    return Evaluation(gold=gold, predicted=found.labels, types=types)


def _shared_types(
    path: Path, gold: Gold, only: Sequence[str], known: Sequence[str]
) -> tuple[str, ...]:
    """All of `only` if it is given, and otherwise those of `known` that the gold has."""
    shared = tuple(type_ for type_ in gold.types() if type_ in (only or known))
    lacking = [type_ for type_ in only if type_ not in shared]
    if shared and not lacking:
        return shared
    has = f"only {', '.join(gold.types())}" if gold.types() else "no annotations"
    raise InputError(
        f"{path}: it has {has}. Give a file with {' or '.join(lacking or known) or 'some'} labels."
    )
