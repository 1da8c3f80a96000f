"""Corrects the network's variants: drops laboratory codes, and adds `KRASG12C` and rs numbers."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.keys import folded
from chempipe.dictionary.store import Dictionary
from chempipe.linking.gene_index import GeneIndex
from chempipe.linking.variant_forms import read_form
from chempipe.text.spans import Spans, overlaid, overlapping, span_texts
from chempipe.text.tokens import Tokens, split_tokens

_LETTER = "[AC-IK-NP-TVWYX]"
_RESIDUE = (
    f"{_LETTER}|Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val"
)
_FUSED = re.compile(rf"([A-Za-z][A-Za-z\d]{{2,}}?)((?:{_RESIDUE})\d{{2,4}}(?:{_RESIDUE}))")
_A_CHANGE = re.compile(r"(?i)[ >/*]|del|ins|dup|fs|^rs")
_LONGEST_GENE = 4  # tokens
_LEAST_CITATIONS = 100  # of a gene that is fused with a variant; others are codes by chance
_SCORE = 0.98


class VariantRepair:
    def __init__(self, dictionary: Dictionary) -> None:
        self._genes = GeneIndex.load(dictionary)

    def __call__(self, tokens: Tokens, spans: Spans) -> tuple[Tokens, Spans]:
        """Return the tokens, cut where a gene runs into its variant, and the spans with both."""
        spans = _without_codes(tokens, spans)
        digits, alphanumeric, residue, rs = (
            np.asarray(pc.match_substring_regex(tokens.words, f"^({pattern})$"))
            for pattern in (r"\d{2,}", r"\w+", _RESIDUE, "rs")
        )
        numbers = np.flatnonzero(digits[tokens.word] & ~tokens.spaced)

        def goes_on(token: Array) -> Array:
            """Whether a word runs from the token before into this one."""
            inside, token = token < len(tokens), np.minimum(token, len(tokens) - 1)
            both = alphanumeric[tokens.word[token - 1]] & alphanumeric[tokens.word[token]]
            result: Array = inside & ~tokens.spaced[token] & both
            return result

        first = numbers[rs[tokens.word[numbers - 1]]] - 1
        first = first[~goes_on(first) & (overlapping(spans, first, first + 2) < 0)]
        spans = overlaid(spans, Spans.of_type("Variant", first, first + 2, _SCORE))
        if "Gene" not in spans.types:
            return tokens, spans

        stop = numbers[goes_on(numbers + 1)] + 2
        stop = stop[residue[tokens.word[stop - 1]] & ~goes_on(stop)]
        first = stop - 3
        for _ in range(_LONGEST_GENE):
            first = first - goes_on(first)
        whole = ~goes_on(first) & (first >= np.append(0, stop[:-1]))
        return self._split(tokens, spans, first[whole], stop[whole])

    def _split(
        self, tokens: Tokens, spans: Spans, first: Array, stop: Array
    ) -> tuple[Tokens, Spans]:
        """Of these words that end as a substitution does, split those that start with a gene."""
        texts = span_texts(tokens, first, stop)
        parts = [_FUSED.fullmatch(text) for text in texts.to_pylist()]
        genes = pa.array([part[1] if part else "" for part in parts], pa.string())
        fused = self._genes.fame_of(genes) >= np.log1p(_LEAST_CITATIONS)
        fused &= self._genes.fame_of(texts) < 0  # TMEM106A
        holder = overlapping(spans, first, stop)
        holder_type = np.array([*spans.types, "Gene"])[np.append(spans.type, -1)[holder]]
        within = np.append(spans.stop - spans.first, 0)[holder] <= stop - first
        fused &= within | np.isin(holder_type, ["Gene", "Variant"])
        first, stop, size = first[fused], stop[fused], np.asarray(pc.binary_length(genes))[fused]
        cuts = tokens.start_byte[first] + size
        tokens, moved = split_tokens(tokens, cuts)
        spans = replace(spans, first=moved[spans.first], stop=moved[spans.stop])
        middle = np.searchsorted(tokens.start_byte, cuts)
        spans = overlaid(spans, Spans.of_type("Gene", moved[first], middle, _SCORE))
        return tokens, overlaid(spans, Spans.of_type("Variant", middle, moved[stop], _SCORE))


def _without_codes(tokens: Tokens, spans: Spans) -> Spans:
    """Drop the variants of one word that describe no change, such as a plasmid's `pNZ8048`."""
    rows = spans.rows_of("Variant")
    texts = folded(span_texts(tokens, spans.first[rows], spans.stop[rows])).to_pylist()
    codes = {text for text in set(texts) if not _A_CHANGE.search(text) and not read_form(text)}
    return spans.take(
        np.delete(np.arange(len(spans)), rows[np.array([t in codes for t in texts], bool)])
    )
