"""Streams the large tab-separated files of NCBI."""

from collections.abc import Iterator
from pathlib import Path

from chempipe.formats.read import open_text
from chempipe.formats.read.records import FormatError


def lines(path: Path, separator: str, least: int) -> Iterator[list[str]]:
    """Yield the cells of each line that is not empty. Each must have at least `least`."""
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            cells = line.rstrip("\r\n").split(separator)
            if len(cells) >= least:
                yield cells
            elif line.strip():
                raise FormatError(f"line {number} is cut short. Download the file again.")
