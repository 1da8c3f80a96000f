"""Compile sources, on top of an existing dictionary, into a new one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe import bundles
from chempipe.dictionary import concepts, names, own
from chempipe.dictionary.build_mesh import MeshUpdate, update_mesh
from chempipe.dictionary.names import TYPES
from chempipe.dictionary.sources import Format, Source, read_source
from chempipe.dictionary.sources.gene_info import with_orthologues
from chempipe.dictionary.store import MESH_NAMES, Dictionary, load_dictionary, save_dictionary
from chempipe.entities import ENTITY_TYPES
from chempipe.entities.chemical import MESH
from chempipe.entities.gene import GENE
from chempipe.errors import InputError, UsageError

Counts = dict[str, int]  # names by type
_TYPE_OF_TABLE = {type_.table: type_.name for type_ in ENTITY_TYPES if type_.ids != MESH}


@dataclass(frozen=True, kw_only=True)
class SourceSummary:
    path: str
    format: str
    names: Counts
    without_id: int


@dataclass(frozen=True, kw_only=True)
class Summary:
    out: str
    name: str
    names: Counts
    sources: list[SourceSummary]
    base: str | None
    kept: Counts  # of the base
    replaced: Counts
    revised_records: int
    moved_ids: int
    dropped_ids: int


def build_dictionary(
    paths: Sequence[Path], out: Path, base: Path | None, default_type: str | None = None
) -> Summary:
    """Add sources to a base. A vocabulary's own file replaces the base's version of its records.

    Later sources win ties, and all of them win over the base.
    """
    _check_destination(out)
    sources = [read_source(path, default_type) for path in paths]
    start = load_dictionary(base) if base else Dictionary(files={})
    if base == bundles.DICTIONARY:
        start = Dictionary(name=start.name, alone=False, files={})

    mesh = update_mesh(start, [s for s in sources if s.records and s.format != Format.TABLE])
    tables, replaced = dict(mesh.tables), _mesh_counts(mesh.before) - _mesh_counts(mesh.kept)
    tables[own.TABLE] = _own_names(start, sources, mesh)
    for name in dict.fromkeys(source.table for source in sources if source.table):
        rows = [row for source in sources if source.table == name for row in source.concepts]
        tables[name], superseded = concepts.updated(start.table(name), rows)
        tables[name] = with_orthologues(tables[name]) if name == GENE.table else tables[name]
        replaced[_TYPE_OF_TABLE[name]] = _name_count(superseded)
    built = replace(start, name=" + ".join(filter(None, [start.name, *(p.name for p in paths)])))
    built = built.with_tables(tables)
    save_dictionary(built, out)
    return Summary(
        out=str(out),
        name=built.name,
        names=_listed(_counts(built)),
        sources=[_summary(source, mesh) for source in sources],
        base=start.name or None,
        kept=_listed(_counts(start) - replaced),
        replaced=_listed(replaced),
        revised_records=mesh.revised,
        moved_ids=sum(map(bool, mesh.changes.values())),
        dropped_ids=[*mesh.changes.values()].count(""),
    )


def _check_destination(out: Path) -> None:
    if not out.parent.is_dir():
        raise UsageError(f"{out}: there is no folder {out.parent}. Make it first.")
    if out.exists():
        try:
            load_dictionary(out)
        except InputError:
            raise UsageError(
                f"{out}: exists and is not a dictionary, so it is left alone. Choose another --out."
            ) from None


def _own_names(start: Dictionary, sources: list[Source], mesh: MeshUpdate) -> pa.Table:
    """Join the users' tables. The base's names follow their MeSH records to new ids."""
    records = [r for s in reversed(sources) if s.format == Format.TABLE for r in s.records]
    known = mesh.ids() | _bundled_ids() if records else set()

    def spelt(id_: str) -> str:
        """A bare id is MeSH's only if MeSH has it."""
        return full if (full := MESH.prefix + id_.upper()) in known else id_

    new = [(record.names[0], [*map(spelt, record.ids)], record.own_type) for record in records]
    old = [
        (name, [*filter(None, (mesh.changes.get(id_, id_) for id_ in ids))], type_)
        for name, ids, type_ in own.own_rows(start.table(own.TABLE, own.SCHEMA))
    ]
    return own.own_table(new + old)


def _bundled_ids() -> set[str]:
    return set(load_dictionary(bundles.DICTIONARY).table("mesh")["id"].to_pylist())


def _summary(source: Source, mesh: MeshUpdate) -> SourceSummary:
    if source.table:
        count = _name_count(concepts.concept_table(source.concepts))
        counts, without_id = Counter({_TYPE_OF_TABLE[source.table]: count}), 0
    elif source.format == Format.TABLE:
        counts = Counter(record.own_type for record in source.records)
        without_id = sum(not record.ids for record in source.records)
    else:
        added = mesh.added[source.path]
        counts, without_id = _mesh_counts(added), added["concept"].to_pylist().count("")
    return SourceSummary(
        path=str(source.path),
        format=source.format.value,
        names=_listed(counts),
        without_id=without_id,
    )


def _listed(counts: Counter[str]) -> Counts:
    return dict.fromkeys(TYPES, 0) | counts


def _counts(dictionary: Dictionary) -> Counter[str]:
    counts = _mesh_counts(dictionary.table(MESH_NAMES, names.SCHEMA))
    counts.update(dictionary.table(own.TABLE, own.SCHEMA)["type"].to_pylist())
    counts.update({type_: _name_count(dictionary.table(t)) for t, type_ in _TYPE_OF_TABLE.items()})
    return +counts


def _mesh_counts(table: pa.Table) -> Counter[str]:
    counts = np.bincount(table["type"].to_numpy(), minlength=len(TYPES))
    return Counter(dict(zip(TYPES, counts.tolist(), strict=True)))


def _name_count(table: pa.Table) -> int:
    return len(table) + len(pc.list_flatten(table["synonyms"]))
