"""`chempipe vectors`."""

from pathlib import Path

import click

from chempipe.cli import options
from chempipe.errors import UsageError
from chempipe.progress import count, say

_SIZE = click.IntRange(min=1)


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="A new file, ending in .bin, for word2vec's binary format.",
)
@click.option("--dimensions", type=_SIZE, default=100, show_default=True)
@click.option("--epochs", type=_SIZE, default=8, show_default=True)
@click.option("--min-count", type=_SIZE, default=3, show_default=True, help="Of a word.")
@options.workers
@options.as_json
def command(files: tuple[Path, ...], out: Path, as_json: bool, **settings: int) -> None:
    """Train word vectors on the text of any input files.

    \b
    Example:
      chempipe vectors dumps/*.xml.gz --out vectors.bin
    """
    if out.suffix != ".bin" or out.exists():
        raise UsageError(f"{out}: give the name of a new file that ends in .bin.")

    from chempipe.training.vectors import train_vectors

    words = train_vectors(files, out, **settings)
    say(f"Wrote vectors for {count(words, 'word')} to {out}.")
    say(f'Next: name it in a recipe, as vectors.file = "{out.name}"')
    if as_json:
        options.print_json({"file": str(out), "words": words})
