"""`chempipe remove`."""

from pathlib import Path

import click

from chempipe.cli import options, run_options
from chempipe.locations import Location
from chempipe.progress import count, say


@click.command("remove")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=run_options.INPUT)
@options.corpus
@options.as_json
def command(inputs: tuple[Location, ...], corpus: Path, as_json: bool) -> None:
    """Take inputs out of the corpus. The files themselves stay.

    Give a file, a folder, an archive, a URL, or a name from `status --inputs`. The records that an
    input replaced or deleted are live again.

    \b
    Example:
      chempipe remove updatefiles/pubmed26n1335.xml.gz
    """
    from chempipe.stages.remove import remove

    done = remove(corpus, inputs)
    live = count(done.documents, "live document")
    say(f"Removed {count(len(done.removed), 'input')}. {corpus}/ holds {live}.")
    next_ = f"chempipe annotate{run_options.corpus_flag(corpus)}, to bring the export up to date"
    run_options.close(done, as_json, next_)
