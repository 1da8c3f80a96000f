"""`chempipe tag`."""

import time
from pathlib import Path

import click

from chempipe.cli import options, run_options
from chempipe.progress import count, say


@click.command("tag")
@options.corpus
@options.dictionary
@options.workers
@options.as_json
def command(corpus: Path, dictionary: Path, workers: int | None, as_json: bool) -> None:
    """Store tokens, sentences, and POS, chunk and dictionary tags.

    This stage is optional: `annotate` makes the same tags in memory where none are stored.

    \b
    Example:
      chempipe tag --dictionary jochem.dictionary
    """
    from chempipe.corpus.ledger import changing
    from chempipe.corpus.live import publish
    from chempipe.stages.ingest import ingest
    from chempipe.stages.tag import tag
    from chempipe.workers.attempts import Failures
    from chempipe.workers.pool import Pool

    started, failures, pool = time.monotonic(), Failures(), Pool(workers=workers)
    with changing(corpus) as run:
        ingest(run, [], pool, failures)  # repairs
        tagged = tag(run, publish(run), dictionary, pool, failures)
    seconds = time.monotonic() - started
    speed = run_options.speed(tagged, seconds)
    say(f"Tagged {count(tagged, 'document')} {speed}. The tags are in {corpus / 'tags'}/.")
    summary = {"run": run.contents.run, "tagged": tagged, "seconds": seconds}
    next_ = f"chempipe annotate{run_options.corpus_flag(corpus)}"
    run_options.close(summary, failures, as_json, next_)
