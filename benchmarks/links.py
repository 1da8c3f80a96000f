"""Draw a seeded sample of links from files of text, to review whether their ids are right.

python benchmarks/links.py TEXT... --type Chemical --type Disease --seed 1 > sample.tsv

Each linked mention is as likely to be drawn as any other. A row has the mention, its concepts and
the words around it. How the mentions were linked, and how many have no id, goes to standard error.
"""

import csv
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import pyarrow as pa

from chempipe import bundles
from chempipe.annotator import Annotator
from chempipe.formats.read import read

_CONTEXT = 60  # characters on either side


class Link(NamedTuple):
    type: str
    document: str
    text: str
    concepts: str  # joined by |, as `names` is
    names: str
    linked_by: str
    context: str


def draw_documents(paths: Sequence[Path], count: int, random: Random) -> pa.Table:
    """Return the ids and passages of some documents of these files, and of these folders' files."""
    files = sorted(f for path in paths for f in (path, *path.rglob("*")) if f.is_file())
    batches = (batch for file in files for batch in read(file))
    table = pa.concat_tables(batch.documents.select(["id", "passages"]) for batch in batches)
    return table.take(sorted(random.sample(range(len(table)), min(count, len(table)))))


def find_links(documents: pa.Table, annotator: Annotator) -> Iterator[Link]:
    """Yield every mention of the documents. One without an id has no concepts."""
    found = annotator.annotate(documents["passages"].combine_chunks()).to_pylist()
    for document, mentions in zip(documents.to_pylist(), found, strict=True):
        for mention in mentions:
            passage = document["passages"][mention["passage"]]
            start, end = (mention[side] - passage["offset"] for side in ("start", "end"))
            before, after = passage["text"][:start][-_CONTEXT:], passage["text"][end:][:_CONTEXT]
            yield Link(
                type=mention["type"],
                document=document["id"],
                text=mention["text"],
                concepts="|".join(mention["concepts"]),
                names="|".join(name or "" for name in mention["names"]),
                linked_by=mention["linked_by"] or "",
                context=" ".join(f"{before}[[{mention['text']}]]{after}".split()),
            )


@click.command(help=__doc__)
@click.argument("text", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--type", "types", multiple=True, help="Repeat for several.  [default: all]")
@click.option("--links", default=400, show_default=True, help="To draw of each type.")
@click.option("--documents", default=5000, show_default=True, help="To draw and annotate.")
@click.option("--seed", default=0, show_default=True)
@click.option("--model", default="default", show_default=True)
@click.option("--dictionary", type=Path, default=bundles.DICTIONARY)
def main(
    text: Sequence[Path],
    types: Sequence[str],
    links: int,
    documents: int,
    seed: int,
    model: str,
    dictionary: Path,
) -> None:
    annotator = Annotator(bundles.find_model(model), dictionary)
    known = annotator.model.config.types
    if unknown := set(types) - set(known):
        raise click.UsageError(f"{model} finds no {min(unknown)}. Give one of {', '.join(known)}.")
    found = list(find_links(draw_documents(text, documents, Random(seed)), annotator))
    writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    writer.writerow(Link._fields)
    for type_ in types or known:
        mentions = [link for link in found if link.type == type_]
        linked = [link for link in mentions if link.concepts]
        writer.writerows(Random(f"{seed} {type_}").sample(linked, min(links, len(linked))))
        methods = Counter(link.linked_by or "no id" for link in mentions).most_common()
        shares = "".join(f", {count / len(mentions):.1%} {method}" for method, count in methods)
        click.echo(f"{type_}: {len(mentions):,} mentions{shares}", err=True)


if __name__ == "__main__":
    main()
