"""Annotated documents in the shape that the terminal and the page both show."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

import pyarrow as pa

from chempipe.entities import BY_NAME

COLOURS = 8  # the terminal and the style sheet each have this many
_HEADING = re.compile(r"(abstract_)?title(_\d+)?|heading|front", re.IGNORECASE)


class Span(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


_Span = TypeVar("_Span", bound=Span)


class Mark(NamedTuple):
    """The fields of `schema.MENTION`."""

    passage: int
    start: int
    end: int
    text: str
    type: str
    concepts: list[str]
    score: float
    names: list[str | None] | None = None  # these three are null where 0.1.0 annotated
    linked_by: str | None = None
    sentence: int | None = None

    @property
    def name(self) -> str:
        """The preferred names of its concepts, joined."""
        return "; ".join(dict.fromkeys(filter(None, self.names or ())))


class Place(NamedTuple):
    passage: int
    start: int
    end: int


class Attended(NamedTuple):
    """A word that a mention attends to, with its share of the attention and its occurrences."""

    text: str
    weight: float
    places: list[Place]


@dataclass(frozen=True, kw_only=True)
class Paragraph:
    offset: int
    section: str
    text: str
    marks: list[Mark] = field(default_factory=list)

    @property
    def is_heading(self) -> bool:
        return bool(_HEADING.fullmatch(self.section))


@dataclass(frozen=True, kw_only=True)
class Shown:
    id: str
    source: str  # the journal and the year, if known
    paragraphs: list[Paragraph]
    annotated: bool

    @property
    def marks(self) -> list[Mark]:
        return [mark for paragraph in self.paragraphs for mark in paragraph.marks]

    def entities(self) -> list[list[Mark]]:
        """The marks by type and ids, or by text if they have none; the commonest first."""
        groups = defaultdict(list)
        for mark in self.marks:
            groups[mark.type, tuple(mark.concepts) or mark.text.lower()].append(mark)
        return sorted(groups.values(), key=lambda marks: (marks[0].type, -len(marks)))


def to_shown(documents: pa.Table) -> list[Shown]:
    """From rows of `query.LIVE_DOCUMENT`."""
    shown = []
    for row in documents.select(["id", "journal", "year", "passages", "mentions"]).to_pylist():
        paragraphs = [
            Paragraph(offset=p["offset"], section=p["section"], text=p["text"])
            for p in row["passages"]
        ]
        for mention in row["mentions"] or []:
            paragraphs[mention["passage"]].marks.append(Mark(**mention))
        source = ", ".join(str(row[name]) for name in ("journal", "year") if row[name])
        annotated = row["mentions"] is not None
        shown.append(Shown(id=row["id"], source=source, paragraphs=paragraphs, annotated=annotated))
    return shown


def colours(types: Iterable[str]) -> dict[str, int]:
    """Return a colour's number for each type. Our own types always have the same."""
    present = set(types)
    order = [*BY_NAME, *sorted(present - BY_NAME.keys())]
    return {type_: number % COLOURS for number, type_ in enumerate(order) if type_ in present}


def pieces(text: str, offset: int, spans: Sequence[_Span]) -> Iterator[tuple[str, _Span | None]]:
    """All of a text that starts at `offset`, cut at these spans, which are in text order.

    Where spans overlap, the earlier keeps what they share.
    """
    done = 0
    for span in spans:
        start, end = (min(max(at - offset, done), len(text)) for at in (span.start, span.end))
        if start > done:
            yield text[done:start], None
        if end > start:
            yield text[start:end], span
        done = end
    if done < len(text):
        yield text[done:], None
