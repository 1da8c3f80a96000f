"""Adds MeSH XML, CTD, Jochem and OBO files to a dictionary's chemicals and diseases."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary import concepts
from chempipe.dictionary.entries import Entry, compile_names, to_table, uninvert
from chempipe.dictionary.mesh import record_entries, supplement_type
from chempipe.dictionary.names import DISEASE, MESH_RANKS, NameTable, Rank
from chempipe.dictionary.releases import upgrade
from chempipe.dictionary.sources import Format, Source
from chempipe.dictionary.store import MESH_NAMES, Dictionary


@dataclass(frozen=True, kw_only=True)
class MeshUpdate:
    """What some sources do to a dictionary. Tables of names are of `names.SCHEMA`."""

    tables: dict[str, pa.Table]  # those that change
    before: pa.Table  # the base's names
    kept: pa.Table  # those of them that stay
    added: dict[Path, pa.Table]  # each source's names
    revised: int  # records whose MeSH names were replaced
    changes: dict[str, str]  # each retired id's successor, or an empty string

    def ids(self) -> set[str]:
        """Return all the ids that the names have afterwards."""
        return set(self.tables.get(MESH_NAMES, self.before)["concept"].unique().to_pylist())


def update_mesh(start: Dictionary, sources: list[Source]) -> MeshUpdate:
    """Work out the tables after these sources. The user's own names are left out of them."""
    names = start.mesh_names
    old = NameTable(table=names.table.filter(names.numbers("rank") != Rank.OWN))
    if not sources:
        return MeshUpdate(
            tables={}, before=old.table, kept=old.table, added={}, revised=0, changes={}
        )

    # MeSH comes first, since it says which of the other sources' ids are current.
    official = {
        source.path: to_table(_official_entries(source, _heading_types(old, sources)))
        for source in sources
        if source.format in (Format.MESH, Format.CTD)
    }
    release = [source for source in sources if source.format == Format.MESH]
    upgraded = upgrade(
        old,
        compile_names([to_table([]), *(official[source.path] for source in release)]),
        {record.ids[0] for source in release for record in source.records},
    )
    mesh = _mesh_names(pa.concat_tables([*official.values(), upgraded.table]))
    whole = bool(np.isin(old.numbers("rank"), MESH_RANKS).any())
    added = {
        s.path: official[s.path] if s.path in official else to_table(_other_entries(s, mesh, whole))
        for s in sources
    }
    records = [
        {"id": record.ids[0], "name": record.names[0], "parents": record.parents}
        for source in sorted(sources, key=lambda source: source.format == Format.MESH)
        for record in source.records
        if source.path in official and record.type is not None
    ]
    listed = concepts.updated(start.table("mesh"), records)[0]
    retired = pc.is_in(listed["id"], pa.array(upgraded.changes, pa.string()))
    return MeshUpdate(
        tables={
            MESH_NAMES: compile_names([*reversed(added.values()), upgraded.table]).table,
            "mesh": listed.filter(pc.invert(retired)),
        },
        before=old.table,
        kept=upgraded.table,
        added=added,
        revised=upgraded.revised,
        changes=upgraded.changes,
    )


def _heading_types(old: NameTable, sources: list[Source]) -> dict[str, int | None]:
    headings = old.table.filter(old.numbers("rank") == Rank.HEADING).to_pydict()
    types = dict(zip(headings["concept"], headings["type"], strict=True))
    return types | {r.ids[0]: r.type for s in sources if s.format == Format.MESH for r in s.records}


def _official_entries(source: Source, heading_types: dict[str, int | None]) -> Iterator[Entry]:
    for record in source.records:
        [id_], type_ = record.ids, record.type
        if type_ is None:
            continue
        mapped = supplement_type(map(heading_types.get, record.parents))
        if type_ != DISEASE and mapped not in (None, DISEASE):
            type_ = mapped or type_
        if id_.startswith("MESH:"):
            yield from record_entries(id_.removeprefix("MESH:"), record.names, type_)
        else:
            names = [spelling for name in record.names for spelling in uninvert(name)]
            yield from (Entry(name, id_, type_, Rank.VOCABULARY) for name in names)


def _mesh_names(table: pa.Table) -> dict[tuple[str, bool], str]:
    """The id of each MeSH name in lower case, among diseases or among substances."""
    rows = table.filter(np.isin(table["rank"], MESH_RANKS)).sort_by([("rank", "descending")])
    columns = (rows[column].to_pylist() for column in ("name", "type", "concept"))
    return {
        (name.lower(), type_ == DISEASE): id_ for name, type_, id_ in zip(*columns, strict=True)
    }


def _other_entries(
    source: Source, mesh: dict[tuple[str, bool], str], whole: bool
) -> Iterator[Entry]:
    """If `mesh` is the whole of MeSH, an id that it lacks has been retired."""
    current = set(mesh.values())
    for record in source.records:
        if record.type is None:
            continue
        # Old vocabularies cite retired ids, several or none. Then MeSH's own names decide.
        ids = set(record.ids) & current if whole else set(record.ids)
        if len(ids) != 1:
            names = [name for name in record.names + record.cased_names if len(name) > 4]
            named = (mesh.get((name.lower(), record.type == DISEASE)) for name in names)
            ids = {next((id_ for id_ in named if id_ and (id_ in ids or not ids)), "")}
        concept = ids.pop()
        for names, rank, cased in (
            (record.names, Rank.VOCABULARY, False),
            (record.cased_names, Rank.VOCABULARY, True),
            (record.loose_names, Rank.LOOSE, False),
        ):
            for name in names:
                yield from (Entry(n, concept, record.type, rank, cased) for n in uninvert(name))
