"""The shard task: annotate what needs it, then export. It writes only into staging folders."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from chempipe.corpus.ledger import Ledger
from chempipe.corpus.mentions import ANNOTATED, Need, borrow, read_mentions, stage_mentions
from chempipe.corpus.parquet import Stored, find_fault, read_table
from chempipe.corpus.query import with_mentions
from chempipe.corpus.records import Mask, Mentions, Method, Shard
from chempipe.corpus.shards import read_documents
from chempipe.export.shard_files import Request, StagedExport, stage_export
from chempipe.formats.write.writer import EARLIER_USES, columns_for
from chempipe.schema import DOCUMENT, TAGS
from chempipe.workers import resident
from chempipe.workers.gpu_faults import leaving_a_lost_gpu


@dataclass(frozen=True, kw_only=True)
class Annotation:
    need: Need
    run: int
    staging: Path
    gpu: bool | None


@dataclass(frozen=True, kw_only=True)
class ShardJob:
    root: Path
    shard: Shard
    method: Method
    mentions: Stored | None
    tags: Stored | None
    annotation: Annotation | None = None
    requests: list[Request] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class ShardResult:
    mentions: Mentions | None
    annotated: int  # passed through the network
    exports: list[StagedExport | None]  # one a request; None if it has no documents


def shard_job(
    ledger: Ledger,
    shard: Shard,
    method: Method,
    requests: list[Request],
    annotation: Annotation | None = None,
) -> ShardJob:
    """A job that names the shard's stored mentions and tags, if they are `method`'s."""
    mentions, tags = ledger.mentions(shard, method.annotator), ledger.tags(shard, method.tagger)
    return ShardJob(
        root=ledger.root,
        shard=shard,
        method=method,
        mentions=mentions.file if mentions else None,
        tags=None if not tags or find_fault(ledger.root, tags) else tags,
        annotation=annotation,
        requests=requests,
    )


def process_shard(job: ShardJob) -> ShardResult:
    record, count = None, 0
    if work := job.annotation:
        documents, stored = _read_documents(job), _read_mentions(job)
        annotated, count = _annotate(job, work, documents["passages"].chunk(0), stored)
        record = stage_mentions(work.staging, job.shard, annotated, job.method.annotator, work.run)
        tables = tables_for(job, documents, annotated)
    else:
        tables = tables_for(job)
    exports = [stage_export(*pair) for pair in zip(tables, job.requests, strict=True)]
    return ShardResult(mentions=record, annotated=count, exports=exports)


def tables_for(
    job: ShardJob, documents: pa.Table | None = None, annotated: pa.Table | None = None
) -> Iterator[pa.Table]:
    """For each request, the table that the writer takes. What is not given is read if needed."""
    annotated = _read_mentions(job) if annotated is None else annotated
    for request in job.requests:
        rows = request.chosen_rows(annotated)
        if not rows.any():
            yield pa.table({})
            continue
        documents = _read_documents(job) if documents is None else documents
        table = with_mentions(documents.select(columns_for(request.options)), annotated, rows)
        if request.earlier_uses is not None:
            table = table.append_column(EARLIER_USES, pa.array(request.earlier_uses[rows]))
        if request.options.format == "conll":
            tags = _stored_tags(job, rows)
            if tags is None:
                dictionary = resident.dictionary_of(job.method)
                tagger = resident.tagger(dictionary, resident.tagger_fingerprint(dictionary))
                tags = tagger.tag(table["passages"].combine_chunks()).to_table()
            for name in TAGS.names:
                table = table.append_column(name, tags[name])
        yield table


def _read_documents(job: ShardJob) -> pa.Table:
    """The columns that the job needs."""
    wanted = {"passages", *(name for r in job.requests for name in columns_for(r.options))}
    return read_documents(job.root, job.shard, [n for n in DOCUMENT.names if n in wanted])


def _read_mentions(job: ShardJob) -> pa.Table:
    return read_mentions(job.root, job.mentions) if job.mentions else ANNOTATED.empty_table()


def _annotate(
    job: ShardJob, work: Annotation, passages: pa.ListArray, stored: pa.Table
) -> tuple[pa.Table, int]:
    parts, rows = [stored], work.need.rows.copy()
    for loan in work.need.loans:
        parts.append(borrow(job.root, loan))
        rows[parts[-1]["row"].to_numpy()] = False
    numbers = np.flatnonzero(rows).astype(np.int32)
    if len(numbers):
        passages = passages if rows.all() else passages.take(numbers)
        tags = _stored_tags(job, rows)
        with leaving_a_lost_gpu():
            mentions = resident.annotator(job.method, work.gpu).annotate(passages, tags)
        runs = np.full(len(numbers), work.run, np.int32)
        parts.append(pa.table([numbers, runs, mentions], schema=ANNOTATED))
    parts = [part for part in parts if len(part)]
    return parts[0] if len(parts) == 1 else pa.concat_tables(parts).sort_by("row"), len(numbers)


def _stored_tags(job: ShardJob, rows: Mask) -> pa.Table | None:
    if not job.tags:
        return None
    tags = read_table(job.root, job.tags, TAGS.names)
    return tags if rows.all() else tags.filter(rows)
