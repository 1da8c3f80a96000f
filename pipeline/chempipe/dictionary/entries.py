"""From the names that sources give to a dictionary's table."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.keys import folded
from chempipe.dictionary.names import CHEMICAL, SCHEMA, NameTable, Rank


class Entry(NamedTuple):
    name: str
    concept: str
    type: int
    rank: Rank
    cased: bool = False


# "no" and "aids" are not NO and AIDS: very short names, and short ones in capitals, keep case.
_SHORT = r"^[^A-Za-z0-9]*([A-Za-z0-9][^A-Za-z0-9]*){1,3}s?$"
_PLAIN_WORD = r"^[A-Za-z][a-z]{2}s$"
_ACRONYM = r"^([^A-Za-z]*[A-Z]){2,6}[^A-Za-z]*s?$|^[A-Z]{2,3}[a-z]$"
_READS_IN_ORDER = re.compile(r"(?i)type |.*\b(ester|salt)$")


def uninvert(name: str) -> list[str]:
    """An index's spelling as people write it: `Leukemia, Acute` is `Acute Leukemia`."""
    head, *tails = name.split(", ")
    if not tails:
        return [name]
    turned = " ".join([*reversed(tails), head])
    return [turned, " ".join([head, *tails])] if _READS_IN_ORDER.match(tails[-1]) else [turned]


def keeps_case(names: pa.StringArray) -> pa.BooleanArray:
    """Whether each folded name is so short, or such an acronym, that it matches only as written."""
    short, word, acronym = (
        pc.match_substring_regex(names, pattern) for pattern in (_SHORT, _PLAIN_WORD, _ACRONYM)
    )
    return pc.or_(pc.and_not(short, word), acronym)


def to_table(entries: Iterable[Entry]) -> pa.Table:
    columns = list(zip(*entries, strict=True)) or [()] * len(SCHEMA)
    table = pa.table(dict(zip(SCHEMA.names, columns, strict=True)), SCHEMA)
    names = folded(table["name"].combine_chunks())
    cased = pc.or_(table["cased"], keeps_case(names))
    table = pa.table([names, *table.columns[1:-1], cased], schema=SCHEMA)
    return table.filter(pc.match_substring_regex(names, r"\pL"))


def compile_names(tables: list[pa.Table]) -> NameTable:
    """Join tables, without repeats. Of equal names of equal rank, the earlier one wins."""
    whole = NameTable(table=pa.concat_tables(tables).combine_chunks())
    rows = whole.by_rank
    # A name stays once in each five of ranks, so that replacing a source leaves the others whole.
    family = whole.numbers("rank") // 5 * 4 + whole.numbers("type")
    keys = np.where(whole.numbers("type") == CHEMICAL, whole.numbered_keys, whole.exact_keys)
    keys += family.astype(np.uint64)
    rows = rows[np.unique(keys[rows], return_index=True)[1]]
    table = whole.table.take(np.sort(rows))
    # A concept's names resemble each other, so they compress best side by side.
    table = table.sort_by([("type", "ascending"), ("concept", "ascending")])
    return NameTable(table=table.combine_chunks())
