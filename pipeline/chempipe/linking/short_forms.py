"""A short form is what its long form is, throughout its document."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, ranges
from chempipe.dictionary.names import TYPES
from chempipe.text.abbreviations import Abbreviations
from chempipe.text.spans import Spans, overlaid, overlapping, span_texts
from chempipe.text.tokens import Tokens

_LIST_JOINERS = pa.array(["and", "or", "to"])
_INHERITED = 0.9  # an added short form's share of its long form's score
_SURE = 0.8  # a gene with this score stays one, whatever its long form is
_NUMBERED = r"^[A-Za-z]{2,}-?\d"
_GENE_HEAD = (
    r"(?i)([a-z]{3}ase|receptor|ligand|protein|homolog(ue)?|gene|hormone|molecule|transporter|"
    r"channel|subunit|(growth|transcription|necrosis) factor)s?([ -]?\w{1,2})?$"
)
_LONGEST_NAME = 300  # bytes; it is copied for each use


def long_form_spans(spans: Spans, found: Abbreviations) -> Array:
    """For each definition, the span that ends where its long form does, or -1."""
    last = overlapping(spans, found.long_first, found.long_stop)
    return np.where(np.append(spans.stop, 0)[last] == found.long_stop, last, -1)


def join_long_forms(spans: Spans, found: Abbreviations, listed: Array) -> Spans:
    """Make one mention of a listed long form that the network has tagged in pieces.

    So it is with "*heart failure* with preserved ejection fraction (HFpEF)". `listed` gives the
    dictionary's type of each long form, as an index into its TYPES, or -1.
    """
    numbers = [(*spans.types, name).index(name) for name in TYPES]
    type_ = np.array([*numbers, -1])[listed]
    first = np.searchsorted(spans.stop, found.long_first, "right")  # the spans that overlap it
    stop = np.searchsorted(spans.first, found.long_stop)
    rows = np.flatnonzero((listed >= 0) & (first < stop))
    rows = rows[np.diff(first[rows], prepend=-1) > 0]
    head, last = first[rows], stop[rows] - 1
    inside = (spans.first[head] == found.long_first[rows]) & (
        spans.stop[last] <= found.long_stop[rows]
    )
    alone = np.append(found.long_first[rows[1:]] >= found.long_stop[rows[:-1]], True)[: len(rows)]
    typed = (spans.type[head] == type_[rows]) | (spans.type[last] == type_[rows])
    rows, head, last = (values[inside & alone & typed] for values in (rows, head, last))
    stops, types = spans.stop.copy(), spans.type.copy()
    stops[head], types[head] = found.long_stop[rows], type_[rows]
    kept = np.delete(np.arange(len(spans)), ranges(head + 1, last - head))
    return replace(spans, stop=stops, type=types).take(kept)


def apply_abbreviations(
    tokens: Tokens, spans: Spans, found: Abbreviations, listed: Array, shortest: int
) -> Spans:
    """Tag, retype or untag each short form by its long form.

    `listed` says of each definition whether the dictionary knows it as a chemical or a disease.
    Short forms of fewer than `shortest` characters are never added.
    """
    if not len(spans):
        return spans
    own = overlapping(spans, found.first, found.stop)
    exact = (own >= 0) & (spans.first[own] == found.first) & (spans.stop[own] == found.stop)
    seen = np.bincount(found.definition[exact], minlength=len(listed)) > 0
    # A tagged tail may be the head (drug-induced *dyskinesia*) or not (duration of *catatonia*).
    # The network's opinion of the short form settles that.
    long = long_form_spans(spans, found)
    named = ((long >= 0) & (seen | (spans.first[long] <= found.long_first)))[found.definition]
    # With its last word untagged, it is something else: the *dopamine* transporter.
    foreign = (overlapping(spans, found.long_stop - 1, found.long_stop) < 0) & ~listed
    source = long[found.definition]

    types, kept = spans.type.copy(), np.ones(len(spans), np.bool_)
    retyped, dropped = exact & named, exact & foreign[found.definition]
    if "Gene" in spans.types:
        # A gene is often named for its disease, and a long one is often missed.
        gene = spans.type[own] == spans.types.index("Gene")
        retyped &= ~(gene & (spans.score[own] >= _SURE))
        dropped &= ~(gene & _may_be_genes(tokens, found))
    types[own[retyped]] = spans.type[source[retyped]]
    kept[own[dropped]] = False
    new = named & (own < 0) & (tokens.end[found.stop - 1] - tokens.start[found.first] >= shortest)
    spans = replace(
        spans,
        first=np.concatenate([spans.first[kept], found.first[new]]),
        stop=np.concatenate([spans.stop[kept], found.stop[new]]),
        type=np.concatenate([types[kept], spans.type[source[new]]]),
        score=np.concatenate([spans.score[kept], _INHERITED * spans.score[source[new]]]),
    )
    return spans.take(np.argsort(spans.first, kind="stable"))


def _may_be_genes(tokens: Tokens, found: Abbreviations) -> Array:
    """For each use of a short form, whether it is numbered or its long form ends as a gene's."""
    long = pc.match_substring_regex(
        span_texts(tokens, found.long_first, found.long_stop), _GENE_HEAD
    )
    numbered = pc.match_substring_regex(span_texts(tokens, found.first, found.stop), _NUMBERED)
    result: Array = np.asarray(long)[found.definition] | np.asarray(numbered)
    return result


def part_definitions(spans: Spans, found: Abbreviations) -> Spans:
    """Make two mentions of one that is a long form with its short form in brackets."""
    holder = overlapping(spans, found.first, found.stop)
    long_stop = found.long_stop[found.definition]
    first, stop = np.append(spans.first, 0)[holder], np.append(spans.stop, 0)[holder]
    uses = (found.first == long_stop + 1) & (first < long_stop) & (stop == found.stop + 1)
    rows = holder[uses]
    long = replace(spans.take(rows), stop=long_stop[uses])
    short = replace(spans.take(rows), first=found.first[uses], stop=found.stop[uses])
    return overlaid(overlaid(spans, long), short)


def spell_out(
    tokens: Tokens, spans: Spans, found: Abbreviations, *, all_letters: bool = False
) -> tuple[Array, Array, pa.StringArray]:
    """The spans that hold a short form, whether it is all they hold, and their texts spelt out.

    With `all_letters`, a long form has all the words that its short form's letters stand for, even
    if only the last are tagged. And of a tagged list, it is the last member alone.
    """
    holder = overlapping(spans, found.first, found.stop)
    uses = np.flatnonzero(holder >= 0)
    uses = uses[np.diff(holder[uses], prepend=-1) > 0]  # the first in each span
    rows, definition = holder[uses], found.definition[uses]
    first, stop = spans.first[rows], spans.stop[rows]
    # Where the long form is tagged, the span knows better than the letters where it starts.
    long = long_form_spans(spans, found)[definition]
    long_first = np.where(long >= 0, spans.first[long], found.long_first[definition])
    if all_letters:
        lettered = found.long_first[definition]
        last_member = pc.is_in(tokens.words.take(tokens.word[lettered - 1]), _LIST_JOINERS)
        long_first = np.where(last_member, lettered, np.minimum(long_first, lettered))
    long_stop = found.long_stop[definition]
    whole = (first <= found.first[uses]) & (found.stop[uses] <= stop)
    chosen = whole & ((stop <= long_first) | (first >= long_stop))
    chosen &= tokens.end_byte[long_stop - 1] - tokens.start_byte[long_first] <= _LONGEST_NAME
    parts = (first, found.first[uses]), (long_first, long_stop), (found.stop[uses], stop)
    texts = [_texts(tokens, start[chosen], end[chosen]) for start, end in parts]
    alone = (first == found.first[uses]) & (found.stop[uses] == stop)
    return (
        rows[chosen],
        alone[chosen],
        pc.ascii_trim_whitespace(pc.binary_join_element_wise(*texts, " ")),
    )


def _texts(tokens: Tokens, first: Array, stop: Array) -> pa.StringArray:
    """As `span_texts`, for runs that may be empty."""
    filled = stop > first
    texts = span_texts(tokens, first[filled], stop[filled])
    return texts.take(pa.array(np.cumsum(filled) - 1, mask=~filled)).fill_null("")
