"""Derive the table of the MeSH ids that a corpus uses and that MeSH has since retired.

An id's successor is the record that has, as one of its own names, what the corpus's mentions of
that id are most often called.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import pyarrow as pa
import pyarrow.compute as pc

from chempipe import bundles
from chempipe.dictionary.keys import folded, normalise
from chempipe.dictionary.mesh import MESH_ID
from chempipe.dictionary.names import DISEASE, MESH_RANKS, Rank
from chempipe.dictionary.store import load_dictionary
from tools.mesh.labels import read_labels

_SHORTEST_NAME = 5  # characters; a shorter one is mostly an abbreviation


def successors(paths: Iterable[Path], names: pa.Table, current: set[str]) -> dict[str, str]:
    """Map ids that are not `current` to their successors, by a table of trusted `names`.

    All these ids are bare.
    """
    names = names.sort_by([("rank", "descending")])  # so that the most trusted is entered last
    columns = (names[column].to_pylist() for column in ("type", "concept"))
    rows = zip(_normal(names["name"].to_pylist()), *columns, strict=True)
    ids = {(name, type_ == DISEASE): id_.removeprefix("MESH:") for name, type_, id_ in rows if id_}
    labels = [label for label in _single_ids(paths) if label[2] not in current]
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for name, (_, type_, id_) in zip(_normal([label[0] for label in labels]), labels, strict=True):
        if len(name) >= _SHORTEST_NAME and (heir := ids.get((name, type_ == DISEASE))):
            votes[id_][heir] += 1
    return {id_: heirs.most_common(1)[0][0] for id_, heirs in sorted(votes.items())}


def _normal(names: list[str]) -> list[str]:
    """The names in normal form, but for a final s: piperazine is one of the piperazines."""
    normal = normalise(folded(pa.array(names, pa.string()))).to_pylist()
    return [key + "s" * name.endswith("s") for key, name in zip(normal, names, strict=True)]


def _single_ids(paths: Iterable[Path]) -> Iterator[tuple[str, int, str]]:
    for text, type_, field in (label for path in paths for label in read_labels(path)):
        if len(ids := MESH_ID.findall(field)) == 1:
            yield text, type_, ids[0]


@click.command(help=__doc__)
@click.argument("gold", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(gold: tuple[Path, ...]) -> None:
    dictionary = load_dictionary(bundles.DICTIONARY)
    table = dictionary.mesh_names.table
    # Nothing that was learned from annotations may say what the annotations mean.
    names = table.filter(pc.field("rank").isin([*MESH_RANKS, int(Rank.ONTOLOGY)]))
    current = {id_.removeprefix("MESH:") for id_ in dictionary.table("mesh")["id"].to_pylist()}
    click.echo("retired\tcurrent")
    for retired, heir in successors(gold, names, current).items():
        click.echo(f"{retired}\t{heir}")


if __name__ == "__main__":
    main()
