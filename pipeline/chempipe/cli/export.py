"""`chempipe export`."""

from pathlib import Path

import click

from chempipe.cli import export_options, options, run_options
from chempipe.export.destination import Destination
from chempipe.progress import say, speed


@click.command("export")
@options.corpus
@export_options.destination
@options.workers
@options.as_json
def command(corpus: Path, destination: Destination, workers: int | None, as_json: bool) -> None:
    """Write the live documents and their mentions.

    The folder gets a file for each shard, and manifest.json. Only changed shards are rewritten.

    \b
    Examples:
      chempipe export --format bioc-xml --out bioc
      chempipe export --format sentences --concept MESH:D009369 --years 2020: --out cancer
      chempipe export --changed-since 12 --out delta
    """
    from chempipe.stages.export import export

    done = export(corpus, destination, workers=workers)
    say(f"Exported run {done.run} {speed(done.documents, done.seconds)}.")
    export_options.say_exported(done, destination)
    run_options.close(done, as_json, "")
