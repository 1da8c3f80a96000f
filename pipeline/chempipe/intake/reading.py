"""A job's files into one staged input. This is the work that `ingest` does in parallel."""

import hashlib
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from chempipe.corpus.files import checksum
from chempipe.corpus.keys import KEYS, deletion_keys, key_of, record_digests, record_keys
from chempipe.corpus.members import ARCHIVE, File
from chempipe.corpus.records import Input
from chempipe.corpus.shards import REJECTIONS, stage_input, stage_shards
from chempipe.errors import InputError
from chempipe.formats.read import KEYED, in_batches, read_records
from chempipe.formats.read.records import Deletion, Document, Record, Rejection
from chempipe.formats.read.streams import Member, is_compressed, open_bytes
from chempipe.intake import urls
from chempipe.intake.jobs import Entry, IngestJob, Span, spool_path
from chempipe.intake.md5 import check_md5
from chempipe.locations import is_url
from chempipe.progress import describe
from chempipe.workers.attempts import Failure, attempt

_REJECTIONS_RETURNED = 10  # for each file


@dataclass(frozen=True, kw_only=True)
class Read:
    staged: Input | None  # None if no file of a bundle could be read
    files: list[File]
    failures: list[tuple[str, Failure]]  # the path of each file of a bundle that was refused
    rejections: dict[int, list[Rejection]]  # the first few, by `File.order`


def read_job(job: IngestJob) -> Read:
    gathered = _Gathered(job.source.name)
    documents = _bundled(job, gathered) if job.bundle else _alone(job, gathered)
    shards = stage_shards(job.staging, job.source, gathered.batches(documents), job.bundle)
    staged = None
    if gathered.files:
        keys, rejections = gathered.finish(job.bundle)
        files = gathered.files
        staged = stage_input(job.staging, job.source, shards, keys, rejections, files, job.bundle)
    first = {order: all_[:_REJECTIONS_RETURNED] for order, all_ in gathered.rejected.items()}
    return Read(staged=staged, files=gathered.files, failures=gathered.failures, rejections=first)


class _Gathered:
    """All that a job's files hold beside their documents, which pass through."""

    def __init__(self, holder: str) -> None:
        self._holder = holder
        self.files: list[File] = []
        self.failures: list[tuple[str, Failure]] = []
        self.rejected: dict[int, list[Rejection]] = {}
        self._keys, self._key_tables = array("q"), [KEYS.empty_table()]
        self._deleted: list[Deletion] = []

    def take(self, file: File, records: Iterable[Record]) -> Iterator[Document]:
        rows, deletions, rejected = len(self._keys), len(self._deleted), []
        for record in records:
            if isinstance(record, Document):
                self._keys.append(key_of(file.format, record))
                yield record
            elif isinstance(record, Deletion):
                self._deleted.append(record)
            else:
                rejected.append(record)
        if rejected:
            self.rejected[file.order] = rejected
        self.files.append(
            file._replace(
                rows=len(self._keys) - rows,
                deletions=len(self._deleted) - deletions,
                rejected=len(rejected),
                holder=self._holder,
            )
        )

    def batches(self, documents: Iterable[Document]) -> Iterator[pa.RecordBatch]:
        done = 0
        for table, _, _ in in_batches(documents):
            for batch in filter(len, table.to_batches()):
                keys = np.array(self._keys[done : done + len(batch)], np.int64)
                self._key_tables.append(record_keys(batch, keys))
                done += len(batch)
                yield batch

    def finish(self, bundle: bool) -> tuple[pa.Table, pa.Table]:
        """Give each file its digest. Return the tables of keys and of rejections."""
        files = self.files
        keys = pa.concat_tables([*self._key_tables, deletion_keys(self._deleted)])
        digests = record_digests(keys, [(file.rows, file.deletions) for file in files])
        self.files = [file._replace(digest=d) for file, d in zip(files, digests, strict=True)]
        rejected = [(file, one) for file in files for one in self.rejected.get(file.order, ())]
        rows = [{"place": _valid(one.place), "reason": _valid(one.reason)} for _, one in rejected]
        rejections = pa.Table.from_pylist(rows, REJECTIONS)
        if bundle:
            counts = [file.rows for file in files] + [file.deletions for file in files]
            orders = np.repeat(np.array([file.order for file in files] * 2, np.int64), counts)
            keys = keys.append_column("order", pa.array(orders))
            paths = pa.array([_valid(file.path) for file, _ in rejected], pa.string())
            owners = pa.array([file.order for file, _ in rejected], pa.int64())
            rejections = rejections.append_column("file", paths).append_column("order", owners)
        return keys, rejections


def _alone(job: IngestJob, gathered: _Gathered) -> Iterator[Document]:
    """Stream one file, however large. An error in it ends the job."""
    [entry] = job.entries
    file = entry.file
    with _on_disk(entry, job.staging) as path:
        member = Member(file.path, path, archived=bool(file.archive))
        sha256 = checksum(path)
        format_, records = read_records(member, file.text_fields, file.input_format)
        yield from gathered.take(_identified(file, member, sha256, format_), records)


@contextmanager
def _on_disk(entry: Entry, staging: Path) -> Iterator[Path]:
    if isinstance(entry.content, Span):
        yield entry.content.path
    elif is_url(entry.file.path):
        path = spool_path(staging)
        try:
            urls.download(entry.given, entry.file.path, path)
            yield path
        finally:
            path.unlink(missing_ok=True)
    else:
        check_md5(entry.file.path, entry.given)
        yield Path(entry.file.path)


def _bundled(job: IngestJob, gathered: _Gathered) -> Iterator[Document]:
    """Read each small file whole before any of it is kept, so that a bad one spoils no other."""
    wanted = (e for e in job.entries if not e.file.archive and e.file.format != ARCHIVE)
    remote = [entry for entry in wanted if is_url(entry.file.path)]
    contents = urls.fetch([(entry.given, entry.file.path) for entry in remote]) if remote else []
    fetched = dict(zip((entry.file.order for entry in remote), contents, strict=True))
    for entry in job.entries:
        file = entry.file
        outcome = attempt(partial(_read_small, fetched=fetched.pop(file.order, None)), entry)
        if not isinstance(outcome, Failure):
            yield from gathered.take(*outcome)
        elif file.archive and outcome.expected:
            reason = outcome.reason.removeprefix(f"{file.path}: ").removesuffix(".")
            yield from gathered.take(file._replace(format=""), [Rejection("the file", reason)])
        else:
            gathered.failures.append((file.path, outcome))


def _read_small(entry: Entry, fetched: bytes | InputError | None) -> tuple[File, list[Record]]:
    file = entry.file
    if file.format == ARCHIVE:
        return file, []
    if entry.refusal or isinstance(fetched, InputError):
        raise InputError(entry.refusal or str(fetched))
    content = _content(entry) if fetched is None else fetched
    member = Member(file.path, content, archived=bool(file.archive))
    format_, records = read_records(member, file.text_fields, file.input_format)
    sha256 = file.sha256 if file.archive else hashlib.sha256(content).hexdigest()
    return _identified(file, member, sha256, format_), list(records)


def _identified(file: File, member: Member, sha256: str, format_: str) -> File:
    """A file with its format and hashes. PubMed's large files are not decompressed twice."""
    expanded = "0" if format_ in KEYED else sha256
    if format_ not in KEYED and is_compressed(member):
        with open_bytes(member) as stream:
            digest = hashlib.sha256()
            while chunk := stream.read(1 << 16):
                digest.update(chunk)
        expanded = digest.hexdigest()
    return file._replace(sha256=sha256, format=format_, expanded=int(expanded[:16], 16))


def _content(entry: Entry) -> bytes:
    if isinstance(entry.content, Span):
        with entry.content.path.open("rb", buffering=0) as spool:
            spool.seek(entry.content.offset)
            return spool.read(entry.file.size)
    try:
        check_md5(entry.file.path, entry.given)
        with open(entry.file.path, "rb", buffering=0) as file:  # noqa: PTH123  (a Path is slow)
            return file.read()
    except OSError as error:
        error.filename = error.filename or entry.file.path
        raise InputError(describe(error)) from None


def _valid(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
