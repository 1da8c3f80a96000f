"""A user's own table of name, id and type, as a script or a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from chempipe.dictionary.names import TYPES
from chempipe.dictionary.sources.record import Record, prefixed
from chempipe.entities import BY_NAME, OUR_NAMES
from chempipe.formats.read import open_text
from chempipe.formats.read.records import FormatError

_HEADER_LINES = 20  # a sheet may have a caption above its header
_COLUMNS = {
    **dict.fromkeys(["name", "term"], "name"),
    **dict.fromkeys(["id", "identifier", "mesh", "meshid", "concept", "conceptid"], "id"),
    **dict.fromkeys(["type", "entitytype"], "type"),
}
_TYPES = {
    **{name.lower().removesuffix("s"): name for name in (*BY_NAME, "Protein")},
    **{other.lower(): name for other, name in OUR_NAMES.items()},
    **dict.fromkeys(["compound", "drug"], "Chemical"),
}
_NO_ID = ("", "-", "-1", "na", "n/a", "#n/a", "nan", "none", "null")
_DAMAGED_ID = re.compile(
    r"[\s\x00-\x1f]|^\d+[.,]\d+(E\+\d+)?$|^#|^(?i:mesh:)(?![CD]\d{6}(\d{3})?$)"
)


@dataclass(frozen=True, kw_only=True)
class Layout:
    lines_before: int
    delimiter: str
    columns: list[str]  # name, id, type, or empty for any other


def find_layout(head: str) -> Layout | None:
    """Look for a header with a name and an id or a type, or else a first row of all three."""
    for number, line in enumerate(head.split("\n")[:_HEADER_LINES]):
        for delimiter in "\t,;|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            columns = _columns(cells)
            if "name" in columns and {"id", "type"} & set(columns):
                return Layout(lines_before=number + 1, delimiter=delimiter, columns=columns)
            if len(cells) == 3 and _type(cells[2]) is not None:
                leading = re.match(r"(\s*(#.*)?\n)*", head)
                before = leading[0].count("\n") if leading else 0
                return Layout(
                    lines_before=before, delimiter=delimiter, columns=["name", "id", "type"]
                )
    return None


def records(path: Path, layout: Layout, default_type: str | None) -> Iterator[Record]:
    for column in ("name", "id", "type"):
        if layout.columns.count(column) > 1:
            raise FormatError(f"line {layout.lines_before}: two {column} columns. Rename one.")
    seen: dict[tuple[str, str], tuple[int, list[str]]] = {}
    for line, row in _rows(path, layout):
        record = _record(row, layout.columns, default_type, f"line {line}")
        earlier, ids = seen.setdefault((record.names[0], record.own_type), (line, record.ids))
        if ids != record.ids:
            raise FormatError(
                f"line {line}: {record.names[0]!r} has another id on line {earlier}. Keep one."
            )
        yield record


def _rows(path: Path, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    with open_text(path) as file:
        lines = islice(file, layout.lines_before, None)
        rows = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
        line = layout.lines_before + 1
        try:
            for row in rows:
                cells = [" ".join(cell.replace("\ufeff", "").split()) for cell in row]
                comment = "".join(cells[:1]).startswith("#")
                if any(cells) and not comment and _columns(cells) != layout.columns:
                    yield line, cells
                line = layout.lines_before + rows.line_num + 1
        except csv.Error as error:
            raise FormatError(
                f"line {line}: a quoted cell is malformed ({error}). Close or double its quotes."
            ) from None


def _record(row: list[str], columns: list[str], default_type: str | None, place: str) -> Record:
    if any(row[len(columns) :]):
        raise FormatError(
            f"{place}: {len(row)} cells for {len(columns)} columns. "
            "Put a name that holds the delimiter in double quotes."
        )
    cells = dict(zip(columns, row, strict=False))
    name, id_, type_name = (cells.get(column, "") for column in ("name", "id", "type"))
    if not any(map(str.isalpha, name)):
        raise FormatError(f"{place}: the name {name!r} has no letters. Correct or delete the row.")
    if prefixed(name).startswith("MESH:") and not prefixed(id_).startswith("MESH:"):
        raise FormatError(f"{place}: the name {name!r} is an id. Head the columns name, id, type.")
    type_name = type_name or default_type or ""
    type_ = _type(type_name) or type_name
    if not re.fullmatch(r"[^\W\d][\w-]*", type_):
        problem = f"the type {type_name!r}" if type_name else "no type"
        raise FormatError(
            f"{place}: {name!r} has {problem}. Write one word, such as Chemical, in a type column, "
            "or leave it empty and give --type."
        )
    parts = [] if id_.lower() in _NO_ID else [part.strip() for part in id_.split("|")]
    # Whether a bare id is MeSH's depends on whether MeSH has it, which is not known here.
    ids = [prefixed(part) if part.upper().startswith(("MESH", "MSH")) else part for part in parts]
    if any(not part or _DAMAGED_ID.search(part) for part in ids):
        raise FormatError(
            f"{place}: {id_!r} is not an id, or a spreadsheet has changed it. "
            "Write one such as D000082 or ACME:17, in a column formatted as text."
        )
    return Record(
        names=[name], ids=ids, type=TYPES.index(type_) if type_ in TYPES else None, own_type=type_
    )


def _plain(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower()).removesuffix("s")


def _columns(cells: list[str]) -> list[str]:
    return [_COLUMNS.get(_plain(cell), "") for cell in cells]


def _type(cell: str) -> str | None:
    return _TYPES.get(_plain(cell))
