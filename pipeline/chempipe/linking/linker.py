"""Mentions to concepts, with each document's abbreviations taken into account."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.store import CHEMICAL, DISEASE, TYPES, Dictionary
from chempipe.linking.resolver import Resolver
from chempipe.linking.short_forms import apply_abbreviations, long_form_spans, overlapping
from chempipe.text.abbreviations import Abbreviations, find_abbreviations
from chempipe.text.spans import Spans, span_texts
from chempipe.text.tokens import Tokens


class Linker:
    """Thread-safe, and keeps nothing from one call to the next."""

    def __init__(self, dictionary: Dictionary) -> None:
        self._resolver = Resolver(dictionary)

    def link(self, tokens: Tokens, spans: Spans) -> tuple[Spans, pa.ListArray]:
        """`repair`, then `concepts`."""
        abbreviations = find_abbreviations(tokens)
        spans = self.repair(tokens, spans, abbreviations)
        return spans, self.concepts(tokens, spans, abbreviations)

    def repair(
        self, tokens: Tokens, spans: Spans, abbreviations: Abbreviations | None = None
    ) -> Spans:
        """The spans after the rules for abbreviations."""
        return apply_abbreviations(spans, abbreviations or find_abbreviations(tokens))

    def concepts(
        self, tokens: Tokens, spans: Spans, abbreviations: Abbreviations | None = None
    ) -> pa.ListArray:
        """A list of prefixed ids for each span: empty when doubtful, several for a composite."""
        found = abbreviations or find_abbreviations(tokens)
        # A span that holds a short form is looked up with the long form in its place.
        holder = overlapping(spans, found.first, found.stop)
        uses = np.flatnonzero(holder >= 0)
        uses = uses[np.unique(holder[uses], return_index=True)[1]]
        long_first, long_stop = found.long_first.copy(), found.long_stop
        long = long_form_spans(spans, found)
        long_first[long >= 0] = spans.first[long[long >= 0]]
        rows, definition = holder[uses], found.definition[uses]
        inside = (spans.first[rows] <= found.first[uses]) & (found.stop[uses] <= spans.stop[rows])
        apart = (spans.stop[rows] <= long_first[definition]) | (
            spans.first[rows] >= long_stop[definition]
        )
        uses, rows, definition = (
            uses[inside & apart],
            rows[inside & apart],
            definition[inside & apart],
        )
        expanded = pc.binary_join_element_wise(
            _texts(tokens, spans.first[rows], found.first[uses]),
            span_texts(tokens, long_first[definition], long_stop[definition]),
            _texts(tokens, found.stop[uses], spans.stop[rows]),
            " ",
        )
        texts = span_texts(tokens, spans.first, spans.stop)
        answers = self._resolve(
            pa.concat_arrays([texts, expanded]),
            np.concatenate([spans.type, spans.type[rows]]),
            spans.types,
        )
        own, long_answers = answers[: len(spans)], answers[len(spans) :]
        choice = np.arange(len(spans))
        known = long_answers.is_valid().to_numpy(zero_copy_only=False)
        known |= pc.binary_length(texts).to_numpy()[rows] < FALLBACK
        choice[rows[known]] = len(spans) + np.flatnonzero(known)
        lists = pc.split_pattern(answers.take(choice), "|")
        return pa.ListArray.from_arrays(lists.offsets, lists.values)

    def _resolve(
        self, texts: pa.StringArray, types: Array, names: tuple[str, ...]
    ) -> pa.StringArray:
        """Resolve each distinct text of each type once."""
        answers, place = [pa.nulls(1, pa.string())], np.zeros(len(texts), np.int32)
        for type_ in (CHEMICAL, DISEASE):
            if TYPES[type_] in names:
                rows = np.flatnonzero(types == names.index(TYPES[type_]))
                distinct = texts.take(rows).dictionary_encode()
                place[rows] = distinct.indices.to_numpy() + sum(map(len, answers))
                answers.append(self._resolver.resolve(distinct.dictionary, type_))
        return pa.concat_arrays(answers).take(place)


FALLBACK = 0


def _texts(tokens: Tokens, first: Array, stop: Array) -> pa.StringArray:
    """As `span_texts`, for runs that may be empty."""
    filled = stop > first
    texts = span_texts(tokens, first[filled], stop[filled])
    return texts.take(pa.array(np.cumsum(filled) - 1, mask=~filled)).fill_null("")
