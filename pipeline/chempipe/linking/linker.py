"""Mentions to concepts, with what each document says of its own names."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, offsets_of
from chempipe.dictionary.store import CHEMICAL, DISEASE, TYPES, Dictionary
from chempipe.linking.aliases import find_aliases
from chempipe.linking.repairs import balance_brackets, drop_termini, drop_unlikely
from chempipe.linking.resolver import Resolver
from chempipe.linking.short_forms import apply_abbreviations, spell_out
from chempipe.text.abbreviations import Abbreviations, find_abbreviations
from chempipe.text.spans import Spans, span_texts
from chempipe.text.tokens import Tokens

# A shorter short form has too many meanings to be looked up when its long form is unknown.
_SHORTEST_UNAMBIGUOUS = 4


class Linker:
    """Thread-safe, and keeps nothing from one call to the next."""

    def __init__(self, dictionary: Dictionary, guidelines: str = "") -> None:
        """With "bc5cdr" or "chemdner", `repair` also follows that corpus's own habits."""
        self._shortest_added = 3 if guidelines == "chemdner" else 1  # of short forms
        self._drops_termini = guidelines == "bc5cdr"
        self._resolver = Resolver(dictionary)

    def link(self, tokens: Tokens, spans: Spans) -> tuple[Spans, pa.ListArray]:
        """`repair`, then `concepts`."""
        abbreviations = find_abbreviations(tokens)
        spans = self.repair(tokens, spans, abbreviations)
        return spans, self.concepts(tokens, spans, abbreviations)

    def repair(self, tokens: Tokens, spans: Spans, found: Abbreviations | None = None) -> Spans:
        """The spans after the rules for low scores, brackets and abbreviations."""
        found = found or find_abbreviations(tokens)
        listed = self._resolver.listed(span_texts(tokens, found.long_first, found.long_stop))
        spans = balance_brackets(tokens, drop_unlikely(tokens, spans))
        spans = drop_termini(tokens, spans) if self._drops_termini else spans
        return apply_abbreviations(tokens, spans, found, listed, self._shortest_added)

    def concepts(
        self, tokens: Tokens, spans: Spans, found: Abbreviations | None = None
    ) -> pa.ListArray:
        """A list of prefixed ids for each span: empty when doubtful, several for a composite."""
        shortened, alone, long_texts = spell_out(tokens, spans, found or find_abbreviations(tokens))
        texts = pa.concat_arrays([span_texts(tokens, spans.first, spans.stop), long_texts])
        texts = texts.dictionary_encode()
        text, types = texts.indices.to_numpy(), np.append(spans.type, spans.type[shortened])
        answers, answer, listed = self._resolve(texts.dictionary, text, types, spans.types)
        known = np.diff(answers.offsets)[answer] > 0

        # `query` says which of the texts each span is linked by.
        query = np.arange(len(spans))
        sizes = pc.binary_length(texts.dictionary).to_numpy()[text]
        spelt = len(spans) + np.arange(len(shortened))
        wins = known[spelt] | (sizes[shortened] < _SHORTEST_UNAMBIGUOUS)
        wins &= alone | ~listed[shortened]  # hepatitis B is itself, whatever B stands for
        query[shortened[wins]] = spelt[wins]
        query = query[
            find_aliases(tokens, spans, texts.dictionary, text[: len(spans)], known[query])
        ]
        return answers.take(answer[query])

    def _resolve(
        self, distinct: pa.StringArray, text: Array, types: Array, names: tuple[str, ...]
    ) -> tuple[pa.ListArray, Array, Array]:
        """Resolve each distinct text once for each of its types.

        Return the answers, which of them is each text's, and whether each text is a listed name.
        """
        results = [(pa.array([""]), np.zeros(1, np.bool_))]
        answer = np.zeros(len(text), np.int32)
        for type_ in (CHEMICAL, DISEASE):
            if TYPES[type_] in names:
                rows = types == names.index(TYPES[type_])
                asked = np.bincount(text[rows], minlength=len(distinct)) > 0
                answer[rows] = offsets_of(asked)[text[rows]] + sum(len(r[0]) for r in results)
                results.append(self._resolver.resolve(distinct.filter(asked), type_))
        concepts, listed = zip(*results, strict=True)
        joined = pa.concat_arrays(concepts)
        lists = pc.split_pattern(pc.if_else(pc.equal(joined, ""), None, joined), "|")
        lists = pa.ListArray.from_arrays(lists.offsets, lists.values)  # null becomes empty
        return lists, answer, np.concatenate(listed)[answer]
