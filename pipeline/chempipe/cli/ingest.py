"""`chempipe ingest`."""

import time
from dataclasses import asdict
from pathlib import Path

import click

from chempipe.cli import options, run_options
from chempipe.progress import count, say


@click.command("ingest")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=run_options.INPUT)
@options.corpus
@options.workers
@run_options.mix_years
@options.as_json
def command(
    inputs: tuple[Path, ...], corpus: Path, workers: int | None, mix_years: bool, as_json: bool
) -> None:
    """Read files and folders into a corpus of Parquet.

    The format is known from the content. A file that is already there is passed over, and a changed
    one replaces its earlier self.

    \b
    Example:
      chempipe ingest baseline/ updatefiles/
    """
    from chempipe.corpus.ledger import changing
    from chempipe.corpus.live import LIVE, publish
    from chempipe.stages.ingest import ingest
    from chempipe.workers.attempts import Failures
    from chempipe.workers.pool import Pool

    started, failures = time.monotonic(), Failures()
    with changing(corpus, create=True) as run:
        done = ingest(run, inputs, Pool(workers=workers), failures, mix_years)
        live = publish(run).count(LIVE)
    seconds = time.monotonic() - started
    if run.contents.run:
        run_options.say_ingested(done, seconds)
        say(f"{corpus}/ holds {count(live, 'live document')}.")
    summary = {"run": run.contents.run, "documents": live, **asdict(done), "seconds": seconds}
    next_ = f"chempipe annotate{run_options.corpus_flag(corpus)}"
    run_options.close(summary, failures, as_json, next_)
