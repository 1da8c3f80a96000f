"""Reading dictionaries of format version 1: one Parquet table of names."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def read(path: Path) -> tuple[str, bool, dict[str, pa.Table]]:
    """Return the dictionary's name, whether it was built `--alone`, and its tables by name.

    A file that is no such dictionary raises KeyError or one of Arrow's errors.
    """
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        metadata = file.schema_arrow.metadata or {}
        if metadata[b"chempipe.dictionary"] != b"1":
            raise KeyError(path)
        name = metadata[b"name"].decode()
        table = file.read(use_threads=False)
    return name, name.partition(" + ")[0] != "MeSH 2024", {"mesh-names": table}
