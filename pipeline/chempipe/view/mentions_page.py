"""The page that `show --html` writes."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chempipe.progress import printable
from chempipe.view.documents import Attended, Mark, Place, Shown, colours, pieces
from chempipe.view.page import address, render

Attention = Sequence[Sequence[Attended]]  # one list a mention of a document


class _Run(NamedTuple):
    """A mention, or the text between two, cut at the words that any mention attends to."""

    mark: Mark | None
    pieces: list[tuple[str, Place | None]]


def mentions_page(documents: Sequence[Shown], attention: Sequence[Attention] | None = None) -> str:
    attention = attention or [[[] for _ in document.marks] for document in documents]
    counts = Counter(mark.type for document in documents for mark in document.marks)
    articles, details = [], []
    for document, attended in zip(documents, attention, strict=True):
        places = sorted({place for words in attended for word in words for place in word.places})
        numbers = {place: number for number, place in enumerate(places)}
        firsts = {mark[:2]: number for number, mark in enumerate(document.marks)}
        entities = [(marks, firsts[marks[0][:2]]) for marks in document.entities()]
        runs = [list(_runs(document, index, places)) for index in range(len(document.paragraphs))]
        articles.append((document, zip(document.paragraphs, runs, strict=True), entities))
        pairs = zip(document.marks, attended, strict=True)
        details.append([_details(mark, words, numbers) for mark, words in pairs])
    return render(
        "mentions",
        articles=articles,
        details=details,
        counts=counts,
        colours=colours(counts),
        attends=any(words for attended in attention for words in attended),
    )


def _runs(document: Shown, index: int, places: list[Place]) -> Iterator[_Run]:
    paragraph = document.paragraphs[index]
    start = paragraph.offset
    for text, mark in pieces(paragraph.text, start, paragraph.marks):
        first, stop = (bisect_left(places, (index, at)) for at in (start, start + len(text)))
        yield _Run(mark, list(pieces(text, start, places[first:stop])))
        start += len(text)


def _details(mark: Mark, words: Sequence[Attended], numbers: dict[Place, int]) -> dict[str, object]:
    """What the script shows of a chosen mention. It finds words by their order in the article."""
    return {
        "type": printable(mark.type),
        "start": mark.start,
        "end": mark.end,
        "score": round(mark.score, 3),
        "concepts": [(printable(concept), address(concept)) for concept in mark.concepts],
        "name": printable(mark.name),
        "linkedBy": mark.linked_by,
        "sentence": mark.sentence,
        "words": [
            (printable(word.text), round(word.weight, 3), [numbers[place] for place in word.places])
            for word in words
        ],
    }
