"""Files that are never seen half written.

Workers write only into a run's staging folder. The process that holds the lock moves their files
into place, so a worker that outlives its run can change nothing that counts.
"""

import fcntl
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from chempipe.errors import ChempipeError

LOCK = ".chempipe-lock"
_STAGING = ".chempipe-staging-"


@dataclass(frozen=True, kw_only=True)
class Staged:
    path: Path
    size: int
    sha256: str


@contextmanager
def owning(folder: Path) -> Iterator[Path]:
    """Lock a folder, and yield a staging folder in it. The lock ends when its process does."""
    absent = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise _in_use(folder) from None
    except OSError as error:
        error.filename = str(folder)  # the lock is no file of the user's
        raise
    staging = folder / f"{_STAGING}{uuid.uuid4().hex}"
    try:
        for abandoned in folder.glob(f"{_STAGING}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        staging.mkdir()
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        (folder / LOCK).unlink(missing_ok=True)
        lock.release()
        if absent:
            with suppress(OSError):  # unless something was put there
                folder.rmdir()


def check_idle(folder: Path) -> None:
    """Refuse a folder that a run owns. This needs no right to write there."""
    with suppress(OSError), (folder / LOCK).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _in_use(folder) from None


def _in_use(folder: Path) -> ChempipeError:
    return ChempipeError(
        f"{folder}: in use by another chempipe that is running. Wait for it to end."
    )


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
