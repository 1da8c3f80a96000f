"""The table of a user's own names, which may be of any type."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary import concepts
from chempipe.dictionary.entries import Entry, to_table
from chempipe.dictionary.names import TYPES, Rank

TABLE = "own"
SCHEMA = pa.schema(
    [("name", pa.string()), ("concepts", pa.list_(pa.string())), ("type", pa.string())]
)


def own_table(rows: Iterable[tuple[str, Sequence[str], str]]) -> pa.Table:
    """Make a table of names, ids and types. Of one name and type, the first row is kept."""
    distinct: dict[tuple[str, str], dict[str, object]] = {}
    for name, ids, type_ in rows:
        distinct.setdefault((name, type_), {"name": name, "concepts": ids, "type": type_})
    return pa.Table.from_pylist(list(distinct.values()), SCHEMA)


def own_rows(table: pa.Table) -> list[tuple[str, list[str], str]]:
    """Undo `own_table`."""
    return list(zip(*table.to_pydict().values(), strict=True))


def as_mesh_names(table: pa.Table) -> pa.Table:
    """Return the chemicals and diseases as rows of `names.SCHEMA`, so that their variants link."""
    rows = (row for row in own_rows(table) if row[2] in TYPES)
    return to_table(Entry(n, "|".join(ids), TYPES.index(t), Rank.OWN) for n, ids, t in rows)


def split_off(names: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Part a table of `names.SCHEMA` into the rest of it, and a table of the user's own names."""
    users = pc.equal(names["rank"], int(Rank.OWN))
    rows = zip(
        *names.filter(users).select(["name", "concept", "type"]).to_pydict().values(), strict=True
    )
    table = own_table((name, [*filter(None, ids.split("|"))], TYPES[t]) for name, ids, t in rows)
    return names.filter(pc.invert(users)), table


def as_concepts(table: pa.Table) -> pa.Table:
    """Return a row of `concepts.SCHEMA` for each id, with its first name, and with its type."""
    lists = concepts.column(table, "concepts")
    owners = table.take(pc.list_parent_indices(lists)).append_column("id", lists.flatten())
    firsts = owners.take(pc.index_in(owners["id"].unique(), lists.flatten()))
    listed = concepts.concept_table(firsts.select(["id", "name"]).to_pylist())
    return listed.append_column("type", firsts["type"])
