"""Where predictions differ from gold annotations, in context: `evaluate --html`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from chempipe.evaluation.evaluate import Evaluation
from chempipe.evaluation.gold import Label
from chempipe.evaluation.scoring import Score, concept_ids
from chempipe.view.documents import colours, pieces
from chempipe.view.page import render

KINDS = MISS, FALSE_HIT, BORDERS, TYPE = "Miss", "False hit", "Wrong borders", "Wrong type"
_CONTEXT = 70  # characters on each side, at most


class Mistake(NamedTuple):
    """Gold mentions that were not found and predictions that are wrong, which overlap."""

    id: str
    gold: list[Label]
    predicted: list[Label]
    offset: int  # of the context
    context: str

    @property
    def kind(self) -> str:
        if not self.gold or not self.predicted:
            return MISS if self.gold else FALSE_HIT
        return BORDERS if len(self.types) == 1 else TYPE

    @property
    def types(self) -> set[str]:
        return {label.type for label in (*self.gold, *self.predicted)}


def find_mistakes(evaluation: Evaluation) -> Iterator[Mistake]:
    """Just those that lower the exact-span scores, in the documents' order."""
    gold = evaluation.gold
    rows = zip(gold.ids, gold.passages, gold.labels, evaluation.predicted, strict=True)
    for id_, passages, *sides in rows:
        wanted, found = (
            {label[:3]: label for label in side if label.type in evaluation.types} for side in sides
        )
        texts = passages.as_py()
        for group in _overlapping(sorted(wanted.keys() ^ found.keys())):
            missed, false = (
                [side[key] for key in group if key in side] for side in (wanted, found)
            )
            context = _context(texts, group[0][0], max(end for _, end, _ in group))
            yield Mistake(id_, missed, false, *context)


def mistakes_page(evaluation: Evaluation, scores: Mapping[str, Score], name: str) -> str:
    """`scores` are those of exact spans, by type, and `name` is the gold file's."""
    mistakes = list(find_mistakes(evaluation))
    kinds = Counter(mistake.kind for mistake in mistakes)
    return render(
        "mistakes",
        name=name,
        documents=len(evaluation.gold.ids),
        scores=scores,
        mistakes=mistakes,
        kinds={kind: kinds[kind] for kind in KINDS},
        colours=colours(evaluation.types),
        pieces=pieces,
        ids_of=lambda label: sorted(concept_ids(label, {})),
    )


def _overlapping(spans: Sequence[tuple[int, int, str]]) -> list[list[tuple[int, int, str]]]:
    groups: list[list[tuple[int, int, str]]] = []
    end = 0
    for span in spans:
        if not groups or span[0] >= end:
            groups.append([])
        groups[-1].append(span)
        end = max(end, span[1])
    return groups


def _context(passages: Sequence[Mapping[str, Any]], start: int, end: int) -> tuple[int, str]:
    """Whole words around a span, from the passages that it touches, and where they start."""
    offset, text = start, ""
    for passage in passages:
        origin, own = passage["offset"], passage["text"]
        if origin < end and start < origin + len(own):
            first = max(start - _CONTEXT - origin, 0)
            stop = end + _CONTEXT - origin
            if first:
                first = own.find(" ", first, start - origin) + 1 or first
            if stop < len(own):
                stop = max(own.rfind(" ", end - origin, stop), end - origin)
            offset = offset if text else origin + first
            at = origin + first - offset
            text = text.ljust(at) + own[first + max(len(text) - at, 0) : stop]
    return offset, text
