"""Finds the names of a user's own table, wherever they stand as whole words."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.concepts import column
from chempipe.dictionary.entries import keeps_case
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import folded, hash_names, hash_prefixes
from chempipe.dictionary.lexicon import Lexicon, best_of_each
from chempipe.linking.block import OWN, Block, Links
from chempipe.linking.short_forms import long_form_spans
from chempipe.text.spans import Spans, overlaid, overlapping, span_texts
from chempipe.text.tokens import Tokens


@dataclass(frozen=True, kw_only=True)
class Occurrences:
    """Where the names stand, by first token and then longest first. They may overlap."""

    first: Array
    stop: Array
    row: Array  # of the table


class OwnNames:
    """Matching ignores hyphens, spaces and a final `s`, and case except in acronyms."""

    def __init__(self, table: pa.Table) -> None:
        """Index a table of `own.SCHEMA`. Of equal names, the earlier row wins."""
        names, types = folded(column(table, "name")), column(table, "type").dictionary_encode()
        self._types, self._type = tuple(types.dictionary.to_pylist()), types.indices.to_numpy()
        self._concepts = column(table, "concepts")
        spellings = pa.concat_arrays([names, pc.binary_join_element_wise(names, "s", "")])
        self._cased = np.tile(np.asarray(keeps_case(names)), 2)
        self._written = hash_names(_plain(spellings))[0]
        lowered = pc.utf8_lower(_plain(spellings))
        self._names = Lexicon(hash_names(lowered)[0], np.arange(len(spellings)))
        letters = pc.replace_substring_regex(pc.utf8_lower(spellings), "[- ]*([^- ])[- ]*", r"\1 ")
        prefixes = hash_prefixes(letters)
        self._prefixes = Index(prefixes, np.arange(len(prefixes)))

    def find(self, tokens: Tokens) -> Occurrences:
        """Grow runs of tokens for as long as they are the start of a name, then look them up."""
        hashes, scales = hash_names(pc.utf8_lower(pc.replace_substring(tokens.words, "-", "")))
        wordy = np.asarray(pc.utf8_is_alnum(tokens.words))[tokens.word]
        border = np.append(tokens.spaced | ~wordy | ~np.roll(wordy, 1), True)
        first = np.flatnonzero((self._prefixes.find(hashes) != MISSING)[tokens.word] & border[:-1])
        limit = tokens.passages[np.searchsorted(tokens.passages, first, "right")]
        key, stop, runs = hashes[tokens.word[first]], first + 1, [np.empty((2, 0), np.int64)]
        while len(first):
            whole = border[stop] & (hashes[tokens.word[stop - 1]] != 0)
            runs.append(np.stack([first[whole], stop[whole]]))
            word = tokens.word.take(stop, mode="clip")
            key = key * scales[word] + hashes[word]
            going = (stop < limit) & (self._prefixes.find(key) != MISSING)
            first, stop, key, limit = first[going], stop[going] + 1, key[going], limit[going]
        first, stop = np.concatenate(runs, axis=1)
        texts = _plain(folded(span_texts(tokens, first, stop)))
        run, name = self._names.find(hash_names(pc.utf8_lower(texts))[0])
        same = hash_names(texts)[0][run] == self._written[name]
        run, name, same = (array[same | ~self._cased[name]] for array in (run, name, same))
        order = np.lexsort((name, ~same, name >= len(self._type), -stop[run], first[run]))
        run, row = run[order], name[order] % len(self._type)
        return Occurrences(first=first[run], stop=stop[run], row=row)

    def mark(self, spans: Spans, found: Occurrences) -> Spans:
        """Make each name a span, unless it is inside a longer span or overlaps an earlier name."""
        holder = overlapping(spans, found.first, found.stop)
        first, stop = np.append(spans.first, 0)[holder], np.append(spans.stop, 0)[holder]
        within = (first <= found.first) & (found.stop <= stop)
        inside = within & (stop - first > found.stop - found.first)
        # A name that is listed with several types keeps the one that the network chose.
        agrees = within & self._has_type(found.row, spans, holder)
        order = np.lexsort((~agrees, -found.stop, found.first))
        chosen, reached = [], 0
        for match in order[~inside[order]].tolist():
            if found.first[match] >= reached:
                chosen.append(match)
                reached = found.stop[match]
        names = Spans(
            types=self._types,
            first=found.first[chosen],
            stop=found.stop[chosen],
            type=self._type[found.row[chosen]],
            score=np.ones(len(chosen), np.float32),
        )
        return overlaid(spans, names)

    def rows(self, block: Block, found: Occurrences) -> Array:
        """Return for each span the row of its name, or of its long form's, or MISSING."""
        spans, short = block.spans, block.abbreviations
        holder = _same_span(spans, found.first, found.stop)
        fits = np.flatnonzero((holder >= 0) & self._has_type(found.row, spans, holder))
        best = best_of_each(holder[fits], np.zeros(len(fits)), len(spans) + 1)
        rows: Array = np.append(found.row[fits], MISSING)[best]
        uses = _same_span(spans, short.first, short.stop)
        inherited = rows[long_form_spans(spans, short)[short.definition]]
        unlisted = (uses >= 0) & (rows[uses] == MISSING)
        rows[uses[unlisted]] = inherited[unlisted]
        return rows[:-1]

    def override(self, links: Links, rows: Array) -> Links:
        """Give the table's ids to those spans whose `rows` are not MISSING."""
        own = np.flatnonzero(rows != MISSING)
        source = np.arange(len(rows))
        source[own] = len(rows) + np.arange(len(own))
        concepts = pa.concat_arrays([links.concepts, self._concepts.take(rows[own])]).take(source)
        return Links(concepts=concepts, linked_by=np.where(rows != MISSING, OWN, links.linked_by))

    def _has_type(self, rows: Array, spans: Spans, holder: Array) -> Array:
        theirs = np.array([*spans.types, ""])[np.append(spans.type, -1)[holder]]
        same: Array = np.array(self._types)[self._type[rows]] == theirs
        return same


def _plain(names: pa.StringArray) -> pa.StringArray:
    """Take out hyphens and spaces, but keep numbers apart: 1-2 is not 12."""
    parted = pc.replace_substring_regex(names, r"(\d)[-\s]+(\d)", "\\1\x01\\2")
    return pc.replace_substring_regex(parted, r"[-\s]+", "")


def _same_span(spans: Spans, first: Array, stop: Array) -> Array:
    """Return the span that is exactly each run of tokens, or -1."""
    holder = overlapping(spans, first, stop)
    same = (np.append(spans.first, -1)[holder] == first) & (
        np.append(spans.stop, 0)[holder] == stop
    )
    return np.where(same, holder, -1)
