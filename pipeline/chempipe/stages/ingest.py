"""The `ingest` stage: files into a corpus, in parallel."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from chempipe.corpus.ledger import Run, changing
from chempipe.corpus.live import LIVE, publish
from chempipe.corpus.members import ARCHIVE, File
from chempipe.corpus.status import describe_rejection
from chempipe.formats.read import Rejection
from chempipe.intake.intake import Intake
from chempipe.intake.jobs import IngestJob
from chempipe.intake.reading import read_job
from chempipe.locations import Location
from chempipe.progress import count, progress, say, speed
from chempipe.workers.attempts import Failure, Failures
from chempipe.workers.pool import Pool

Item = TypeVar("Item")

_LARGE_BYTES = 100e6  # of text: less is read before a cluster would repay its start


@dataclass(kw_only=True)
class Ingested:
    files: int = 0
    unchanged: int = 0
    records: int = 0
    deletions: int = 0
    rejected: int = 0
    passed_over: int = 0  # PDFs, images, and what lies beside an article's XML

    def describe(self, seconds: float) -> str:
        parts = [f"Ingested {count(self.records, 'record')} from {count(self.files, 'file')}"]
        parts[0] += f" {speed(self.records, seconds)}"
        parts += [count(self.deletions, "deletion")] if self.deletions else []
        parts += [f"{self.rejected:,} rejected"] if self.rejected else []
        parts += [f"{count(self.unchanged, 'file')} unchanged"] if self.unchanged else []
        if self.passed_over:
            parts.append(
                f"{count(self.passed_over, 'file')} passed over as media or an article's extras"
            )
        return "; ".join(parts) + "."


@dataclass(kw_only=True)
class IngestSummary(Ingested):
    run: int
    documents: int  # live, in the whole corpus
    seconds: float
    failures: list[str]


def ingest(
    corpus: Path,
    inputs: Sequence[Location],
    *,
    workers: int | None = None,
    mix_years: bool = False,
    text_fields: Sequence[str] = (),
    input_format: str | None = None,
) -> IngestSummary:
    """Read files, folders, archives and URLs into a corpus, which is made if it is not there."""
    started, failures = time.monotonic(), Failures(corpus)
    with changing(corpus, create=True) as run:
        pool = Pool(workers=workers)
        done = ingest_files(run, inputs, pool, failures, mix_years, text_fields, input_format)
        live = publish(run).count(LIVE)
    seconds = time.monotonic() - started
    if run.contents.run:
        say(done.describe(seconds))
    return IngestSummary(
        **asdict(done),
        run=run.contents.run,
        documents=live,
        seconds=seconds,
        failures=list(failures),
    )


def ingest_files(
    run: Run,
    locations: Sequence[Location],
    pool: Pool,
    failures: Failures,
    mix_years: bool = False,
    text_fields: Sequence[str] = (),
    input_format: str | None = None,
) -> Ingested:
    """Take in what is new or changed, and read again any input whose shards are damaged."""
    intake, done = Intake(run, failures.add, mix_years, text_fields, input_format), Ingested()
    intake.survey(locations)
    taken: deque[tuple[IngestJob, int]] = deque()  # each with how far the intake had then come

    def take() -> Iterator[IngestJob]:
        for job in intake.jobs():
            taken.append((job, intake.position))
            yield job

    jobs = take()
    first = list(islice(jobs, 2))
    pool = replace(pool, gpus=(), workers=pool.workers if first[1:] else None)
    with (
        pool.processes(
            read_job, chain(first, jobs), intake.content_size > _LARGE_BYTES
        ) as outcomes,
        progress("Ingesting", intake.size / 1e6, "MB") as advance,
    ):
        shown = 0
        # In order, so that a killed and repeated run applies files as a whole one does.
        for outcome in _in_order(outcomes):
            job, position = taken.popleft()
            advance((position - shown) / 1e6)
            shown = position
            if isinstance(outcome, Failure):
                failures.add_job(f"Reading {job.source.path}", outcome)
                intake.admit(job, None)
                continue
            for path, failure in outcome.failures:
                failures.add_job(f"Reading {path}", failure)
            for file in intake.admit(job, outcome):
                if file.rejected:
                    _report_rejections(intake, file, outcome.rejections[file.order], failures)
                done.files += file.format not in ("", ARCHIVE)
                done.records += file.rows
                done.deletions += file.deletions
                done.rejected += file.rejected
    intake.finish()
    done.unchanged, done.passed_over = intake.unchanged, intake.passed_over
    return done


def _report_rejections(
    intake: Intake, file: File, first: list[Rejection], failures: Failures
) -> None:
    for rejection in first:
        failures.add(describe_rejection(file.path, rejection.place, rejection.reason))
    if file.rejected > len(first):
        failures.add(
            f"{file.path}: {count(file.rejected, 'record')} were rejected in all. "
            f"{intake.rejections_path(file)} lists them."
        )


def _in_order(outcomes: Iterable[tuple[int, Item]]) -> Iterator[Item]:
    early, due = {}, 0
    for index, outcome in outcomes:
        early[index] = outcome
        while due in early:
            yield early.pop(due)
            due += 1
