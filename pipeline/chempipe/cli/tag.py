"""`chempipe tag`."""

from pathlib import Path

import click

from chempipe.cli import options, run_options
from chempipe.progress import count, say, speed


@click.command("tag")
@options.corpus
@run_options.dictionary
@options.workers
@options.as_json
def command(corpus: Path, dictionary: Path | None, workers: int | None, as_json: bool) -> None:
    """Store tokens, sentences, and POS, chunk and dictionary tags.

    This stage is optional: `annotate` makes the same tags in memory where none are stored.

    \b
    Example:
      chempipe tag --dictionary jochem.dictionary
    """
    from chempipe.stages.tag import tag

    done = tag(corpus, dictionary=dictionary, workers=workers)
    rate = speed(done.tagged, done.seconds)
    say(f"Tagged {count(done.tagged, 'document')} {rate}. The tags are in {corpus / 'tags'}/.")
    run_options.close(done, as_json, f"chempipe annotate{run_options.corpus_flag(corpus)}")
