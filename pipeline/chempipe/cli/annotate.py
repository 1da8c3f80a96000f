"""`chempipe annotate`."""

from pathlib import Path

import click

from chempipe.cli import export_options, options, run_options
from chempipe.export.destination import Destination
from chempipe.locations import Location


@click.command("annotate")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1, type=run_options.INPUT)
@options.corpus
@run_options.model
@run_options.dictionary
@click.option(
    "--gpus",
    type=click.IntRange(min=0),
    help="How many GPUs the workers share; 0 for none.  [default: every visible one]",
)
@options.workers
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster that already exists.")
@run_options.mix_years
@run_options.text_fields
@run_options.input_format
@export_options.destination
@options.as_json
def command(
    inputs: tuple[Location, ...],
    corpus: Path,
    model: str | None,
    dictionary: Path | None,
    gpus: int | None,
    workers: int | None,
    scheduler: str | None,
    mix_years: bool,
    text_fields: tuple[str, ...],
    input_format: str | None,
    destination: Destination,
    as_json: bool,
) -> None:
    """Find and link entities, and export them.

    Ingests any INPUT first, and annotates only what is not annotated yet. After an interruption,
    the same command finishes the work. A model, dictionary or export option that is not given
    stays as it was.

    \b
    Examples:
      chempipe annotate abstracts.jsonl
      chempipe annotate --gpus 4 --profile biorex
    """
    from chempipe.stages.annotate import annotate
    from chempipe.workers.pool import Pool

    done = annotate(
        corpus,
        inputs,
        destination,
        model=model,
        dictionary=dictionary,
        pool=Pool.choose(workers, gpus, scheduler),
        mix_years=mix_years,
        text_fields=text_fields,
        input_format=input_format,
    )
    if done.run:
        export_options.say_exported(done, destination)
    run_options.close(done, as_json, f"chempipe show ID{run_options.corpus_flag(corpus)}")
