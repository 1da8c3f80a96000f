"""The files that a corpus's inputs were read from.

Most inputs are one file, which the ledger describes. A bundle is an input of many small files that
share shards, and a table in `members/` describes those.
"""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from chempipe.corpus.parquet import Stored, read_table, stage_table
from chempipe.corpus.records import Input
from chempipe.locations import common_folder

ARCHIVE = "archive"  # the format of the row which says that a whole archive has been read


class File(NamedTuple):
    """One file, as it was found. The fields from `sha256` on are known once it has been read."""

    path: str  # or a URL without its credentials; in an archive, that one's path and the name
    size: int  # -1 if a server does not tell
    stamp: str  # its times, or its ETag: while that and the size hold, it is not read again
    archive: str = ""  # the path of the archive that holds it
    text_fields: tuple[str, ...] = ()  # the options that it is read with
    input_format: str = ""
    order: int = 0  # its place among all the files ever ingested: see `Source.order`
    sha256: str = ""
    format: str = ""  # empty for a file of an archive that was set aside
    digest: int = 0  # of its records; 0 if release 0.1.0 read it
    expanded: int = 0  # a hash of its decompressed bytes; 0 likewise, and for PubMed's formats
    rows: int = 0
    deletions: int = 0
    rejected: int = 0
    holder: str = ""  # the name of the input that has its records
    nlm: str | None = None  # such as pubmed26n0001; such a file is never in a bundle

    @property
    def identity(self) -> str:
        return self.nlm or self.path

    @property
    def has_records(self) -> bool:
        return bool(self.rows or self.deletions or self.rejected)


MEMBERS = pa.schema(
    [
        ("path", pa.binary()),  # since a file's name need not be valid Unicode
        ("size", pa.int64()),
        ("stamp", pa.string()),
        ("archive", pa.binary()),
        ("text_fields", pa.string()),  # a JSON list
        ("input_format", pa.string()),
        ("order", pa.int64()),
        ("sha256", pa.string()),
        ("format", pa.string()),
        ("digest", pa.uint64()),
        ("expanded", pa.uint64()),
        ("rows", pa.int32()),
        ("deletions", pa.int32()),
        ("rejected", pa.int32()),
    ]
)
_REPEATING: dict[str, Callable[[Any], object]] = {
    "archive": os.fsdecode,
    "text_fields": lambda names: tuple(json.loads(names)),
    "input_format": str,
    "format": str,
}


def local_stamp(status: os.stat_result) -> str:
    return f"{status.st_mtime_ns} {status.st_ctime_ns}"


def stage_members(staging: Path, name: str, files: Sequence[File]) -> Stored:
    columns: dict[str, Sequence[Any]] = dict(
        zip(File._fields, zip(*files, strict=True), strict=True)
    )
    columns |= {name: list(map(os.fsencode, columns[name])) for name in ("path", "archive")}
    spelled = {names: json.dumps(names) for names in set(columns["text_fields"])}
    columns["text_fields"] = [spelled[names] for names in columns["text_fields"]]
    table = pa.table([columns[name] for name in MEMBERS.names], schema=MEMBERS)
    return stage_table(staging, f"members/{name}", table, use_dictionary=list(_REPEATING))


def files_of(root: Path, input_: Input) -> list[File]:
    """The files of an input, in order."""
    if not input_.members:
        return [_only_file(input_)]
    table, columns = read_table(root, input_.members), []
    for name in MEMBERS.names:
        values = table[name].combine_chunks()
        if convert := _REPEATING.get(name):  # the files then share one object
            encoded = values.dictionary_encode()
            distinct = list(map(convert, encoded.dictionary.to_pylist()))
            columns.append([distinct[index] for index in encoded.indices.to_numpy().tolist()])
        else:
            items = values.to_numpy(zero_copy_only=False).tolist()
            columns.append(list(map(os.fsdecode, items)) if name == "path" else items)
    return list(map(File._make, zip(*columns, repeat(input_.source.name), repeat(None))))


def _only_file(input_: Input) -> File:
    source = input_.source
    return File(
        path=source.path,
        size=source.size,
        stamp=" ".join(map(str, source.times)) if source.times else source.stamp,
        archive=source.archive,
        text_fields=source.text_fields,
        input_format=source.input_format,
        order=source.order,
        sha256=input_.sha256,
        format=input_.format,
        digest=input_.digest,
        expanded=input_.expanded,
        rows=input_.rows,
        deletions=input_.deletions,
        rejected=input_.rejected,
        holder=source.name,
        nlm=source.nlm,
    )


def with_only_file(input_: Input, file: File) -> Input:
    """An input that is no bundle, described as coming from this file."""
    source = replace(
        input_.source,
        path=file.path,
        size=file.size,
        stamp=file.stamp,
        times=None,
        archive=file.archive,
        text_fields=file.text_fields,
        input_format=file.input_format,
    )
    return replace(
        input_,
        source=source,
        sha256=file.sha256,
        format=file.format,
        digest=file.digest,
        expanded=file.expanded,
    )


def with_members(input_: Input, staging: Path, files: Sequence[File]) -> Input:
    """A bundle, described as coming from these files. Their table is staged."""
    formats = {file.format for file in files} - {"", ARCHIVE}
    paths = [file.path for file in files if file.format != ARCHIVE] or [files[0].path]
    folder = common_folder(min(paths), max(paths))
    return replace(
        input_,
        source=replace(input_.source, path=folder or "/"),
        format=formats.pop() if len(formats) == 1 else "mixed",
        bundle=True,
        members=stage_members(staging, input_.source.name, files),
        file_count=sum(file.format != ARCHIVE for file in files),
    )
