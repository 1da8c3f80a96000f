"""The `annotate` stage: find the mentions of each live document that has none, and export."""

import time
from dataclasses import dataclass, field

from chempipe.corpus.ledger import Run
from chempipe.corpus.live import Fates
from chempipe.corpus.mentions import Need, find_needs
from chempipe.corpus.parquet import find_fault
from chempipe.corpus.records import Mentions, Method, Shard
from chempipe.progress import progress, say
from chempipe.stages.export import Exporter
from chempipe.stages.shard_task import Annotation, process_shard
from chempipe.workers.attempts import Failure, Failures
from chempipe.workers.pool import Pool

_LARGE_BYTES = 12e6  # of text: less is annotated before a cluster would repay its start


@dataclass(kw_only=True)
class Annotated:
    annotated: int = 0  # passed through the network
    reused: int = 0  # took the mentions of an earlier record with the same text
    finishes: list[tuple[float, int]] = field(default_factory=list)  # a shard's time and count


def annotate(
    run: Run, fates: Fates, method: Method, exporter: Exporter, pool: Pool, failures: Failures
) -> Annotated:
    """Each shard is exported by the task that annotates it, and recorded as soon as it is done."""
    _forget_damaged(run)
    needs = find_needs(run, fates, method.annotator)
    if needs and (last := run.contents.method) and last.annotator != method.annotator:
        say(
            f"The corpus was annotated with the model {last.model} and the dictionary "
            f"{last.dictionary or 'mesh'}. This run's model, dictionary or release differs, so "
            "those mentions are replaced."
        )
    gpu = None if pool.scheduler else bool(pool.gpus)
    jobs = [
        exporter.plan.job(
            need.shard,
            method,
            exporter.early_requests(need.shard),
            Annotation(need=need, run=run.number, staging=run.staging, gpu=gpu),
        )
        for need in needs
    ]
    sizes, done = [int(need.rows.sum()) for need in needs], Annotated()
    with (
        progress("Annotating", sum(sizes), "documents") as advance,
        pool.processes(process_shard, jobs, sum(map(_new_text, needs)) > _LARGE_BYTES) as outcomes,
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
    changes = {} if method == run.contents.method else {"method": method}
    run.record([mentions.file], mentions={shard.key: mentions}, **changes)
    if old and old.annotator != method.annotator:  # or else another task may yet borrow from it
        run.discard([old.file])


def _conclude(run: Run, method: Method, failed: bool) -> None:
    """Replaced inputs' mentions have now been borrowed from, and can go."""
    spent = run.contents.mentions.keys() - {shard.key for shard in run.shards()}
    if spent or method != run.contents.method or not failed:
        run.record(method=method, mentions=dict.fromkeys(spent))
