"""The `annotate` stage: find the mentions of each live document that has none, and export."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from chempipe.corpus.ledger import Run, changing
from chempipe.corpus.live import Fates, publish
from chempipe.corpus.mentions import Need, find_needs
from chempipe.corpus.parquet import find_fault
from chempipe.corpus.records import Mentions, Method, Shard
from chempipe.export.destination import Destination
from chempipe.locations import Location
from chempipe.progress import count, progress, say, speed
from chempipe.stages.export import ExportSummary
from chempipe.stages.exporter import Exporter, Totals, opening
from chempipe.stages.ingest import Ingested, ingest_files
from chempipe.stages.settings import choose_method
from chempipe.stages.shard_task import Annotation, ShardJob, ShardResult, process_shard, shard_job
from chempipe.workers.attempts import Failure, Failures
from chempipe.workers.pool import Pool

Task = Callable[[ShardJob], ShardResult]

_LARGE_BYTES = 12e6  # of text: less is annotated before a cluster would repay its start


@dataclass(kw_only=True)
class Annotated:
    annotated: int = 0  # passed through the network
    reused: int = 0  # took the mentions of an earlier record with the same text
    finishes: list[tuple[float, int]] = field(default_factory=list)  # a shard's time and count


@dataclass(kw_only=True)
class AnnotateSummary(ExportSummary):
    annotated: int
    reused: int
    ingested: Ingested
    gpus: int
    shards: list[tuple[float, int]]  # for each, the second at which it was done, and its count


def annotate(
    corpus: Path,
    inputs: Sequence[Location],
    destination: Destination,
    *,
    model: str | None = None,
    dictionary: Path | None = None,
    pool: Pool,
    mix_years: bool = False,
    text_fields: Sequence[str] = (),
    input_format: str | None = None,
    task: Task = process_shard,
) -> AnnotateSummary:
    """Ingest the inputs, annotate what is not annotated yet, and export.

    The model and the dictionary are by default those that the corpus was last annotated with.
    `task` does one shard: a caller may wrap `process_shard`, to choose the thread that it runs on.
    """
    started, failures, done = time.monotonic(), Failures(corpus), Annotated()
    with changing(corpus, create=bool(inputs)) as run:
        method = choose_method(run, model, dictionary)
        with opening(run, destination, method) as target:
            ingested = ingest_files(
                run, inputs, pool, failures, mix_years, text_fields, input_format
            )
            totals = Totals(format=target.selections[0].options.format)
            if run.contents.run or not failures:  # or no input could be read into a new corpus
                begun = time.monotonic()
                if inputs:
                    say(ingested.describe(begun - started))
                fates = publish(run)
                exporter = Exporter(run, fates, target)
                done = _annotate_shards(run, fates, method, exporter, pool, task, failures)
                totals = exporter.finish(pool, failures)
                _say_annotated(run, done, pool, time.monotonic() - begun)
    return AnnotateSummary(
        **asdict(totals),
        run=run.contents.run,
        seconds=time.monotonic() - started,
        failures=list(failures),
        annotated=done.annotated,
        reused=done.reused,
        ingested=ingested,
        gpus=len(pool.gpus),
        shards=[(round(at - started, 3), documents) for at, documents in done.finishes],
    )


def _say_annotated(run: Run, done: Annotated, pool: Pool, seconds: float) -> None:
    line = f"Run {run.contents.run} annotated {count(done.annotated, 'document')}"
    line += f" on {count(len(pool.gpus), 'GPU')}" if pool.gpus else ""
    line += f" {speed(done.annotated, seconds)}"
    say(line + (f", and reused the mentions of {done.reused:,}." if done.reused else "."))


def _annotate_shards(
    run: Run,
    fates: Fates,
    method: Method,
    exporter: Exporter,
    pool: Pool,
    task: Task,
    failures: Failures,
) -> Annotated:
    """Each shard is exported by the task that annotates it, and recorded as soon as it is done."""
    _forget_damaged(run)
    needs = find_needs(run, fates, method.annotator)
    if needs and (last := run.contents.method) and last.annotator != method.annotator:
        say(
            f"The corpus was annotated with the model {last.model} and the dictionary "
            f"{last.dictionary or 'default'}. This run's model, dictionary or release differs, so "
            "those mentions are replaced."
        )
    jobs = [
        shard_job(
            run,
            need.shard,
            method,
            exporter.early_requests(need.shard),
            Annotation(need=need, run=run.number, staging=run.staging, gpu=pool.use_gpu),
        )
        for need in needs
    ]
    sizes, done = [int(need.rows.sum()) for need in needs], Annotated()
    with (
        progress("Annotating", sum(sizes), "documents") as advance,
        pool.processes(task, jobs, sum(map(_new_text, needs)) > _LARGE_BYTES) as outcomes,
    ):
        for index, outcome in outcomes:
            job = jobs[index]
            advance(sizes[index])
            if isinstance(outcome, Failure):
                failures.add_job(f"Shard {job.shard.name}", outcome)
            elif outcome.mentions:
                _keep(run, job.shard, outcome.mentions, method)
                exporter.accept(job, outcome)
                done.annotated += outcome.annotated
                done.reused += sizes[index] - outcome.annotated
                done.finishes.append((time.monotonic(), outcome.annotated))
    if len(done.finishes) == len(jobs):
        _conclude(run, method, failed=bool(failures))
    return done


def _new_text(need: Need) -> float:
    rows = int(need.rows.sum()) - sum(len(loan.rows) for loan in need.loans)
    return need.shard.text_bytes * rows / need.shard.rows


def _forget_damaged(run: Run) -> None:
    for kind, records in (("mentions", run.contents.mentions), ("tags", run.contents.tags)):
        faults = {key: find_fault(run.root, record.file) for key, record in records.items()}
        if damaged := [key for key in faults if faults[key]]:
            for key in damaged:
                say(f"{faults[key]}. Its {kind} will be made again.")
            run.record([], **{kind: dict.fromkeys(damaged)})


def _keep(run: Run, shard: Shard, mentions: Mentions, method: Method) -> None:
    old = run.contents.mentions.get(shard.key)
    run.record([mentions.file], mentions={shard.key: mentions}, **_method_changes(run, method))
    if old and old.annotator != method.annotator:  # or else another task may yet borrow from it
        run.discard([old.file])


def _conclude(run: Run, method: Method, failed: bool) -> None:
    """Drop the mentions of replaced inputs, which have been borrowed from, and of other models."""
    current = {shard.key for shard in run.shards() if run.mentions(shard, method.annotator)}
    spent = run.contents.mentions.keys() - current
    if spent or method != run.contents.method or not failed:
        run.record(mentions=dict.fromkeys(spent), **_method_changes(run, method))


def _method_changes(run: Run, method: Method) -> dict[str, Any]:
    """The fields of the ledger to change, so that it names this method."""
    last = run.contents.method
    if last and last.annotator == method.annotator:
        return {} if last == method else {"method": method}
    return {"method": method, "annotator_run": run.number}
