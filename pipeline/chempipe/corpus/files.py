"""Files that are never seen half written.

Workers write only into a run's staging folder. The process that holds the lock moves their files
into place, so a worker that outlives its run can change nothing that counts.
"""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Staged:
    path: Path
    size: int
    sha256: str


def real_path(path: Path) -> Path:
    """`Path.resolve`, which before Python 3.13 raises a RuntimeError on links that loop."""
    return Path(os.path.realpath(path))


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """The system's errors in reading and writing do not say which file they are about."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


def stage(staging: Path, content: bytes | memoryview) -> Staged:
    path = staging / uuid.uuid4().hex
    with naming(staging.parent), path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return Staged(path=path, size=len(content), sha256=hashlib.sha256(content).hexdigest())


def sync_folder(folder: Path) -> None:
    """Make the renames in a folder survive a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_file(staging: Path, path: Path, content: bytes | memoryview) -> None:
    stage(staging, content).path.replace(path)
    sync_folder(path.parent)


def checksum(path: Path, algorithm: str = "sha256") -> str:
    with naming(path), path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return digest.hexdigest()


def digest_of(*values: object) -> str:
    """A short fingerprint of values that have a stable `repr`."""
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]
