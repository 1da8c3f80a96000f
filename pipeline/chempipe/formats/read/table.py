"""CSV and TSV with id, title and abstract columns, as programs and spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from chempipe.formats.read import fields
from chempipe.formats.read.records import FormatError, Record, Rejection, attempt
from chempipe.formats.read.streams import open_text

_DELIMITERS = "\t,;|"
_HEADER_LINES = 20  # a sheet may have a caption above its header
_NUMBER_MANGLED = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+")


@dataclass(frozen=True, kw_only=True)
class Layout:
    header_line: int  # from 1
    delimiter: str
    names: list[str]  # canonical


def find_layout(head: str) -> Layout | None:
    """Look for a header that names an id and some text."""
    for number, line in enumerate(head.split("\n", _HEADER_LINES)[:_HEADER_LINES], 1):
        for delimiter in _DELIMITERS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []
            )
            names = [fields.canonical(cell) for cell in cells]
            prose = f"{delimiter} " in line and any(len(cell.split()) > 3 for cell in cells)
            if set(names) & set(fields.IDS) and set(names) & set(fields.TEXTS) and not prose:
                return Layout(header_line=number, delimiter=delimiter, names=names)
    return None


def _quotes_are_syntax(path: Path, layout: Layout) -> bool:
    """Spreadsheets quote TSV cells and scripts do not. There, any title may start with a quote."""
    with open_text(path) as file:
        lines = islice(file, layout.header_line, None)
        try:
            deque(csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True), 0)
        except csv.Error as error:
            return "end of data" in str(error)  # a file cut short, which must be refused
    return True


def records(path: Path, layout: Layout) -> Iterator[Record]:
    for name in (*fields.IDS, *fields.TEXTS):
        if layout.names.count(name) > 1:
            raise FormatError(f'line {layout.header_line}: two "{name}" columns. Rename one.')
    csv.field_size_limit(2**31 - 1)  # a document's size is checked later, and alone
    quoted = layout.delimiter != "\t" or _quotes_are_syntax(path, layout)
    with open_text(path) as file:
        rows = csv.reader(
            islice(file, layout.header_line, None),
            delimiter=layout.delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        line = layout.header_line + 1
        try:
            for row in rows:
                if any(map(str.strip, row)) and not _is_header(row, layout):
                    yield _record(row, layout.names, f"line {line}")
                line = layout.header_line + rows.line_num + 1
        except csv.Error as error:
            raise FormatError(
                f"line {line}: a quoted cell is malformed or cut short ({error}). "
                "Put such a cell in double quotes, and double the quotes inside it."
            ) from None


def _is_header(row: list[str], layout: Layout) -> bool:
    """Joined files repeat it."""
    return all(
        len(cell) < 100 and fields.canonical(cell) == name
        for cell, name in zip(row, layout.names, strict=False)
    )


def _record(row: list[str], names: list[str], place: str) -> Record:
    if any(map(str.strip, row[len(names) :])):
        reason = f"it has {len(row)} cells for {len(names)} columns, so a delimiter needs quoting"
        return Rejection(place, reason)
    if len(row) == 1:
        return Rejection(place, f"it has one cell, {row[0][:40]!r}, for {len(names)} columns")
    cells = dict(zip(names, map(str.strip, row), strict=False))
    for name in fields.IDS:
        if _NUMBER_MANGLED.fullmatch(cells.get(name, "")):
            return Rejection(place, f"a spreadsheet has rounded its {name} to {cells[name]}")
    return attempt(fields.document, cells, place)
