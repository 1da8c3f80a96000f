"""CTD's chemical and disease vocabularies, as CSV or TSV. Columns are found by name."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from chempipe.dictionary.mesh import tree_type
from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN
from chempipe.dictionary.sources.record import Record, prefixed
from chempipe.formats.read import open_text
from chempipe.formats.read.records import FormatError

SIGN = re.compile(r'^"?(?:# *)?(Chemical|Disease)Name"?([,;\t])"?\1ID\b.*', re.MULTILINE)


def records(path: Path) -> Iterator[Record]:
    with open_text(path) as file:
        skipped, header = next((n, m) for n, line in enumerate(file, 1) if (m := SIGN.match(line)))
        kind, delimiter = header[1], header[2]
        columns = [column.strip('"# ') for column in header[0].split(delimiter)]
        synonyms = [column for column in columns if column.endswith("Synonyms")]
        if not synonyms:
            raise FormatError(
                "a CTD file with no synonyms, so not a vocabulary. "
                "Give CTD_chemicals or CTD_diseases."
            )
        quoted = delimiter != "\t" or '"' in header[0]
        rows = csv.reader(file, delimiter=delimiter, quotechar='"' if quoted else None, strict=True)
        for row in rows:
            cells = dict(zip(columns, map(str.strip, row), strict=False))
            if not any(cells.values()) or row[0].lstrip("\ufeff").startswith("#"):
                continue
            name, id_ = cells[f"{kind}Name"], cells.get(f"{kind}ID")
            if not name or not id_:
                raise FormatError(
                    f"line {skipped + rows.line_num}: no name or no id. Download the file again."
                )
            if id_ in ("MESH:C", "MESH:D"):  # the roots of CTD's trees
                continue
            trees = [number for number in cells.get("TreeNumbers", "").split("|") if number]
            protein = tree_type(trees) == PROTEIN
            names = [n for column in synonyms for n in cells.get(column, "").split("|") if n]
            yield Record(
                names=[name, *names],
                ids=[prefixed(id_)],
                type=DISEASE if kind == "Disease" else PROTEIN if protein else CHEMICAL,
                parents=[number.replace("/", ".") for number in trees],
            )
