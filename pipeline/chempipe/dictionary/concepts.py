"""A vocabulary as a table with one row a concept: its id, its names and its place in the tree."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import hash_names

_STRINGS = pa.list_(pa.string())
SCHEMA = pa.schema(
    [
        ("id", pa.string()),  # with its prefix
        ("name", pa.string()),  # the preferred one, as the vocabulary spells it
        ("synonyms", _STRINGS),  # the vocabulary's other names; MeSH's are in a table of their own
        ("learned", _STRINGS),  # names from annotated corpora, which link but never tag
        ("parents", _STRINGS),  # ids of broader concepts, a gene's taxon, or MeSH tree numbers
        ("citations", pa.int32()),  # how much is written about it, which settles a shared name
        ("human", pa.string()),  # the id of a gene's human orthologue, or null
    ]
)
_DEFAULTS = {"synonyms": [], "learned": [], "parents": [], "citations": 0}


def concept_table(rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    """Make a table of `SCHEMA` from rows that give an id, a name and any of the other columns."""
    return pa.Table.from_pylist([{**_DEFAULTS, **row} for row in rows], SCHEMA)


def updated(table: pa.Table, rows: Iterable[Mapping[str, Any]]) -> tuple[pa.Table, pa.Table]:
    """Add rows as `concept_table` takes them. Return the result, and the rows that they replace.

    A row keeps from the one that it replaces what its source cannot know: the learned names, the
    orthologue, the higher count of citations, and the parents if it has none.
    """
    new = {row["id"]: {**_DEFAULTS, **row} for row in rows}
    replaced = pc.is_in(table["id"], pa.array(new, pa.string()))
    for old in table.filter(replaced).to_pylist():
        row = new[old["id"]]
        tagging = [name for name in old["learned"] if name in old["synonyms"]]
        row["synonyms"] = list(dict.fromkeys([*row["synonyms"], *tagging]))
        row["citations"] = max(row["citations"], old["citations"])
        row |= {"learned": old["learned"], "human": old["human"]}
        row["parents"] = row["parents"] or old["parents"]
    whole = pa.concat_tables([table.filter(pc.invert(replaced)), concept_table(new.values())])
    return whole.combine_chunks(), table.filter(replaced)


def column(table: pa.Table, name: str) -> pa.Array:
    """Return a column as one array."""
    values = table[name]
    return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()


def descendants(table: pa.Table, concept: str) -> set[str]:
    """Return the ids of the concepts under this one, by their parents or their tree numbers."""
    ids, lists = column(table, "id"), column(table, "parents")
    parents, children = lists.flatten(), ids.take(pc.list_parent_indices(lists))
    found = {concept}
    for place in parents.filter(pc.equal(children, concept)).to_pylist():
        if ":" not in place:  # a tree number, with which those under it begin
            found.update(children.filter(pc.starts_with(parents, f"{place}.")).to_pylist())
    newest = set(found)
    while newest:
        newest = set(children.filter(pc.is_in(parents, pa.array(newest))).to_pylist()) - found
        found |= newest
    return found - {concept}


class PreferredNames:
    """Finds concepts by their ids."""

    def __init__(self, table: pa.Table) -> None:
        self._names = column(table, "name")
        self._index = Index(hash_names(column(table, "id"))[0], np.arange(len(table)))

    def rows(self, ids: pa.StringArray) -> Array:
        """Return each id's row in the table, or MISSING."""
        return self._index.find(hash_names(ids)[0])

    def __call__(self, ids: pa.StringArray) -> pa.StringArray:
        """Return each id's preferred name, or null for an id that the table lacks."""
        rows = self.rows(ids)
        return self._names.take(pa.array(rows, mask=rows == MISSING))
