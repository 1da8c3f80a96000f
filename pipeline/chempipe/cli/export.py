"""`chempipe export`."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chempipe.cli import options, run_options
from chempipe.progress import say

if TYPE_CHECKING:
    from chempipe.stages.export import Destination


@click.command("export")
@options.corpus
@run_options.destination
@options.workers
@options.as_json
def command(corpus: Path, destination: "Destination", workers: int | None, as_json: bool) -> None:
    """Write the live documents and their mentions.

    The folder gets a file for each shard, and manifest.json. Only changed shards are rewritten.

    \b
    Examples:
      chempipe export --format bioc-xml --out bioc
      chempipe export --changed-since 12 --out delta
    """
    from chempipe.corpus.files import check_idle
    from chempipe.corpus.ledger import Ledger
    from chempipe.corpus.live import resolve
    from chempipe.stages.export import export
    from chempipe.workers.attempts import Failures
    from chempipe.workers.pool import Pool

    check_idle(corpus)  # or the manifest would claim all of a run, and later deltas skip the rest
    started, failures, ledger = time.monotonic(), Failures(), Ledger(corpus)
    totals = export(ledger, resolve(ledger), destination, Pool(workers=workers), failures)
    seconds = time.monotonic() - started
    say(f"Exported run {ledger.contents.run} {run_options.speed(totals.documents, seconds)}.")
    run_options.say_exported(totals, destination)
    summary = {"run": ledger.contents.run, **asdict(totals), "seconds": seconds}
    run_options.close(summary, failures, as_json, "")
