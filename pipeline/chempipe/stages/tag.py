"""The `tag` stage: store every token's POS, chunk and dictionary tags."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from chempipe.corpus.ledger import Run, changing
from chempipe.corpus.live import Fates, publish
from chempipe.corpus.parquet import Stored, find_fault, read_table, stage_table
from chempipe.corpus.records import Shard, Tags
from chempipe.corpus.shards import addresses
from chempipe.progress import progress
from chempipe.schema import TAGS
from chempipe.stages.ingest import ingest_files
from chempipe.stages.settings import choose_dictionary
from chempipe.workers import resident
from chempipe.workers.attempts import Failure, Failures
from chempipe.workers.pool import Pool

_ENCODING = {
    "use_dictionary": ["shard", *(f"{name}.list.element" for name in TAGS.names[3:])],
    "column_encoding": {f"{name}.list.element": "DELTA_BINARY_PACKED" for name in TAGS.names[:2]},
}


@dataclass(frozen=True, kw_only=True)
class TagJob:
    root: Path
    staging: Path
    shard: Shard
    dictionary: Path
    tagger: str


@dataclass(frozen=True, kw_only=True)
class TagSummary:
    run: int
    tagged: int  # documents
    seconds: float
    failures: list[str]


def tag(corpus: Path, *, dictionary: Path | None = None, workers: int | None = None) -> TagSummary:
    """Store the tags of a corpus's tokens. The dictionary is by default the corpus's own."""
    started, failures, pool = time.monotonic(), Failures(corpus), Pool(workers=workers)
    with changing(corpus) as run:
        dictionary = choose_dictionary(run, dictionary)
        ingest_files(run, [], pool, failures)  # repairs
        tagged = _tag_shards(run, publish(run), dictionary, pool, failures)
    seconds = time.monotonic() - started
    return TagSummary(run=run.contents.run, tagged=tagged, seconds=seconds, failures=list(failures))


def _tag_shards(run: Run, fates: Fates, dictionary: Path, pool: Pool, failures: Failures) -> int:
    """Tag the shards that have live documents and no current tags. Return how many documents."""
    tagger, tagged = resident.tagger_fingerprint(dictionary), 0
    jobs = [
        TagJob(
            root=run.root, staging=run.staging, shard=shard, dictionary=dictionary, tagger=tagger
        )
        for shard, _ in fates.shards()
        if not (stored := run.tags(shard, tagger)) or find_fault(run.root, stored)
    ]
    with (
        pool.threads(tag_shard, jobs) as outcomes,
        progress("Tagging", sum(job.shard.rows for job in jobs), "documents") as advance,
    ):
        for index, outcome in outcomes:
            shard = jobs[index].shard
            advance(shard.rows)
            if isinstance(outcome, Failure):
                failures.add_job(f"Shard {shard.name}", outcome)
                continue
            old = run.contents.tags.get(shard.key)
            run.record([outcome], tags={shard.key: Tags(file=outcome, tagger=tagger)})
            run.discard([old.file] if old and old.file != outcome else [])
            tagged += shard.rows
    return tagged


def tag_shard(job: TagJob) -> Stored:
    resident.keep_freed_memory()
    passages = read_table(job.root, job.shard.file, ["passages"])["passages"].chunk(0)
    tags = resident.tagger(job.dictionary, job.tagger).tag(passages).to_table()
    columns = dict(zip(tags.column_names, tags.columns, strict=True))
    table = pa.table(addresses(job.shard.key, np.arange(len(tags))) | columns)
    return stage_table(job.staging, f"tags/{job.shard.name}", table, **_ENCODING)
