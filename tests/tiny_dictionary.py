"""Small dictionaries and marked-up texts. The ids, and some of the names, are invented."""

import re

import numpy as np
import pyarrow as pa

from chempipe.dictionary.entries import Entry, compile_names, to_table
from chempipe.dictionary.names import Rank
from chempipe.dictionary.store import MESH_NAMES, Dictionary
from chempipe.text.spans import Spans
from chempipe.text.tokens import tokenise_texts

_LETTERS, _TYPES = "GDCSVL", ("Gene", "Disease", "Chemical", "Species", "Variant", "CellLine")
_MARK = re.compile(r"\{([CDGSVL]) (.*?)\}")


def dictionary(*rows):
    """Rows are (name, id, type), with a rank if it is not HEADING."""
    entries = [Entry(*(*row, Rank.HEADING)[:4]) for row in rows]
    tables = {MESH_NAMES: compile_names([to_table(entries)]).table}
    return Dictionary(name="tiny", files={}).with_tables(tables)


def marked(*documents, score=0.8):
    """Tokens and spans of texts such as `{C aspirin} for {D pain}`. See _LETTERS for the rest."""
    tokens = tokenise_texts(pa.array([_MARK.sub(r"\2", d) for d in documents], pa.string()))
    rows = []
    for number, document in enumerate(documents):
        own = np.arange(*tokens.documents[number : number + 2])
        for count, mark in enumerate(_MARK.finditer(document)):
            start = mark.start() - 4 * count
            inside = own[(tokens.start[own] >= start) & (tokens.end[own] <= start + len(mark[2]))]
            rows.append((inside[0], inside[-1] + 1, _LETTERS.index(mark[1])))
    first, stop, type_ = np.array(rows, np.int32).reshape(-1, 3).T.copy()
    scores = np.full(len(rows), score, np.float32)
    types = _TYPES
    return tokens, Spans(types=types, first=first, stop=stop, type=type_, score=scores)


def markup(tokens, spans):
    """The inverse of `marked`."""
    texts = tokens.text.to_pylist()
    for first, stop, type_ in zip(
        spans.first[::-1], spans.stop[::-1], spans.type[::-1], strict=True
    ):
        number = np.searchsorted(tokens.passages, first, "right") - 1
        text, start, end = texts[number], tokens.start[first], tokens.end[stop - 1]
        texts[number] = f"{text[:start]}{{{_LETTERS[type_]} {text[start:end]}}}{text[end:]}"
    return texts
