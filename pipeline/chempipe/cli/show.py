"""`chempipe show`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from chempipe.cli import options, run_options
from chempipe.errors import ChempipeError
from chempipe.progress import count, describe, say

if TYPE_CHECKING:
    import pyarrow as pa

    from chempipe.view.documents import Shown


@click.command("show")
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@options.corpus
@options.html
def command(ids: tuple[str, ...], corpus: Path, html: Path | None) -> None:
    """Show documents with their mentions highlighted.

    The web page also links each id to its vocabulary and shows, for a chosen mention, the
    words that it attends to.

    \b
    Examples:
      chempipe show 990000001
      chempipe show 990000001 990000002 --html mentions.html
    """
    import pyarrow as pa
    import pyarrow.compute as pc

    from chempipe.corpus.query import find_documents
    from chempipe.view.documents import to_shown

    wanted = list(dict.fromkeys(id_.encode(errors="replace").decode() for id_ in ids))
    found = find_documents(corpus, wanted)
    found = found.take(pc.sort_indices(pc.index_in(found["id"], pa.array(wanted))))
    documents = to_shown(found)
    if html and documents:
        html.write_text(_page(corpus, found, documents), encoding="utf-8", newline="\n")
        mentions = count(sum(len(document.marks) for document in documents), "mention")
        say(f"{html} shows {count(len(documents), 'document')} with {mentions}.")
    elif documents:
        from chempipe.view.terminal import highlighted

        for text in highlighted(documents):
            click.echo(text, nl=False, color=True)

    flag, present = run_options.corpus_flag(corpus), {document.id for document in documents}
    faults = [
        f"{id_}: no live document of {corpus} has this id. Check the id, and --corpus."
        for id_ in wanted
        if id_ not in present
    ]
    faults += [
        f"{document.id}: not annotated yet. Run `chempipe annotate{flag}`."
        for document in documents
        if not document.annotated
    ]
    for fault in faults:
        say(f"Error: {fault}")
    if faults:
        raise click.exceptions.Exit(1)


def _page(corpus: Path, found: "pa.Table", documents: "list[Shown]") -> str:
    from chempipe.corpus.ledger import Ledger
    from chempipe.view.mentions_page import mentions_page

    attention, method = None, Ledger(corpus).contents.method
    if method and any(document.marks for document in documents):
        from chempipe.view.attention import find_attention

        try:
            attention = find_attention(method, found["passages"].combine_chunks(), documents)
        except (ChempipeError, OSError) as error:
            say(f"The page cannot show attention. {describe(error)}")
    return mentions_page(documents, attention)
