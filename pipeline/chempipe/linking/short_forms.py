"""A short form is what its long form is, throughout its document."""

from dataclasses import replace

import numpy as np

from chempipe.buffers import Array
from chempipe.text.abbreviations import Abbreviations
from chempipe.text.spans import Spans


def overlapping(spans: Spans, first: Array, stop: Array) -> Array:
    """The last span that overlaps each run of tokens, or -1."""
    last = np.searchsorted(spans.first, stop) - 1
    return np.where(np.append(spans.stop, 0)[last] > first, last, -1)


def long_form_spans(spans: Spans, found: Abbreviations) -> Array:
    """For each definition, the span that ends where its long form does, or -1."""
    last = overlapping(spans, found.long_first, found.long_stop)
    return np.where(np.append(spans.stop, 0)[last] == found.long_stop, last, -1)


def apply_abbreviations(spans: Spans, found: Abbreviations) -> Spans:
    if not len(spans):
        return spans
    long = long_form_spans(spans, found)
    long = np.where(spans.first[long] <= found.long_first, long, -1)[found.definition]
    unnamed = (overlapping(spans, found.long_first, found.long_stop) < 0)[found.definition]
    own = overlapping(spans, found.first, found.stop)
    exact = (own >= 0) & (spans.first[own] == found.first) & (spans.stop[own] == found.stop)
    types = spans.type.copy()
    types[own[exact & (long >= 0)]] = spans.type[long[exact & (long >= 0)]]
    kept = np.ones(len(spans), np.bool_)
    kept[own[exact & unnamed]] = False
    new = (own < 0) & (long >= 0)
    spans = replace(
        spans,
        first=np.concatenate([spans.first[kept], found.first[new]]),
        stop=np.concatenate([spans.stop[kept], found.stop[new]]),
        type=np.concatenate([types[kept], spans.type[long[new]]]),
        score=np.concatenate([spans.score[kept], spans.score[long[new]]]),
    )
    return spans.take(np.argsort(spans.first, kind="stable"))
