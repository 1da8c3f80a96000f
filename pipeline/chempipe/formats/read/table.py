"""CSV and TSV with id, title and abstract columns, as programs and spreadsheets save them."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee

from chempipe.formats.read import fields
from chempipe.formats.read.records import FormatError, Record, Rejection, attempt
from chempipe.formats.read.streams import Member, open_text

_DELIMITERS = "\t,;|"
_HEADER_LINES = 20  # a sheet may have a caption above its header


@dataclass(frozen=True, kw_only=True)
class Layout:
    header_line: int  # from 1
    delimiter: str
    header: list[str]  # the columns' names as they are spelled
    names: list[str]  # canonical


def find_layout(head: str, text_fields: Sequence[str]) -> Layout | None:
    """Look for a header that names an id and some text, or else a first line that names an id."""
    with_id = []
    for number, line in enumerate(head.split("\n", _HEADER_LINES)[:_HEADER_LINES], 1):
        for delimiter in _DELIMITERS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []
            )
            header = [cell.strip() for cell in cells]
            names = [fields.canonical(cell) for cell in cells]
            spaced = f"{delimiter} " in line
            prose = spaced and any(len(cell.split()) > 3 for cell in cells)
            if set(names) & set(fields.IDS) and not prose:
                layout = Layout(header_line=number, delimiter=delimiter, header=header, names=names)
                if set(names) & {*fields.TEXTS, *text_fields}:
                    return layout
                if number == 1 and len(cells) > 1 and not spaced:
                    with_id.append(layout)
    return with_id[0] if with_id else None


def _quotes_are_syntax(member: Member, layout: Layout) -> bool:
    """Spreadsheets quote TSV cells and scripts do not. There, any title may start with a quote."""
    with open_text(member) as file:
        parsed, raw = tee(islice(file, layout.header_line, None))
        rows = csv.reader(parsed, delimiter="\t", skipinitialspace=True, strict=True)
        done, columns = 0, len(layout.names)
        try:
            for row in rows:
                lines, done = list(islice(raw, rows.line_num - done)), rows.line_num
                joined = len(lines) > 1 or len(row) < columns
                if joined and _are_rows(lines, columns):
                    return False
        except csv.Error as error:
            lines = list(islice(raw, rows.line_num - done))
            # A file that is cut short inside a quoted cell must be refused.
            return "end of data" in str(error) and not (lines[1:] and _are_rows(lines, columns))
    return True


def _are_rows(lines: list[str], columns: int) -> bool:
    """Whether lines that quotes would join are each a row, as lines of a real cell are not."""
    tabs = [line.count("\t") for line in lines if line.strip()]
    return all(tabs) and tabs.count(columns - 1) >= min(len(lines), 2)


def records(member: Member, layout: Layout, reader: fields.FieldReader) -> Iterator[Record]:
    for name in (*fields.IDS, *fields.TEXTS, *reader.chosen):
        if layout.names.count(name) > 1:
            raise FormatError(f'line {layout.header_line}: two "{name}" columns. Rename one.')
    csv.field_size_limit(2**31 - 1)  # a document's size is checked later, and alone
    quoted = layout.delimiter != "\t" or _quotes_are_syntax(member, layout)
    with open_text(member) as file:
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
                    yield _record(row, layout.header, reader, f"line {line}")
                line = layout.header_line + rows.line_num + 1
        except csv.Error as error:
            raise FormatError(
                f"line {line}: a quoted cell is malformed or cut short ({error}). "
                "Put such a cell in double quotes, and double the quotes inside it."
            ) from None
    reader.finish()


def _is_header(row: list[str], layout: Layout) -> bool:
    """Joined files repeat it."""
    return all(
        len(cell) < 100 and fields.canonical(cell) == name
        for cell, name in zip(row, layout.names, strict=False)
    )


def _record(row: list[str], names: list[str], reader: fields.FieldReader, place: str) -> Record:
    if any(map(str.strip, row[len(names) :])):
        reason = f"it has {len(row)} cells for {len(names)} columns, so a delimiter needs quoting"
        return Rejection(place, reason)
    if len(row) == 1:
        return Rejection(place, f"it has one cell, {row[0][:40]!r}, for {len(names)} columns")
    cells = dict(zip(names, map(str.strip, row), strict=False))
    return attempt(reader.document, cells, place)
