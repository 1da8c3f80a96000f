"""The `export` stage: bring an output folder up to date, or write one stream."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from chempipe.corpus.files import stage
from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import Fates
from chempipe.corpus.records import Shard
from chempipe.corpus.status import count_records, missing_nlm_files
from chempipe.errors import ChempipeError, UsageError
from chempipe.export.deltas import check_run
from chempipe.export.folder import Output, writing
from chempipe.export.manifest import DELETED_IDS
from chempipe.export.plan import Plan
from chempipe.formats.write.options import Options
from chempipe.formats.write.strings import ONE_LINE
from chempipe.formats.write.writer import write
from chempipe.progress import count, progress
from chempipe.stages.shard_task import Request, ShardJob, ShardResult, load, process_shard, select
from chempipe.workers import resident
from chempipe.workers.attempts import Failure, Failures
from chempipe.workers.pool import Pool


@dataclass(frozen=True, kw_only=True)
class Destination:
    folder: Path | None  # None for standard output
    options: Options
    since: int | None = None


@dataclass(frozen=True, kw_only=True)
class Totals:
    """What the destination holds in the format that was asked for."""

    documents: int
    mentions: int
    left_out: int
    files: int = 0
    written: int = 0  # files of any format, in this run
    deleted: int = 0  # ids, in a delta


class Exporter:
    """`annotate` hands it shards as they are done, and `finish` does the rest."""

    def __init__(
        self, ledger: Ledger, fates: Fates, destination: Destination, output: Output | None
    ) -> None:
        self._ledger, self._fates, self._output = ledger, fates, output
        self._options, since = destination.options, destination.since
        self._written = 0
        if not output:
            self.plan = Plan(ledger, fates, [self._options], since)
            return
        formats = output.choose_formats(self._options)
        self.plan = Plan(ledger, fates, formats, since, output.staging)
        names = [shard.name for shard, _ in self.plan.live.values()]
        output.check_free(options.file_name(name) for options in formats for name in names)
        output.check_free([DELETED_IDS] if self.plan.changes else [])

    def early_requests(self, shard: Shard) -> list[Request]:
        """What the task that annotates a shard can export too."""
        return self.plan.requests(shard, annotating=True) if self._output else []

    def accept(self, job: ShardJob, result: ShardResult) -> None:
        for request, product in zip(job.requests, result.products, strict=True):
            if not product or not self._output:
                continue
            options, name = request.options, job.shard.name
            fields: dict[str, Any] = {
                "fingerprint": self.plan.fingerprint(job.shard, request),
                "format": options.format,
                "documents": product.documents,
                "mentions": product.mentions,
                "left_out": product.left_out,
            }
            files = {options.file_name(name): (product.file, fields)}
            if product.id_map:
                fields["map"] = options.map_name(name)
                files[options.map_name(name)] = product.id_map, {}
            self._output.add(files)
            self._written += 1

    def finish(self, pool: Pool, failures: Failures) -> Totals:
        """Export each annotated shard whose file is not current."""
        output, plan, absent = self._output, self.plan, set(self.plan.unannotated())
        jobs = list(self._stale_jobs(absent))
        if not output:
            written = write(_tables(jobs), sys.stdout.buffer, self._options)
            sys.stdout.buffer.flush()
            return Totals(
                documents=written.documents, mentions=written.mentions, left_out=written.left_out
            )
        with (
            pool.threads(_export_shard, jobs) as outcomes,
            progress("Exporting", sum(job.shard.rows for job in jobs), "documents") as advance,
        ):
            for index, outcome in outcomes:
                job = jobs[index]
                advance(job.shard.rows)
                if isinstance(outcome, Failure):
                    failures.add_job(f"Shard {job.shard.name}", outcome)
                    absent.add(job.shard.key)
                else:
                    self.accept(job, outcome)
        deleted = plan.changes.deleted if plan.changes else []
        if plan.changes:
            lines = "".join(id_.translate(str.maketrans(ONE_LINE)) + "\n" for id_ in deleted)
            output.add({DELETED_IDS: (stage(output.staging, lines.encode()), {})})
        output.remove_stale()
        files = [file for file in output.files.values() if file.format == self._options.format]
        output.finish(self._summary(absent))
        return Totals(
            documents=sum(file.documents for file in files),
            mentions=sum(file.mentions for file in files),
            left_out=sum(file.left_out for file in files),
            files=len(files),
            written=self._written,
            deleted=len(deleted),
        )

    def _stale_jobs(self, absent: set[str]) -> Iterator[ShardJob]:
        output, plan, method = self._output, self.plan, self._ledger.contents.method
        for key, (shard, _) in plan.live.items():
            requests = [
                request
                for request in ([] if key in absent else plan.requests(shard))
                if not output
                or not output.keep_if_current(
                    request.options.file_name(shard.name), plan.fingerprint(shard, request)
                )
            ]
            if requests and method:
                yield plan.job(shard, method, requests)

    def _summary(self, absent: set[str]) -> dict[str, Any]:
        contents = self._ledger.contents
        method = contents.method
        return {
            "run": contents.run,
            "complete": not absent,
            "failed_shards": sorted(self.plan.live[key][0].name for key in absent),
            "counts": asdict(count_records(self._ledger, self._fates)),
            "gaps": missing_nlm_files(self._ledger),
            "corpus_path": str(self._ledger.root),
            "model": method and {"name": method.model, "checksum": method.model_checksum},
            "dictionary": method
            and {"name": method.dictionary or "mesh", "checksum": method.dictionary_checksum},
        }


@contextmanager
def opening(ledger: Ledger, destination: Destination) -> Iterator[Output | None]:
    """Check a destination, and lock it if it is a folder."""
    check_run(ledger, destination.since)
    if destination.folder:
        with writing(destination.folder, ledger.contents.id, destination.since) as output:
            yield output
    elif destination.since is not None:
        raise UsageError(f"--changed-since writes {DELETED_IDS} too: give --out a folder.")
    else:
        yield None


def export(
    ledger: Ledger, fates: Fates, destination: Destination, pool: Pool, failures: Failures
) -> Totals:
    counts = count_records(ledger, fates)
    if waiting := counts.documents - counts.annotated:
        raise ChempipeError(
            f"{ledger.root}: {count(waiting, 'document')} not annotated yet. "
            "Run `chempipe annotate`, which exports too."
        )
    with opening(ledger, destination) as output:
        return Exporter(ledger, fates, destination, output).finish(pool, failures)


def _export_shard(job: ShardJob) -> ShardResult:
    resident.keep_freed_memory()
    return process_shard(job)


def _tables(jobs: list[ShardJob]) -> Iterator[pa.Table]:
    for job in jobs:
        yield select(job, job.requests[0], *load(job))
