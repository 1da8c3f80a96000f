"""Looking names up in a table of concepts, where one name may stand for several."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, ranges
from chempipe.dictionary.concepts import column
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import folded

PREFERRED, SYNONYM, LEARNED = range(3)


@dataclass(frozen=True, kw_only=True)
class Names:
    """Names of concepts, one item a name."""

    text: pa.StringArray  # folded
    concept: Array  # its row in the table of concepts
    kind: Array  # PREFERRED, SYNONYM or LEARNED

    def take(self, rows: Array) -> "Names":
        return Names(text=self.text.take(rows), concept=self.concept[rows], kind=self.kind[rows])

    def __add__(self, other: "Names") -> "Names":
        return Names(
            text=pa.concat_arrays([self.text, other.text]),
            concept=np.append(self.concept, other.concept),
            kind=np.append(self.kind, other.kind),
        )


def all_names(table: pa.Table) -> Names:
    """List every name in a table of `concepts.SCHEMA`."""
    texts, concepts = [column(table, "name")], [np.arange(len(table))]
    for lists in column(table, "synonyms"), column(table, "learned"):
        texts.append(lists.flatten())
        concepts.append(pc.list_parent_indices(lists).to_numpy())
    return Names(
        text=folded(pa.concat_arrays(texts)),
        concept=np.concatenate(concepts).astype(np.int32),
        kind=np.repeat(np.array([PREFERRED, SYNONYM, LEARNED], np.int8), [*map(len, texts)]),
    )


class Lexicon:
    """A hash table from a key to all the items that have it, in the order in which they came."""

    def __init__(self, keys: Array, items: Array) -> None:
        order = np.argsort(keys, kind="stable")
        keys, self._items = keys[order], items[order].astype(np.int32)
        starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        self._borders = np.append(starts, len(keys)).astype(np.int32)
        self._index = Index(keys[starts], np.arange(len(starts)))

    def find(self, keys: Array) -> tuple[Array, Array]:
        """Return one pair for each match: which of `keys` it is, and the item."""
        rows = self._index.find(keys)
        asked = np.flatnonzero(rows != MISSING)
        first = self._borders[rows[asked]]
        counts = self._borders[rows[asked] + 1] - first
        return np.repeat(asked, counts), self._items[ranges(first, counts)]


def best_of_each(owner: Array, score: Array, owners: int) -> Array:
    """For each of `owners` groups, return the index of its highest score, or MISSING.

    `owner` gives each score's group. Of equal scores the first wins.
    """
    best = np.full(owners, MISSING, np.int64)
    order = np.argsort(-score, kind="stable")[::-1]
    best[owner[order]] = order
    return best
