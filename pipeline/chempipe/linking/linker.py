"""Repairs the network's spans, and gives each its concepts through its type's linker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary import own
from chempipe.dictionary.concepts import PreferredNames
from chempipe.dictionary.store import Dictionary
from chempipe.entities import BY_NAME, ENTITY_TYPES
from chempipe.linking.block import LINKED_BY, Block, Links
from chempipe.linking.certain import add_certain
from chempipe.linking.mesh import load_resolver
from chempipe.linking.own_names import Occurrences, OwnNames
from chempipe.linking.repairs import agree_on_types, balance_brackets, drop_termini, drop_unlikely
from chempipe.linking.short_forms import apply_abbreviations, join_long_forms, part_definitions
from chempipe.text.abbreviations import find_abbreviations
from chempipe.text.consistency import tag_repeats
from chempipe.text.spans import Concepts, Spans, span_texts
from chempipe.text.tokens import Tokens


@dataclass(frozen=True, kw_only=True)
class Repaired(Block):
    """A block that is ready to link, with the places of the user's own names."""

    own_names: Occurrences | None


class Linker:
    """Thread-safe, and keeps nothing from one call to the next."""

    def __init__(
        self, dictionary: Dictionary, guidelines: str = "", types: Sequence[str] = (*BY_NAME,)
    ) -> None:
        """Link mentions of these `types`. `guidelines` is a model's `repair` setting."""
        self._guidelines = guidelines
        self._resolver = load_resolver(dictionary, guidelines)
        self._types = [type_ for type_ in ENTITY_TYPES if type_.name in types]
        self._linkers = {type_.name: type_.linker(dictionary, guidelines) for type_ in self._types}
        self._repairs = [type_.repair(dictionary) for type_ in self._types if type_.repair]
        users = dictionary.table(own.TABLE, own.SCHEMA)
        self._own = OwnNames(users) if len(users) else None
        tables = {type_.table: None for type_ in (ENTITY_TYPES if self._own else self._types)}
        self._names = [
            *(dictionary.compiled(f"{t}-ids", [t], partial(_names, dictionary, t)) for t in tables),
            *([PreferredNames(own.as_concepts(users))] if self._own else []),
        ]

    def repair(
        self, tokens: Tokens, spans: Spans, tags: Mapping[str, Array] | None = None
    ) -> Repaired:
        """Apply the rules for low scores, brackets, types, abbreviations and the user's names.

        `tags` are the tokens' features. The result's tokens may be cut more finely than these.
        """
        if self._guidelines in ("none", "consistency"):
            spans = tag_repeats(tokens, spans) if self._guidelines == "consistency" else spans
            return self._with_own_names(tokens, spans)
        spans = balance_brackets(tokens, drop_unlikely(tokens, spans))
        spans = (drop_termini if self._guidelines == "bc5cdr" else agree_on_types)(tokens, spans)
        for type_ in self._types:
            if type_.certain and tags and type_.name in tags:
                spans = add_certain(tokens, spans, type_.name, tags[type_.name], type_.certain)
        for repair in self._repairs:
            tokens, spans = repair(tokens, spans)

        block = self._with_own_names(tokens, spans)
        spans, found = block.spans, block.abbreviations
        listed = self._resolver.listed(span_texts(tokens, found.long_first, found.long_stop))
        if self._guidelines not in ("bc5cdr", "chemdner"):
            spans = join_long_forms(part_definitions(spans, found), found, listed)
        shortest = 3 if self._guidelines == "chemdner" else 1  # of the short forms that are added
        spans = apply_abbreviations(tokens, spans, found, listed >= 0, shortest)
        if self._own and block.own_names:
            spans = self._own.mark(spans, block.own_names)
        return Repaired(tokens=tokens, spans=spans, abbreviations=found, own_names=block.own_names)

    def _with_own_names(self, tokens: Tokens, spans: Spans, *, mark: bool = True) -> Repaired:
        found = self._own.find(tokens) if self._own else None
        if self._own and found and mark:
            spans = self._own.mark(spans, found)
        abbreviations = find_abbreviations(tokens)
        return Repaired(tokens=tokens, spans=spans, abbreviations=abbreviations, own_names=found)

    def concepts(self, tokens: Tokens, spans: Spans) -> Concepts:
        """Link spans as they are, without repairs."""
        return self.link(self._with_own_names(tokens, spans, mark=False))

    def link(self, block: Repaired) -> Concepts:
        """Link a block's spans. One of a type without a linker has only the user's own ids."""
        own_rows = self._own.rows(block, block.own_names) if self._own and block.own_names else None
        lists = [pa.array([], pa.list_(pa.string()))]
        place, linked_by = np.zeros((2, len(block.spans)), np.int64)
        for name in dict.fromkeys([*self._linkers, *block.spans.types]):
            if len(rows := block.spans.rows_of(name)):
                linker = self._linkers.get(name)
                links = linker.link(block, rows) if linker else Links.none(len(rows))
                if self._own and own_rows is not None:
                    links = self._own.override(links, own_rows[rows])
                block.links[name] = links
                place[rows] = sum(map(len, lists)) + np.arange(len(rows))
                linked_by[rows] = links.linked_by
                lists.append(links.concepts)
        ids = pa.concat_arrays(lists).take(place)
        return Concepts(
            ids=ids,
            names=pa.ListArray.from_arrays(ids.offsets, self._names_of(ids.values)),
            linked_by=pa.array(LINKED_BY).take(pa.array(linked_by, mask=np.diff(ids.offsets) == 0)),
        )

    def _names_of(self, ids: pa.StringArray) -> pa.StringArray:
        encoded = ids.dictionary_encode()
        distinct, names = encoded.dictionary, [pa.nulls(len(encoded.dictionary), pa.string())]
        for type_ in self._types:
            distinct, described = type_.ids.described(distinct)
            names.append(described)
        names[1:1] = [find(distinct) for find in self._names]
        return pc.coalesce(*names).take(encoded.indices)


def _names(dictionary: Dictionary, table: str) -> PreferredNames:
    return PreferredNames(dictionary.table(table))
