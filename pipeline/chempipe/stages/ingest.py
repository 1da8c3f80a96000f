"""The `ingest` stage: files into a corpus, in parallel."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TypeVar

from chempipe.corpus.intake import Intake
from chempipe.corpus.ledger import Run, changing
from chempipe.corpus.live import LIVE, publish
from chempipe.corpus.records import Input
from chempipe.corpus.shards import ingest_file
from chempipe.corpus.status import rejections
from chempipe.corpus.walk import walk
from chempipe.formats.read.streams import COMPRESSED
from chempipe.progress import count, progress, say, speed
from chempipe.workers.attempts import Failure, Failures
from chempipe.workers.pool import Pool

Item = TypeVar("Item")

_LARGE_BYTES = 100e6  # of text: less is read before a cluster would repay its start
_REJECTIONS_SHOWN = 10


@dataclass(kw_only=True)
class Ingested:
    files: int = 0
    unchanged: int = 0
    records: int = 0
    deletions: int = 0
    rejected: int = 0

    def describe(self, seconds: float) -> str:
        parts = [f"Ingested {count(self.records, 'record')} from {count(self.files, 'file')}"]
        parts[0] += f" {speed(self.records, seconds)}"
        parts += [count(self.deletions, "deletion")] if self.deletions else []
        parts += [f"{self.rejected:,} rejected"] if self.rejected else []
        parts += [f"{count(self.unchanged, 'file')} unchanged"] if self.unchanged else []
        return "; ".join(parts) + "."


@dataclass(kw_only=True)
class IngestSummary(Ingested):
    run: int
    documents: int  # live, in the whole corpus
    seconds: float
    failures: list[str]


def ingest(
    corpus: Path,
    inputs: Sequence[Path],
    *,
    workers: int | None = None,
    mix_years: bool = False,
    text_fields: Sequence[str] = (),
) -> IngestSummary:
    """Read files and folders into a corpus, which is made if it is not there."""
    started, failures = time.monotonic(), Failures(corpus)
    with changing(corpus, create=True) as run:
        done = ingest_files(run, inputs, Pool(workers=workers), failures, mix_years, text_fields)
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
    paths: Sequence[Path],
    pool: Pool,
    failures: Failures,
    mix_years: bool = False,
    text_fields: Sequence[str] = (),
) -> Ingested:
    """Take in what is new or changed, and read again any input whose shards are damaged."""
    intake = Intake(run, failures.add, text_fields)
    jobs = intake.plan(walk(paths, run, failures.add), mix_years)
    done = Ingested()
    text = sum(job.source.size * (5 if job.given.suffix in COMPRESSED else 1) for job in jobs)
    pool = replace(pool, gpus=(), workers=pool.workers if len(jobs) > 1 else None)
    with (
        pool.processes(ingest_file, jobs, text > _LARGE_BYTES) as outcomes,
        progress("Ingesting", sum(job.source.size for job in jobs) / 1e6, "MB") as advance,
    ):
        # In order, so that a killed and repeated run applies files as a whole one does.
        for job, outcome in zip(jobs, _in_order(outcomes), strict=True):
            advance(job.source.size / 1e6)
            if isinstance(outcome, Failure):
                failures.add_job(f"Reading {job.given}", outcome)
                continue
            if not intake.admit(outcome):
                continue
            _report_rejections(run, outcome, failures)
            done.files += 1
            done.records += outcome.rows
            done.deletions += outcome.deletions
            done.rejected += outcome.rejected
    intake.finish()
    done.unchanged = intake.unchanged
    return done


def _report_rejections(run: Run, input_: Input, failures: Failures) -> None:
    for message in rejections(run, input_)[:_REJECTIONS_SHOWN]:
        failures.add(message)
    if input_.rejections and input_.rejected > _REJECTIONS_SHOWN:
        failures.add(
            f"{input_.source.path}: {count(input_.rejected, 'record')} were rejected in all. "
            f"{run.root / input_.rejections.path} lists them."
        )


def _in_order(outcomes: Iterable[tuple[int, Item]]) -> Iterator[Item]:
    early, due = {}, 0
    for index, outcome in outcomes:
        early[index] = outcome
        while due in early:
            yield early.pop(due)
            due += 1
