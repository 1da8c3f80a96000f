"""The shard task: annotate what needs it, then export. It writes only into staging folders."""

import io
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from chempipe.corpus.files import Staged, stage
from chempipe.corpus.mentions import ANNOTATED, Need, borrow, read_mentions, stage_mentions
from chempipe.corpus.parquet import Stored, read_table
from chempipe.corpus.query import with_mentions
from chempipe.corpus.records import Array, Mask, Mentions, Method, Shard
from chempipe.formats.write.by_passage import MAP_HEADER
from chempipe.formats.write.options import Options
from chempipe.formats.write.writer import EARLIER_USES, columns_for, write
from chempipe.schema import DOCUMENT, TAGS
from chempipe.workers import resident
from chempipe.workers.gpu_faults import leaving_a_lost_gpu


@dataclass(frozen=True, kw_only=True)
class Request:
    """One file to export."""

    options: Options
    staging: Path
    live: Mask
    since: int | None  # for a delta, which has the rows annotated after this run,
    changed: Mask | None  # and these
    earlier_uses: Array | None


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
class Product:
    file: Staged
    id_map: Staged | None
    documents: int
    mentions: int
    left_out: int


@dataclass(frozen=True, kw_only=True)
class ShardResult:
    mentions: Mentions | None
    annotated: int  # passed through the network
    products: list[Product | None]  # one a request; None if it has no documents


def process_shard(job: ShardJob) -> ShardResult:
    documents, annotated = load(job)
    record, count = None, 0
    if work := job.annotation:
        annotated, count = _annotate(job, work, documents["passages"].chunk(0), annotated)
        record = stage_mentions(work.staging, job.shard, annotated, job.method.annotator, work.run)
    products = [_export(job, request, documents, annotated) for request in job.requests]
    return ShardResult(mentions=record, annotated=count, products=products)


def load(job: ShardJob) -> tuple[pa.Table, pa.Table]:
    """The columns of the shard's documents that the job needs, and its stored mentions."""
    wanted = {"passages", *(name for r in job.requests for name in columns_for(r.options))}
    documents = read_table(job.root, job.shard.file, [n for n in DOCUMENT.names if n in wanted])
    annotated = read_mentions(job.root, job.mentions) if job.mentions else ANNOTATED.empty_table()
    return documents, annotated


def select(job: ShardJob, request: Request, documents: pa.Table, annotated: pa.Table) -> pa.Table:
    """The table that the writer takes."""
    rows = request.live
    if request.since is not None:
        fresh = np.zeros_like(rows) if request.changed is None else request.changed.copy()
        fresh[annotated["row"].to_numpy()[annotated["run"].to_numpy() > request.since]] = True
        rows = rows & fresh
    table = with_mentions(documents.select(columns_for(request.options)), annotated, rows)
    if request.earlier_uses is not None:
        table = table.append_column(EARLIER_USES, pa.array(request.earlier_uses[rows]))
    if request.options.format == "conll" and len(table):
        tags = _stored_tags(job, rows)
        if tags is None:
            tagger = resident.tagger(resident.dictionary_of(job.method), job.method.tagger)
            tags = tagger.tag(table["passages"].combine_chunks()).to_table()
        for name in TAGS.names:
            table = table.append_column(name, tags[name])
    return table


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


def _export(
    job: ShardJob, request: Request, documents: pa.Table, annotated: pa.Table
) -> Product | None:
    table = select(job, request, documents, annotated)
    if not len(table):
        return None
    file = io.BytesIO()
    written = write([table], file, request.options)
    return Product(
        file=stage(request.staging, file.getbuffer()),
        id_map=stage(request.staging, MAP_HEADER + written.id_map) if written.id_map else None,
        documents=written.documents,
        mentions=written.mentions,
        left_out=written.left_out,
    )
