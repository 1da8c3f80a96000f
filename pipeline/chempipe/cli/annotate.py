"""`chempipe annotate`."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chempipe.cli import options, run_options
from chempipe.progress import count, say

if TYPE_CHECKING:
    from chempipe.stages.export import Destination


@click.command("annotate")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=run_options.INPUT)
@options.corpus
@options.model
@options.dictionary
@click.option(
    "--gpus",
    type=click.IntRange(min=0),
    help="How many GPUs the workers share; 0 for none.  [default: every visible one]",
)
@options.workers
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster that already exists.")
@run_options.mix_years
@run_options.destination
@options.as_json
def command(
    inputs: tuple[Path, ...],
    corpus: Path,
    model: str,
    dictionary: Path,
    gpus: int | None,
    workers: int | None,
    scheduler: str | None,
    mix_years: bool,
    destination: "Destination",
    as_json: bool,
) -> None:
    """Find and link chemicals and diseases, and export them.

    Ingests any INPUT first, and annotates only what is not annotated yet. After an interruption,
    the same command finishes the work.

    \b
    Examples:
      chempipe annotate abstracts.jsonl
      chempipe annotate --gpus 4 --profile biorex
    """
    from chempipe.corpus.ledger import changing
    from chempipe.corpus.live import publish
    from chempipe.stages.annotate import annotate
    from chempipe.stages.export import Exporter, opening
    from chempipe.stages.ingest import ingest
    from chempipe.workers.attempts import Failures
    from chempipe.workers.pool import Pool
    from chempipe.workers.resident import describe_method

    started, failures = time.monotonic(), Failures()
    pool, method = Pool.choose(workers, gpus, scheduler), describe_method(model, dictionary)
    with changing(corpus, create=bool(inputs)) as run, opening(run, destination) as output:
        ingested = ingest(run, inputs, pool, failures, mix_years)
        if not run.contents.run:  # no input could be read into a new corpus
            run_options.close({}, failures, as_json, "")
        begun = time.monotonic()
        if inputs:
            run_options.say_ingested(ingested, begun - started)
        fates = publish(run)
        exporter = Exporter(run, fates, destination, output)
        done = annotate(run, fates, method, exporter, pool, failures)
        totals = exporter.finish(pool, failures)

    ended = time.monotonic()
    line = f"Run {run.contents.run} annotated {count(done.annotated, 'document')}"
    line += f" on {count(len(pool.gpus), 'GPU')}" if pool.gpus else ""
    line += f" {run_options.speed(done.annotated, ended - begun)}"
    say(line + (f", and reused the mentions of {done.reused:,}." if done.reused else "."))
    run_options.say_exported(totals, destination)
    summary = {
        "run": run.contents.run,
        "annotated": done.annotated,
        "reused": done.reused,
        **asdict(totals),
        "ingested": asdict(ingested),
        "gpus": len(pool.gpus),
        "seconds": ended - started,
        "shards": [[round(at - started, 3), documents] for at, documents in done.finishes],
    }
    next_ = f"chempipe show ID{run_options.corpus_flag(corpus)}"
    run_options.close(summary, failures, as_json, next_)
