"""Bringing an output folder up to date, or writing one stream: `annotate` and `export` share it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from chempipe.corpus.files import stage
from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import Fates
from chempipe.corpus.records import Method, Shard
from chempipe.corpus.status import count_records, missing_nlm_files
from chempipe.export.deltas import check_run
from chempipe.export.destination import Destination
from chempipe.export.folder import Output, writing
from chempipe.export.manifest import DELETED_IDS
from chempipe.export.plan import Plan
from chempipe.export.selection import Selection
from chempipe.export.shard_files import Request
from chempipe.formats.write.strings import concat, content
from chempipe.formats.write.writer import write
from chempipe.progress import progress
from chempipe.stages.shard_task import ShardJob, ShardResult, process_shard, shard_job, tables_for
from chempipe.workers import resident
from chempipe.workers.attempts import Failure, Failures
from chempipe.workers.pool import Pool


@dataclass(kw_only=True)
class Totals:
    """What the destination holds in one format: the one that was asked for, or else its first."""

    format: str
    documents: int = 0
    mentions: int = 0
    left_out: int = 0
    files: int = 0
    written: int = 0  # files of any format, in this run
    deleted: int = 0  # ids, in a delta
    set_aside: list[str] = field(default_factory=list)  # the new names of edited files


@dataclass(frozen=True, kw_only=True)
class Target:
    """A destination that has been checked and locked."""

    output: Output | None  # None for standard output
    selections: list[Selection]  # one a format
    since: int | None


@contextmanager
def opening(ledger: Ledger, destination: Destination, method: Method | None) -> Iterator[Target]:
    """Check a destination and its options, and lock it if it is a folder."""

    def target(output: Output | None) -> Target:
        formats = output.choose_formats(destination) if output else destination.formats({}, [])
        selections = [Selection(ledger.root, options, method) for options in formats]
        return Target(output=output, selections=selections, since=destination.since)

    check_run(ledger, destination.since)
    if destination.folder:
        with writing(destination.folder, ledger.contents.id, destination.since) as output:
            yield target(output)
    else:
        yield target(None)


class Exporter:
    """`annotate` hands it shards as they are done, and `finish` does the rest."""

    def __init__(self, ledger: Ledger, fates: Fates, target: Target) -> None:
        self._ledger, self._fates, self._target = ledger, fates, target
        self._output, self._options = target.output, target.selections[0].options
        self._shards = list(fates.shards())
        self._written = 0
        self._accepted: set[str] = set()
        if output := self._output:
            formats = [selection.options for selection in target.selections]
            output.check_free(o.file_name(shard.name) for o in formats for shard, _ in self._shards)
            output.check_free([] if target.since is None else [DELETED_IDS])

    @cached_property
    def _plan(self) -> Plan:
        target, staging = self._target, self._output.staging if self._output else Path()
        return Plan(self._ledger, self._fates, target.selections, target.since, staging)

    def early_requests(self, shard: Shard) -> list[Request]:
        """What the task that annotates a shard can export too."""
        return self._plan.requests(shard) if self._output and self._target.since is None else []

    def accept(self, job: ShardJob, result: ShardResult) -> None:
        """Move a finished job's files into the folder."""
        for request, staged in zip(job.requests, result.exports, strict=True):
            self._accepted.add(job.shard.key)
            if not staged or not self._output:
                continue
            options, name = request.options, job.shard.name
            fields: dict[str, Any] = {
                "fingerprint": self._plan.fingerprint(job.shard, request),
                "format": options.format,
                "documents": staged.documents,
                "mentions": staged.mentions,
                "left_out": staged.left_out,
            }
            files = {options.file_name(name): (staged.file, fields)}
            if staged.id_map:
                fields["map"] = options.map_name(name)
                files[options.map_name(name)] = staged.id_map, {}
            self._output.add(files)
            self._written += 1

    def finish(self, pool: Pool, failures: Failures) -> Totals:
        """Export each annotated shard whose file is not current."""
        output, delta, format_ = self._output, self._plan.delta, self._options.format
        absent = {s.name for s, live in self._shards if (live & ~self._ledger.annotated(s)).any()}
        jobs = list(self._stale_jobs(absent))
        if not output:
            return self._stream(jobs)
        with (
            pool.threads(_export_shard, jobs) as outcomes,
            progress("Exporting", sum(job.shard.rows for job in jobs), "documents") as advance,
        ):
            for index, outcome in outcomes:
                job = jobs[index]
                advance(job.shard.rows)
                if isinstance(outcome, Failure):
                    failures.add_job(f"Shard {job.shard.name}", outcome)
                    absent.add(job.shard.name)
                else:
                    self.accept(job, outcome)
        if delta:
            lines = content(concat(delta.deleted.combine_chunks(), "\n"))
            output.add({DELETED_IDS: (stage(output.staging, lines), {})})
        output.remove_stale()
        files = [file for file in output.files.values() if file.format == format_]
        output.finish(self._summary(absent))
        return Totals(
            format=format_,
            documents=sum(file.documents for file in files),
            mentions=sum(file.mentions for file in files),
            left_out=sum(file.left_out for file in files),
            files=len(files),
            written=self._written,
            deleted=len(delta.deleted) if delta else 0,
            set_aside=output.set_aside,
        )

    def _stream(self, jobs: list[ShardJob]) -> Totals:
        tables: Iterator[pa.Table] = (table for job in jobs for table in tables_for(job))
        written = write(tables, sys.stdout.buffer, self._options)
        sys.stdout.buffer.flush()
        return Totals(
            format=self._options.format,
            documents=written.documents,
            mentions=written.mentions,
            left_out=written.left_out,
        )

    def _stale_jobs(self, absent: set[str]) -> Iterator[ShardJob]:
        output, plan, method = self._output, self._plan, self._ledger.contents.method
        for shard, _ in self._shards:
            if shard.name in absent or shard.key in self._accepted:
                continue
            requests = [
                request
                for request in plan.requests(shard)
                if not output
                or not output.keep_if_current(
                    request.options.file_name(shard.name), plan.fingerprint(shard, request)
                )
            ]
            if requests and method:
                yield shard_job(self._ledger, shard, method, requests)

    def _summary(self, absent: set[str]) -> dict[str, Any]:
        contents = self._ledger.contents
        method = contents.method
        return {
            "run": contents.run,
            "complete": not (absent or contents.refused),
            "failed_shards": sorted(absent),
            "refused": sorted(contents.refused),
            "counts": asdict(count_records(self._ledger, self._fates)),
            "gaps": missing_nlm_files(self._ledger),
            "corpus_path": str(self._ledger.root),
            "model": method and {"name": method.model, "checksum": method.model_checksum},
            "dictionary": method
            and {"name": method.dictionary or "default", "checksum": method.dictionary_checksum},
        }


def _export_shard(job: ShardJob) -> ShardResult:
    resident.keep_freed_memory()
    return process_shard(job)
