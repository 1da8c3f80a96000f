"""Repairs the network's spans, and gives each its concepts through its type's linker."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.concepts import PreferredNames
from chempipe.dictionary.store import Dictionary
from chempipe.entities import BY_NAME, ENTITY_TYPES
from chempipe.linking.block import LINKED_BY, Block
from chempipe.linking.mesh import load_resolver
from chempipe.linking.repairs import balance_brackets, drop_termini, drop_unlikely
from chempipe.linking.short_forms import apply_abbreviations, join_long_forms
from chempipe.text.abbreviations import Abbreviations, find_abbreviations
from chempipe.text.spans import Concepts, Spans, span_texts
from chempipe.text.tokens import Tokens


class Linker:
    """Thread-safe, and keeps nothing from one call to the next."""

    def __init__(
        self, dictionary: Dictionary, guidelines: str = "", types: Sequence[str] = (*BY_NAME,)
    ) -> None:
        """Link mentions of these `types`.

        With the `guidelines` "bc5cdr" or "chemdner", it also follows that corpus's own habits.
        """
        self._shortest_added = 3 if guidelines == "chemdner" else 1  # of short forms
        self._drops_termini = guidelines == "bc5cdr"
        self._joins_long_forms = guidelines not in ("bc5cdr", "chemdner")
        self._resolver = load_resolver(dictionary, guidelines)
        self._types = [type_ for type_ in ENTITY_TYPES if type_.name in types]
        self._linkers = {type_.name: type_.linker(dictionary, guidelines) for type_ in self._types}
        self._names = [
            dictionary.compiled(f"{table}-ids", [table], partial(_names, dictionary, table))
            for table in dict.fromkeys(type_.table for type_ in self._types)
        ]

    def link(self, tokens: Tokens, spans: Spans) -> tuple[Spans, Concepts]:
        """`repair`, then `concepts`."""
        abbreviations = find_abbreviations(tokens)
        spans = self.repair(tokens, spans, abbreviations)
        return spans, self.concepts(tokens, spans, abbreviations)

    def repair(self, tokens: Tokens, spans: Spans, found: Abbreviations | None = None) -> Spans:
        """Return the spans after the rules for low scores, brackets, types and abbreviations."""
        found = found or find_abbreviations(tokens)
        listed = self._resolver.listed(span_texts(tokens, found.long_first, found.long_stop))
        spans = balance_brackets(tokens, drop_unlikely(tokens, spans))
        spans = drop_termini(tokens, spans) if self._drops_termini else spans
        for type_ in self._types:
            if type_.repair and type_.name in spans.types:
                spans = type_.repair(tokens, spans)
        spans = join_long_forms(spans, found, listed) if self._joins_long_forms else spans
        return apply_abbreviations(tokens, spans, found, listed >= 0, self._shortest_added)

    def concepts(
        self, tokens: Tokens, spans: Spans, found: Abbreviations | None = None
    ) -> Concepts:
        """Link the spans as they are. One of a type without a linker gets no concept."""
        block = Block(tokens=tokens, spans=spans, abbreviations=found or find_abbreviations(tokens))
        lists = [pa.array([[]], pa.list_(pa.string()))]
        place, linked_by = np.zeros(len(spans), np.int64), np.zeros(len(spans), np.int8)
        for name, linker in self._linkers.items():
            if len(rows := block.rows(name)):
                links = block.links[name] = linker.link(block, rows)
                place[rows] = sum(map(len, lists)) + np.arange(len(rows))
                linked_by[rows] = links.linked_by
                lists.append(links.concepts)
        ids = pa.concat_arrays(lists).take(place)
        distinct = ids.values.dictionary_encode()
        unnamed = pa.nulls(len(distinct.dictionary), pa.string())
        names = pc.coalesce(*(find(distinct.dictionary) for find in self._names), unnamed)
        return Concepts(
            ids=ids,
            names=pa.ListArray.from_arrays(ids.offsets, names.take(distinct.indices)),
            linked_by=pa.array(LINKED_BY).take(pa.array(linked_by, mask=np.diff(ids.offsets) == 0)),
        )


def _names(dictionary: Dictionary, table: str) -> PreferredNames:
    return PreferredNames(dictionary.table(table))
