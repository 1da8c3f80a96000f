"""Compile sources, on top of an existing dictionary, into a new one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from chempipe import bundles
from chempipe.dictionary.entries import Entry, compile_names, to_table, uninvert
from chempipe.dictionary.mesh import record_entries, supplement_type
from chempipe.dictionary.names import (
    DISEASE,
    MESH_RANKS,
    TYPES,
    NameTable,
    Rank,
)
from chempipe.dictionary.releases import upgrade
from chempipe.dictionary.sources import Format, Source, read_source
from chempipe.dictionary.store import MESH_NAMES, Dictionary, load_dictionary, save_dictionary
from chempipe.errors import InputError, UsageError

Counts = dict[str, int]  # names by type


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
    """Sources add to the base. MeSH XML also replaces the base's version of its records."""
    _check_destination(out)
    type_ = TYPES.index(default_type) if default_type else None
    sources = [read_source(path, type_) for path in paths]
    start = load_dictionary(base) if base else Dictionary(files={})
    if base == bundles.DICTIONARY:
        start = Dictionary(name=start.name, alone=False, files={})
    old = start.mesh_names

    # MeSH comes first, since it says which of the other sources' ids are current.
    official = {
        n: to_table(_official_entries(source, _heading_types(old, sources)))
        for n, source in enumerate(sources)
        if source.format in (Format.MESH, Format.CTD)
    }
    release = [n for n in official if sources[n].format == Format.MESH]
    upgraded = upgrade(
        old,
        compile_names([to_table([]), *(official[n] for n in release)]),
        {record.ids[0] for n in release for record in sources[n].records},
    )
    mesh = _mesh_names(pa.concat_tables([*official.values(), upgraded.table]))
    whole = bool(np.isin(old.numbers("rank"), MESH_RANKS).any())
    tables = [
        official[n] if n in official else to_table(_other_entries(source, mesh, whole))
        for n, source in enumerate(sources)
    ]
    name = " + ".join(filter(None, [start.name, *(path.name for path in paths)]))
    # Later sources win ties, and all of them win over the base.
    dictionary = compile_names([*reversed(tables), upgraded.table])
    save_dictionary(replace(start, name=name).with_tables({MESH_NAMES: dictionary.table}), out)
    before, kept = _counts(old.table), _counts(upgraded.table)
    return Summary(
        out=str(out),
        name=name,
        names=_counts(dictionary.table),
        sources=[
            SourceSummary(
                path=str(source.path),
                format=source.format.value,
                names=_counts(table),
                without_id=table["concept"].to_pylist().count(""),
            )
            for source, table in zip(sources, tables, strict=True)
        ],
        base=start.name or None,
        kept=kept,
        replaced={type_name: before[type_name] - kept[type_name] for type_name in TYPES},
        revised_records=upgraded.revised,
        moved_ids=upgraded.moved,
        dropped_ids=upgraded.dropped,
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


def _counts(table: pa.Table) -> Counts:
    counts = np.bincount(table["type"].to_numpy(), minlength=len(TYPES))
    return dict(zip(TYPES, counts.tolist(), strict=True))


def _heading_types(old: NameTable, sources: list[Source]) -> dict[str, int | None]:
    headings = old.table.filter(old.numbers("rank") == Rank.HEADING).to_pydict()
    types = dict(zip(headings["concept"], headings["type"], strict=True))
    return types | {r.ids[0]: r.type for s in sources if s.format == Format.MESH for r in s.records}


def _official_entries(source: Source, heading_types: dict[str, int | None]) -> Iterator[Entry]:
    for record in source.records:
        [id_], type_ = record.ids, record.type
        if type_ is None:
            continue
        mapped = supplement_type(map(heading_types.get, record.headings))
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
        if source.format == Format.TABLE:
            yield Entry(record.names[0], "|".join(record.ids), record.type, Rank.OWN)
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
