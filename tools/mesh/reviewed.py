"""The tables of names that a language model has labelled, which lie beside this file."""

import csv
from collections.abc import Iterator
from pathlib import Path

from chempipe.dictionary.entries import Entry
from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN, Rank
from tools.mesh.records import MeshRecord

TABLES = {
    "drugs": (CHEMICAL, Rank.DRUG_NAME),
    "drug-classes": (PROTEIN, Rank.DRUG_NAME),  # as MeSH's own classes of drugs tag
    "chemicals": (CHEMICAL, Rank.REVIEWED),
    "diseases": (DISEASE, Rank.REVIEWED),
    "corrected-chemicals": (CHEMICAL, Rank.CORRECTED),
    "corrected-diseases": (DISEASE, Rank.CORRECTED),
}


def reviewed_entries(table: str, records: dict[str, MeshRecord]) -> Iterator[Entry]:
    """A row has an id (several joined by `|`, or none), its heading, and names joined by `|`."""
    path = Path(__file__).with_name("model-labelled") / f"{table}.tsv"
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            ids = [f"MESH:{id_}" for id_ in row["id"].split("|") if id_]
            headings = "|".join(records[id_].names[0] for id_ in ids)
            if headings != row["heading"]:
                raise ValueError(f"{path}: {row['id']} is {headings}, not {row['heading']}")
            for name in row["names"].split("|"):
                yield Entry(name, "|".join(ids), *TABLES[table])
