"""Finding the input that a file repeats: byte for byte, or record for record."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from chempipe.corpus.files import checksum
from chempipe.corpus.ledger import Run
from chempipe.corpus.parquet import DamageError, read_table, staged_path
from chempipe.corpus.records import Input, Source

_Shape = tuple[str, int, int, int, int]
_COLUMNS = ["key", "record_hash"]


class Copies:
    """An index of a corpus's live inputs by content. It reads only what could be a match."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._sizes: set[int] = set()
        # The values are `Source.key`s.
        self._by_checksum: dict[str, list[str]] = defaultdict(list)
        self._by_records: dict[tuple[_Shape, bytes], list[str]] = defaultdict(list)
        self._not_hashed: dict[_Shape, list[str]] = {}
        for input_ in run.inputs():
            self.add(input_)

    def add(self, input_: Input) -> None:
        """Index an input that the ledger has recorded."""
        self._sizes.add(input_.source.size)
        self._by_checksum[input_.sha256].append(input_.source.key)
        self._not_hashed.setdefault(_shape(input_), []).append(input_.source.key)

    def with_bytes_of(self, source: Source) -> list[Input]:
        """The inputs that were read from a file with the same bytes."""
        if source.size not in self._sizes:
            return []
        sha256 = checksum(Path(source.path))
        return [i for i in self._live(self._by_checksum.get(sha256, [])) if i.sha256 == sha256]

    def with_records_of(self, staged: Input) -> list[Input]:
        """The inputs that have the same records as one just read, however it was compressed."""
        shape = _shape(staged)
        if shape not in self._not_hashed:
            return []
        for input_ in self._live(self._not_hashed[shape]):
            with suppress(DamageError):
                digest = _digest(read_table(self._run.root, input_.keys, _COLUMNS))
                self._by_records[shape, digest].append(input_.source.key)
        self._not_hashed[shape] = []
        with staged_path(self._run.staging, staged.keys).open("rb") as file:
            digest = _digest(pq.ParquetFile(file).read(_COLUMNS, use_threads=False))
        return list(self._live(self._by_records.get((shape, digest), [])))

    def _live(self, keys: list[str]) -> Iterator[Input]:
        return (input_ for key in keys if not (input_ := self._run.contents.inputs[key]).retired)


def is_in_place(input_: Input) -> bool:
    """Whether the file that an input was read from is still there, with the same bytes."""
    source, path = input_.source, Path(input_.source.path)
    try:
        status = path.stat()
        untouched = (status.st_mtime_ns, status.st_ctime_ns) == source.times
        return status.st_size == source.size and (untouched or checksum(path) == input_.sha256)
    except OSError:
        return False


def _shape(input_: Input) -> _Shape:
    text_bytes = sum(shard.text_bytes for shard in input_.shards)
    return input_.format, input_.rows, input_.deletions, input_.rejected, text_bytes


def _digest(keys: pa.Table) -> bytes:
    return hashlib.sha256(b"".join(c.fill_null(0).to_numpy().tobytes() for c in keys)).digest()
