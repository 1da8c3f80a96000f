"""Streams the large tab-separated files of NCBI."""

import re
from collections.abc import Iterator
from pathlib import Path

from chempipe.formats.read import open_text
from chempipe.formats.read.records import FormatError


def lines(path: Path, separator: str, least: int) -> Iterator[list[str]]:
    """Yield the cells of each line that is not empty. Each must have at least `least`."""
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            cells = line.rstrip("\r\n").split(separator)
            if '"' in line:  # a spreadsheet quotes whole cells, and NCBI only parts of names
                cells = [_unquoted(cell) for cell in cells]
            if len(cells) >= least:
                yield cells
            elif line.strip():
                raise FormatError(f"line {number} is cut short. Download the file again.")


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell
