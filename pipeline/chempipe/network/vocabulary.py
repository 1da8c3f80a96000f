"""The words that a model has vectors for."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from chempipe.buffers import Array

# Pretrained vectors are kept as int8 multiples of this many standard deviations. That is far
# finer than dropout's noise, and packs into half a byte a number.
VECTOR_STEP = 0.25
_ZEROS = str.maketrans("123456789", "0" * 9)


class Vocabulary:
    """Words, commonest first, each with a row of `vectors` and perhaps of a learned table.

    Row 0 of both tables stands for unknown words, so word i has row i + 1 of `vectors`.
    """

    def __init__(self, words: list[str], vectors: Array, learned: Array, file: bytes = b"") -> None:
        """`file` is what it was loaded from, if anything. It is saved as that again."""
        self._file = file
        self.words = words
        self.vectors = vectors  # int8 [len(words) + 1, size]
        self.learned = learned  # int32 [len(words) + 1]: the learned table's row
        self._rows = dict(zip(words, range(1, len(words) + 1), strict=True))

    def rows(self, words: list[str]) -> Array:
        """Find each word as it is, else in lower case, else with its digits as 0."""
        row = self._rows.get
        found = [row(w) or row(w.lower()) or row(w.lower().translate(_ZEROS), 0) for w in words]
        return np.array(found, np.int32)

    def save(self, path: Path) -> None:
        if self._file:
            path.write_bytes(self._file)
            return
        count, size = self.vectors.shape
        borders = np.arange(count + 1, dtype=np.int32) * size
        buffers = [None, pa.py_buffer(borders), pa.py_buffer(self.vectors.tobytes())]
        columns = {
            "word": pa.array(["", *self.words]),
            "vector": pa.Array.from_buffers(pa.binary(), count, buffers),
            "learned": self.learned,
        }
        pq.write_table(
            pa.table(columns), path, compression="zstd", compression_level=3, use_dictionary=False
        )

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        file = path.read_bytes()
        table = pq.ParquetFile(pa.BufferReader(file)).read(use_threads=False)
        vectors = np.frombuffer(bytearray().join(table["vector"].to_pylist()), np.int8)
        learned = np.array(table["learned"].to_pylist(), np.int32)
        return cls(table["word"].to_pylist()[1:], vectors.reshape(len(table), -1), learned, file)
