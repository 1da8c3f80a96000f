"""A dictionary: Parquet tables of names and concepts, in a zip file or in the bundled folder.

A user's file holds only the tables that differ from the bundled ones, and takes the rest from
those. So it stays small, and gains from each release's corrections.
"""

import hashlib
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from chempipe import bundles
from chempipe.atomic import replacing
from chempipe.dictionary import compiled, concepts, names, own, version1
from chempipe.errors import InputError

FORMAT_VERSION = 2
MESH_NAMES = "mesh-names"  # the table of `names.SCHEMA`
MESH_TABLES = MESH_NAMES, "mesh", own.TABLE  # what `Dictionary.mesh_names` is made of

_HEADER = "dictionary.json"
_REMEDY = "Give a file that `chempipe dictionary build` wrote."
_WORTH_CACHING = 100_000  # bytes of tables
_Index = TypeVar("_Index")


class _Version(msgspec.Struct):
    format_version: int


class _Header(_Version):
    name: str
    alone: bool


@dataclass(frozen=True, kw_only=True)
class Dictionary:
    """Tables by name. One that the dictionary lacks reads as empty."""

    name: str = ""
    alone: bool = True  # whether it takes nothing from the bundled dictionary
    files: Mapping[str, bytes]  # each of its own tables, as a Parquet file

    @cached_property
    def _all_files(self) -> Mapping[str, bytes]:
        return self.files if self.alone else {**_read(bundles.DICTIONARY).files, **self.files}

    def table(self, name: str, schema: pa.Schema = concepts.SCHEMA) -> pa.Table:
        """Read a table, in one chunk."""
        if name not in self._all_files:
            return schema.empty_table()
        file = pq.ParquetFile(pa.BufferReader(self._all_files[name]))
        return file.read(use_threads=False).cast(schema).combine_chunks()

    @cached_property
    def mesh_names(self) -> names.NameTable:
        """The names of chemicals, diseases and proteins, with the user's own."""
        stored = names.with_preferred_names(
            self.table(MESH_NAMES, names.SCHEMA), self.table("mesh")
        )
        users = own.as_mesh_names(self.table(own.TABLE, own.SCHEMA))
        return names.NameTable(table=pa.concat_tables([users, stored]).combine_chunks())

    def with_tables(self, tables: Mapping[str, pa.Table]) -> "Dictionary":
        """Return a copy in which these tables replace those of the same names."""
        files = {name: to_parquet(table) for name, table in tables.items()}
        return replace(self, files={**self.files, **files})

    def compiled(self, label: str, tables: Sequence[str], build: Callable[[], _Index]) -> _Index:
        """Return what `build` makes, from the cache on disk if an earlier process has made it.

        `label` names the kind of index, and `tables` are all those that `build` reads.
        """
        files = [self._all_files.get(name, b"") for name in tables]
        if sum(map(len, files)) < _WORTH_CACHING:
            return build()
        return compiled.cached(label, b"".join(map(self._checksum, tables)), build)

    def _checksum(self, table: str) -> bytes:
        return hashlib.sha256(self._all_files.get(table, b"")).digest()

    def below(self, concept: str) -> set[str]:
        """Return a concept's id, and the ids of all the concepts under it in its vocabulary."""
        from chempipe.entities import ENTITY_TYPES

        tables = {t.table for t in ENTITY_TYPES if concept.startswith(t.ids.prefix)}
        return {concept}.union(*(concepts.descendants(self.table(t), concept) for t in tables))


def to_parquet(table: pa.Table, level: int = 1) -> bytes:
    """Encode a table as a Parquet file, with this level of zstd compression."""
    sink, empty = pa.BufferOutputStream(), pa.BufferOutputStream()
    pq.write_table(table[:0], empty)
    columns = pq.ParquetFile(pa.BufferReader(empty.getvalue())).schema
    # Ids come in order, so each shares most of its characters with the one before.
    encodings = {
        column.path: "DELTA_BYTE_ARRAY" if column.path in ("id", "concept") else "PLAIN"
        for column in columns
        if column.physical_type == "BYTE_ARRAY"
    }
    encodings |= {p: "DELTA_LENGTH_BYTE_ARRAY" for p in encodings if p.startswith(("name", "syn"))}
    pq.write_table(
        table.replace_schema_metadata(),
        sink,
        row_group_size=max(len(table), 1),
        data_page_size=1 << 26,
        use_dictionary=[column.path for column in columns if column.path not in encodings],
        column_encoding=encodings,
        compression="zstd",
        compression_level=level,
        write_statistics=False,
    )
    return bytes(sink.getvalue())


def save_dictionary(dictionary: Dictionary, path: Path) -> None:
    """Write a dictionary's own tables as a zip file. The same tables give the same bytes."""
    header = msgspec.json.encode(_Header(FORMAT_VERSION, dictionary.name, dictionary.alone))
    members = {f"{name}.parquet": file for name, file in sorted(dictionary.files.items())}
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, content in {_HEADER: header, **members}.items():
            archive.writestr(zipfile.ZipInfo(name), content)


def load_dictionary(path: Path) -> Dictionary:
    """Open the bundled folder, or a file of any format version that `dictionary build` wrote."""
    if not path.exists():
        raise InputError(f"{path}: no such file. {_REMEDY}")
    try:
        if path.is_dir():
            return _read(path)
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return _read(zipfile.Path(archive))
        name, alone, old = version1.read(path)
    except (pa.ArrowException, OSError, KeyError, zipfile.BadZipFile, msgspec.DecodeError) as error:
        raise InputError(f"{path}: not a dictionary, or a damaged one. {_REMEDY}") from error
    empty = Dictionary(name=name, alone=alone, files={})
    table, mesh = version1.migrate(old, empty.mesh_names, empty.table("mesh"))
    table, users = own.split_off(table)
    return empty.with_tables({MESH_NAMES: table, "mesh": mesh, own.TABLE: users})


def _read(folder: Path | zipfile.Path) -> Dictionary:
    content = (folder / _HEADER).read_bytes()
    version = msgspec.json.decode(content, type=_Version).format_version
    if version != FORMAT_VERSION:
        raise InputError(
            f"{str(folder).rstrip('/')}: a dictionary of format {version}, and this chempipe "
            f"reads formats up to {FORMAT_VERSION}. Upgrade chempipe."
        )
    header = msgspec.json.decode(content, type=_Header)
    files = {file.stem: file.read_bytes() for file in folder.iterdir() if file.suffix == ".parquet"}
    return Dictionary(name=header.name, alone=header.alone, files=files)
