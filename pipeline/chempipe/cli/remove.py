"""`chempipe remove`."""

from pathlib import Path

import click

from chempipe.cli import options, run_options
from chempipe.progress import count, say


@click.command("remove")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=run_options.INPUT)
@options.corpus
@options.as_json
def command(inputs: tuple[Path, ...], corpus: Path, as_json: bool) -> None:
    """Take inputs out of the corpus. The files themselves stay.

    Give a file, a folder, or a name from `status --inputs`. The records that an input replaced or
    deleted are live again.

    \b
    Example:
      chempipe remove updatefiles/pubmed26n1335.xml.gz
    """
    from chempipe.corpus.intake import remove_inputs
    from chempipe.corpus.ledger import changing
    from chempipe.corpus.live import LIVE, publish

    with changing(corpus) as run:
        removed = remove_inputs(run, inputs)
        live = publish(run).count(LIVE)
    say(f"Removed {count(len(removed), 'input')}. {corpus}/ holds {count(live, 'live document')}.")
    summary = {"run": run.number, "removed": [i.source.path for i in removed], "documents": live}
    next_ = f"chempipe annotate{run_options.corpus_flag(corpus)}, to bring the export up to date"
    run_options.close(summary, [], as_json, next_)
