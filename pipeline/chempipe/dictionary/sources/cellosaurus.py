"""Cellosaurus's `cellosaurus.txt`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from chempipe.entities.cell_line import CELL_LINE
from chempipe.entities.species import SPECIES
from chempipe.formats.read import open_text
from chempipe.formats.read.records import FormatError

SIGN = re.compile(r"^AC   CVCL_|Cellosaurus: a knowledge|Cellosaurus: a controlled", re.MULTILINE)
TABLE = CELL_LINE.table


def concepts(path: Path) -> Iterator[dict[str, object]]:
    """Yield a row of `concepts.SCHEMA` for each line. Its citations are its references."""
    fields: dict[str, list[str]] = defaultdict(list)
    with open_text(path) as file:
        for line in file:
            if line.startswith("ID   "):  # this also ends the file's preamble
                fields.clear()
            if not line.startswith("//"):
                fields[line[:5].rstrip()].append(line[5:].strip())
            elif fields["ID"] and fields["AC"]:
                taxa = re.findall(r"NCBI_TaxID=(\d+)", " ".join(fields["OX"]))
                yield {
                    "id": CELL_LINE.ids.prefixed(fields["AC"][0]),
                    "name": fields["ID"][0],
                    "synonyms": [name for names in fields["SY"] for name in names.split("; ")],
                    "parents": [SPECIES.ids.prefix + taxon for taxon in taxa],
                    "citations": len(fields["RX"]),
                }
                fields.clear()
    if fields["ID"]:
        raise FormatError(f"it ends inside {fields['ID'][0]}. Download the file again.")
