"""Cellosaurus's cell lines."""

import re
from collections import Counter
from pathlib import Path

import pyarrow as pa

from chempipe.dictionary.concepts import concept_table
from chempipe.entities.cell_line import CELL_LINE
from chempipe.entities.species import SPECIES
from tools.names.data import annotated, learned_names, listed, rows

_GOLD = ["gold/biored/train.pubtator*", "gold/bioid/train.pubtator*"]
# Strains of mice and kinds of cell, which some lines have among their names.
_NO_LINE = re.compile(r"(?i)C57.?BL.?6.?[JN]?|BALB.?c|MEFs?|KO|WT|.*(fibro|myo)blasts?|.* cells?")


def cell_lines(data: Path) -> pa.Table:
    """A line's citations are Cellosaurus's references, and the annotated articles that use it."""
    mentions = list(annotated(data, _GOLD, CELL_LINE))
    uses = Counter(id_ for _, ids in mentions for id_ in ids)
    learned = learned_names(iter(mentions), lambda id_: id_)
    taxa = {
        name: [SPECIES.ids.prefix + row["taxon"]]
        for row in rows(Path(__file__).with_suffix(".tsv"))
        for name in listed(row["names"])
    }
    return concept_table(
        {
            "id": (id_ := CELL_LINE.ids.prefixed(row["accession"])),
            "name": row["name"],
            "synonyms": (synonyms := _specific(listed(row["synonyms"]))),
            "learned": [
                n for n in _specific(learned.get(id_, [])) if n not in (row["name"], *synonyms)
            ],
            "parents": taxa.get(row["name"], []),
            "citations": int(row["pubmed_count"] or 0) + uses[id_],
        }
        for row in rows(data / "names/cell-lines.tsv.gz")
    )


def _specific(names: list[str]) -> list[str]:
    return [name for name in names if not _NO_LINE.fullmatch(name)]
