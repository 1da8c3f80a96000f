"""Locks: one run at a time changes a folder, and none changes a corpus while it is exported."""

import errno
import fcntl
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from chempipe.errors import ChempipeError

LOCK = ".chempipe-lock"
_STAGING = ".chempipe-staging-"


@contextmanager
def owning(folder: Path) -> Iterator[Path]:
    """Lock a folder, and yield a staging folder in it. The lock ends when its process does."""
    absent = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        check_idle(folder)  # which says more, if it can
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
        except OSError as error:
            if error.errno == errno.ENOSYS:  # so filelock goes by the file's presence alone
                raise ChempipeError(
                    f"{folder}: in use by another chempipe, or left by one that was killed. This "
                    "file system has no locks that could tell which. If none is running on any "
                    f"machine, delete {folder / LOCK}."
                ) from None


def is_idle(folder: Path) -> bool:
    try:
        check_idle(folder)
    except ChempipeError:
        return False
    return True


@contextmanager
def sharing(ledger: Path) -> Iterator[None]:
    """Keep runs out of the corpus that has this ledger. Other readers may come in.

    The lock is on the ledger itself, so that a corpus on read-only storage can be locked too.
    """
    while True:
        with ledger.open("rb") as file:
            _try_lock(file, fcntl.LOCK_SH, ledger.parent)
            check_idle(ledger.parent)
            if os.path.samestat(os.fstat(file.fileno()), ledger.stat()):  # or a run replaced it
                yield
                return


def check_unshared(ledger: Path) -> None:
    """Refuse a corpus that a reader has locked. Call this once the folder is owned."""
    with suppress(OSError), ledger.open("r+b") as file:
        _try_lock(file, fcntl.LOCK_EX, ledger.parent)


def _try_lock(file: BinaryIO, kind: int, folder: Path) -> None:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        raise _in_use(folder) from None
    except OSError:  # the file system has no locks
        pass


def _in_use(folder: Path) -> ChempipeError:
    return ChempipeError(
        f"{folder}: in use by another chempipe that is running. Wait for it to end."
    )
