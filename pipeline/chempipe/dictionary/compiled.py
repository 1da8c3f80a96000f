"""A cache on disk for the indexes that are built from a dictionary's tables.

An index is built once on a machine. Its arrays are then mapped into memory, so that a worker
starts at once and all workers share one copy.
"""

import hashlib
import mmap
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from filelock import FileLock

from chempipe.atomic import replacing
from chempipe.cache import cache_folder

_KEPT = 4  # indexes of one kind: those used last
_ALIGNMENT = 64
_CODE = ("dictionary", "entities", "features", "linking", "text")  # what indexes are built by
_Index = TypeVar("_Index")


def cached(label: str, content: bytes, build: Callable[[], _Index]) -> _Index:
    """Return `build()`, or its stored result for this kind of index, content and code."""
    if not (root := cache_folder()):
        return build()
    key = hashlib.sha256(content + _code_checksum()).hexdigest()[:24]
    path = root / "indexes" / f"{label}.{key}"
    index: _Index | None = _load(path)
    if index is None:
        with suppress(OSError):  # a full disk only costs the next run some time
            path.parent.mkdir(exist_ok=True)
            with FileLock(path.with_name(f".{label}.lock")):  # the other workers wait for this one
                if _load(path) is None:
                    _save(index := build(), path)
        index = _load(path) or index or build()
    return index


@cache
def _code_checksum() -> bytes:
    package = Path(__file__).parent.parent
    checksum = hashlib.sha256(f"{sys.version} {np.__version__} {pa.__version__}".encode())
    for file in sorted(file for room in _CODE for file in (package / room).rglob("*.py")):
        checksum.update(file.read_bytes())
    return checksum.digest()


def _save(index: object, path: Path) -> None:
    """Write the arrays' sizes, then the arrays, then the rest. Delete the oldest of its kind."""
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(index, protocol=5, buffer_callback=buffers.append)
    parts = [*(buffer.raw() for buffer in buffers), memoryview(rest)]
    with replacing(path) as partial, partial.open("wb") as file:
        pickle.dump([len(part) for part in parts], file)
        for part in parts:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            file.write(part)
    kind = sorted(path.parent.glob(f"{path.stem}.*"), key=lambda other: other.stat().st_mtime)
    for old in kind[:-_KEPT]:
        old.unlink()


def _load(path: Path) -> Any:
    """Return the stored index, or None if it is missing or cut short."""
    with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError), path.open("rb") as file:
        sizes, end, parts = pickle.load(file), file.tell(), []
        mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        for size in sizes:
            start = end + -end % _ALIGNMENT
            parts.append(mapped[start : (end := start + size)])
        if end == len(mapped):
            path.touch()
            return pickle.loads(parts[-1], buffers=parts[:-1])
    return None
