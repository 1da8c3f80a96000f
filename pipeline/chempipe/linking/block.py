"""What each type's linker is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np
import pyarrow as pa

from chempipe.buffers import Array, offsets_of
from chempipe.linking.short_forms import spell_out
from chempipe.text.abbreviations import Abbreviations
from chempipe.text.spans import Spans, span_texts
from chempipe.text.tokens import Tokens

LINKED_BY = ("own", "exact", "learned", "approximate")
OWN, EXACT, LEARNED, APPROXIMATE = range(4)


@dataclass(frozen=True, kw_only=True)
class Links:
    """The concepts of some spans, one item a span."""

    concepts: pa.ListArray  # prefixed ids: none when doubtful, several for a composite
    linked_by: Array  # index into LINKED_BY; it means nothing without a concept

    @classmethod
    def single(cls, ids: pa.StringArray, linked_by: Array) -> "Links":
        """Make links from one id a span, or null."""
        borders = offsets_of(ids.is_valid().to_numpy(zero_copy_only=False))
        return cls(concepts=pa.ListArray.from_arrays(borders, ids.drop_null()), linked_by=linked_by)

    @classmethod
    def none(cls, count: int) -> "Links":
        return cls.single(pa.nulls(count, pa.string()), np.zeros(count, np.int8))

    def first_ids(self) -> pa.StringArray:
        """Return each span's first id, or null."""
        offsets = self.concepts.offsets.to_numpy()
        return self.concepts.values.take(pa.array(offsets[:-1], mask=np.diff(offsets) == 0))


@dataclass(frozen=True, kw_only=True)
class Block:
    """Some documents with their mentions of all types. Its arrays have one item a span."""

    tokens: Tokens
    spans: Spans
    abbreviations: Abbreviations
    # For each type that has been linked so far, by name: the links of its `rows`.
    links: dict[str, Links] = field(default_factory=dict)

    def linked(self, type_name: str) -> tuple[Array, pa.StringArray]:
        """Return the spans of an earlier type that were given an id, and the first id of each."""
        if type_name not in self.links:
            return np.empty(0, np.int64), pa.array([], pa.string())
        ids = self.links[type_name].first_ids()
        return self.spans.rows_of(type_name)[
            ids.is_valid().to_numpy(zero_copy_only=False)
        ], ids.drop_null()

    @cached_property
    def texts(self) -> pa.StringArray:
        return span_texts(self.tokens, self.spans.first, self.spans.stop)

    @cached_property
    def document(self) -> Array:
        return np.searchsorted(self.tokens.documents, self.spans.first, "right") - 1

    @cached_property
    def sentence(self) -> Array:
        """Each span's sentence, counted through the whole block."""
        return np.searchsorted(self.tokens.sentences, self.spans.first, "right") - 1

    @cached_property
    def _spelled_out(self) -> tuple[Array, Array, pa.StringArray]:
        return spell_out(self.tokens, self.spans, self.abbreviations)

    def long_forms(self, rows: Array) -> tuple[Array, Array, pa.StringArray]:
        """Spell out the short forms in some spans, which are given in order.

        Return which of `rows` hold a short form that their document defines, whether it is all
        that they hold, and their texts with the long form in its place.
        """
        shortened, alone, texts = self._spelled_out
        wanted = np.flatnonzero(np.isin(shortened, rows))
        return np.searchsorted(rows, shortened[wanted]), alone[wanted], texts.take(wanted)


class TypeLinker(Protocol):
    def link(self, block: Block, rows: Array) -> Links:
        """Link these spans of the block, which are all those of the linker's type."""
