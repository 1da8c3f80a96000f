"""The post-processing that Luo et al. compare attention with, and the fault that both address."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from chempipe.text.spans import Spans
from chempipe.text.tokens import Tokens


def _untagged_repeats(
    tokens: Tokens, spans: Spans, at_least: int
) -> Iterator[tuple[int, list[int]]]:
    """For each name that a document tags `at_least` times and also leaves wholly untagged, yield
    one of its spans, and the first token of each such repeat. Longer names take precedence."""
    word, taken = tokens.word.tolist(), np.zeros(len(tokens), np.bool_)
    for first, stop in zip(spans.first, spans.stop, strict=True):
        taken[first:stop] = True
    sentence = np.repeat(np.arange(len(tokens.sentences) - 1), np.diff(tokens.sentences))
    borders = np.searchsorted(spans.first, tokens.documents)
    for document, rows in enumerate(pairwise(borders)):
        names = {row: tuple(word[spans.first[row] : spans.stop[row]]) for row in range(*rows)}
        counts, example = Counter(names.values()), {name: row for row, name in names.items()}
        places: dict[int, list[int]] = {name[0]: [] for name in counts}
        for token in range(*tokens.documents[document : document + 2]):
            places.get(word[token], []).append(token)
        for name in sorted((n for n in counts if counts[n] >= at_least), key=len, reverse=True):
            repeats = []
            for first in places[name[0]]:
                stop = first + len(name)
                same = tuple(word[first:stop]) == name and sentence[first] == sentence[stop - 1]
                if same and not taken[first:stop].any():
                    taken[first:stop] = True
                    repeats.append(first)
            if repeats:
                yield example[name], repeats


def count_inconsistent(tokens: Tokens, spans: Spans) -> int:
    """How many names are tagged in one place of a document and left untagged in another."""
    return sum(1 for _ in _untagged_repeats(tokens, spans, 1))


def tag_repeats(tokens: Tokens, spans: Spans) -> Spans:
    """Tag the other occurrences of each name that its document tags twice or more."""
    rows, firsts = list(range(len(spans))), spans.first.tolist()
    for row, repeats in _untagged_repeats(tokens, spans, 2):
        rows += [row] * len(repeats)
        firsts += repeats
    order = np.argsort(firsts)
    copies, first = spans.take(np.array(rows, np.int64)[order]), np.array(firsts, np.int32)[order]
    stop = first + copies.stop - copies.first
    return Spans(types=spans.types, first=first, stop=stop, type=copies.type, score=copies.score)
