"""Cell lines, linked to Cellosaurus."""

from functools import partial

from chempipe.entities.description import EntityType, IdSpace
from chempipe.features.dictionary import graded_by_citations
from chempipe.linking.by_name import NameLinker

TABLE = "cell-lines"

CELL_LINE = EntityType(
    name="CellLine",
    biorex="CellLine",
    ids=IdSpace(
        prefix="CVCL:",
        accession="[0-9A-Z]{4}",
        pubtator3="CVCL:",
        bare="CVCL_",
        url="https://www.cellosaurus.org/CVCL_{}",
    ),
    table=TABLE,
    linker=partial(NameLinker, TABLE),
    graded_names=partial(graded_by_citations, table=TABLE, known=2, famous=8),
)
