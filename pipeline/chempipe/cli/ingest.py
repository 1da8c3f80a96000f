"""`chempipe ingest`."""

from pathlib import Path

import click

from chempipe.cli import options, run_options
from chempipe.locations import Location
from chempipe.progress import count, say


@click.command("ingest")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=run_options.INPUT)
@options.corpus
@options.workers
@run_options.mix_years
@run_options.text_fields
@run_options.input_format
@options.as_json
def command(
    inputs: tuple[Location, ...],
    corpus: Path,
    workers: int | None,
    mix_years: bool,
    text_fields: tuple[str, ...],
    input_format: str | None,
    as_json: bool,
) -> None:
    """Read files, folders, archives and URLs into a corpus of Parquet.

    The format is known from the content. A file that is already there is passed over, and a changed
    one replaces its earlier self.

    \b
    Examples:
      chempipe ingest baseline/ updatefiles/
      chempipe ingest articles.tar.gz s3://BUCKET/PREFIX
    """
    from chempipe.stages.ingest import ingest

    done = ingest(
        corpus,
        inputs,
        workers=workers,
        mix_years=mix_years,
        text_fields=text_fields,
        input_format=input_format,
    )
    if done.run:
        say(f"{corpus}/ holds {count(done.documents, 'live document')}.")
    next_ = f"chempipe annotate{run_options.corpus_flag(corpus)}"
    run_options.close(done, as_json, next_)
