"""One input file into staged Parquet shards. This is the work that `ingest` does in parallel."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.files import checksum
from chempipe.corpus.keys import KEYS, KEYS_VERSION, deletion_keys, record_keys, stage_keys
from chempipe.corpus.parquet import stage_table
from chempipe.corpus.records import Array, Input, Shard, Source
from chempipe.errors import InputError
from chempipe.formats.read import Rejection, read

# A shard ends with the reader's batch that reaches either.
SHARD_ROWS = 5000
SHARD_TEXT_BYTES = 8_000_000

_REPEATING = ["shard", "journal", "language", "passages.list.element.section"]
_MD5 = re.compile(rb"\)\s*=\s*([0-9a-f]{32})\b|^\W*([0-9a-f]{32})\b", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class IngestJob:
    source: Source
    given: Path  # as the user named it, for messages and to find its .md5
    staging: Path


def ingest_file(job: IngestJob) -> Input:
    source, path = job.source, Path(job.source.path)
    _check_md5(path, job.given)
    sha256 = checksum(path)
    shards: list[Shard] = []
    keys, deleted, rejected = [KEYS.empty_table()], list[tuple[str, int]](), list[Rejection]()
    waiting: list[pa.RecordBatch] = []
    text_bytes = 0
    for batch in read(path, source.text_fields):
        deleted += batch.deleted
        rejected += batch.rejected
        for documents in filter(len, batch.documents.to_batches()):
            keys.append(record_keys(documents, batch.keyed))
            waiting.append(documents)
            texts = documents["passages"].flatten().field("text")
            text_bytes += pc.sum(pc.binary_length(texts), min_count=0).as_py()
        if sum(map(len, waiting)) >= SHARD_ROWS or text_bytes >= SHARD_TEXT_BYTES:
            shards.append(_stage_shard(job, len(shards), waiting, text_bytes))
            waiting, text_bytes = [], 0
    if waiting:
        shards.append(_stage_shard(job, len(shards), waiting, text_bytes))

    keys.append(deletion_keys(deleted))
    key_table = pa.concat_tables(keys)
    rejections = None
    if rejected:
        rows = [{"place": _valid(r.place), "reason": _valid(r.reason)} for r in rejected]
        rejections = stage_table(job.staging, f"rejected/{source.name}", pa.Table.from_pylist(rows))
    return Input(
        source=source,
        sha256=sha256,
        format=batch.format,
        keyed=batch.keyed,
        shards=shards,
        keys=stage_keys(job.staging, source.name, key_table),
        keys_version=KEYS_VERSION,
        deletions=len(deleted),
        rejected=len(rejected),
        rejections=rejections,
    )


def addresses(key: str, rows: Array) -> dict[str, pa.Array]:
    """The two columns that join a corpus's tables."""
    return {"shard": pa.repeat(key, len(rows)), "row": pa.array(rows.astype(np.int32))}


def _stage_shard(job: IngestJob, number: int, batches: list[pa.RecordBatch], size: int) -> Shard:
    documents = pa.Table.from_batches(batches)
    name = f"{job.source.name}-{number:03}"
    key = f"{name}@{job.source.run}"
    columns = dict(zip(documents.column_names, documents.columns, strict=True))
    table = pa.table(addresses(key, np.arange(len(documents))) | columns)
    file = stage_table(job.staging, f"documents/{name}", table, use_dictionary=_REPEATING)
    return Shard(name=name, key=key, rows=len(table), text_bytes=size, file=file)


def _check_md5(path: Path, given: Path) -> None:
    sidecars = (file.with_name(f"{file.name}.md5") for file in (given, path))
    sidecar = next(filter(_exists, sidecars), None)
    if not sidecar:
        return
    found = _MD5.search(sidecar.read_bytes())
    if not found:
        raise InputError(f"{sidecar}: it holds no MD5 checksum. Download it again, or delete it.")
    if (found[1] or found[2]).decode().lower() != checksum(path, "md5"):
        raise InputError(f"{path}: it fails the checksum in {sidecar.name}. Download both again.")


def _exists(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # the name is too long once it has the suffix
        return False


def _valid(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
