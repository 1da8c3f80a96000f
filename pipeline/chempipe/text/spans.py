"""Mentions as runs of tokens, and their conversion to offsets and text."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, offsets_of, ranges, string_array, string_buffers
from chempipe.schema import MENTION
from chempipe.text.tokens import Tokens


@dataclass(frozen=True, kw_only=True)
class Spans:
    """Runs of tokens in text order. None overlaps another or leaves its passage."""

    types: tuple[str, ...]
    first: Array  # int32, the first token
    stop: Array  # int32, one past the last token
    type: Array  # int32, index into `types`
    score: Array  # float32

    def __len__(self) -> int:
        return len(self.first)

    @classmethod
    def of_type(cls, type_name: str, first: Array, stop: Array, score: float) -> "Spans":
        """Make spans that all have one type and score."""
        kind, scores = np.zeros(len(first), np.int32), np.full(len(first), score, np.float32)
        return cls(types=(type_name,), first=first, stop=stop, type=kind, score=scores)

    def rows_of(self, type_name: str) -> Array:
        """Return the indices of the spans of a type."""
        return np.flatnonzero(self.type == (*self.types, type_name).index(type_name))

    def take(self, rows: Array) -> "Spans":
        return replace(
            self,
            first=self.first[rows],
            stop=self.stop[rows],
            type=self.type[rows],
            score=self.score[rows],
        )


@dataclass(frozen=True, kw_only=True)
class Concepts:
    """What some spans stand for, one item a span, as in `schema.MENTION`."""

    ids: pa.ListArray
    names: pa.ListArray
    linked_by: pa.StringArray

    @classmethod
    def none(cls, count: int) -> "Concepts":
        """Return the concepts of this many unlinked spans."""
        empty = pa.ListArray.from_arrays(np.zeros(count + 1, np.int32), pa.array([], pa.string()))
        return cls(ids=empty, names=empty, linked_by=pa.nulls(count, pa.string()))


def overlapping(spans: Spans, first: Array, stop: Array) -> Array:
    """Return the last span that overlaps each run of tokens, or -1."""
    last = np.searchsorted(spans.first, stop) - 1
    return np.where(np.append(spans.stop, 0)[last] > first, last, -1)


def overlaid(spans: Spans, over: Spans) -> Spans:
    """Add the spans `over`, which may have other types, and drop the `spans` that they overlap."""
    if not len(over):
        return spans
    kept = spans.take(overlapping(over, spans.first, spans.stop) < 0)
    types = tuple(dict.fromkeys(spans.types + over.types))
    numbers = np.array([types.index(name) for name in over.types], np.int32)
    both = Spans(
        types=types,
        first=np.concatenate([kept.first, over.first], dtype=np.int32),
        stop=np.concatenate([kept.stop, over.stop], dtype=np.int32),
        type=np.append(kept.type, numbers[over.type]),
        score=np.append(kept.score, over.score),
    )
    return both.take(np.argsort(both.first, kind="stable"))


def span_texts(tokens: Tokens, first: Array, stop: Array) -> pa.StringArray:
    """The source text of each run of tokens."""
    start = tokens.start_byte[first]
    sizes = tokens.end_byte[stop - 1] - start
    data = string_buffers(tokens.text)[1]
    return string_array(offsets_of(sizes), data.take(ranges(start, sizes)))


def to_mentions(
    documents: pa.ListArray, tokens: Tokens, spans: Spans, concepts: Concepts
) -> pa.ListArray:
    """Return one list of `schema.MENTION` a document."""
    passage = np.searchsorted(tokens.passages, spans.first, "right") - 1
    origin = pc.struct_field(documents.flatten(), "offset").to_numpy()[passage]
    borders = np.searchsorted(spans.first, tokens.documents).astype(np.int32)
    sentence = np.searchsorted(tokens.sentences, spans.first, "right") - 1
    opening = np.searchsorted(tokens.sentences, tokens.documents[:-1])
    columns = [
        (passage - np.repeat(tokens.document_passages[:-1], np.diff(borders))).astype(np.int32),
        origin + tokens.start[spans.first],
        origin + tokens.end[spans.stop - 1],
        span_texts(tokens, spans.first, spans.stop),
        pa.array(spans.types, pa.string()).take(spans.type),
        concepts.ids,
        spans.score,
        concepts.names,
        concepts.linked_by,
        (sentence - np.repeat(opening, np.diff(borders))).astype(np.int32),
    ]
    return pa.ListArray.from_arrays(borders, pa.StructArray.from_arrays(columns, type=MENTION))
