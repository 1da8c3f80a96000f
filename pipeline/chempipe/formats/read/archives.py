"""The files in a tar or zip archive, one after another, in one pass."""

import io
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, BinaryIO, NamedTuple

from chempipe.errors import InputError
from chempipe.formats.read.streams import bomb_error, expanding, is_bomb

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar(\.(gz|bz2|xz|zst))?|tgz|tbz2?|txz|tzst)$", re.IGNORECASE)

_CHUNK = 1 << 20


class DamagedMemberError(Exception):
    """One file of an archive cannot be read, though the others can. The message is the reason."""


class Archived(NamedTuple):
    name: str  # as the archive spells it: never use it as a path
    size: int
    chunks: Callable[[], Iterator[bytes]] | None  # until the next is asked for; None for a link


def archived_files(name: str, file: BinaryIO, size: int) -> Iterator[Archived]:
    """Yield each file of the archive that has this name and size (or -1).

    `file` is buffered. Damage raises an InputError.
    """
    zipped = file.peek(4)[:4] in (b"PK\x03\x04", b"PK\x05\x06")  # type: ignore[attr-defined]
    try:
        yield from _zipped(name, file) if zipped else _tarred(name, file, size)
    except (tarfile.TarError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> InputError:
    return InputError(
        f"{name}: a truncated or damaged archive ({error}). Download or copy it again."
    )


def _zipped(name: str, file: BinaryIO) -> Iterator[Archived]:
    def chunks(entry: zipfile.ZipInfo) -> Iterator[bytes]:
        try:
            with archive.open(entry) as stream:
                yield from _chunks(stream)
        except MemoryError:
            raise
        except Exception as error:  # each codec has its own exception, with no common base
            if isinstance(error, InputError) or getattr(error, "errno", None):
                raise  # the archive itself could not be read
            reason = "it is encrypted" if entry.flag_bits & 1 else f"it is damaged ({error})"
            raise DamagedMemberError(reason) from None

    with zipfile.ZipFile(file) as archive:
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        if is_bomb(sum(entry.file_size for entry in entries), file.seek(0, io.SEEK_END)):
            raise bomb_error(name)
        for entry in entries:
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            path = entry.filename.replace("\\", "/")
            yield Archived(path, entry.file_size, None if is_link else partial(chunks, entry))


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the archive's end, and says nothing."""

    @classmethod
    def fromtarfile(cls, archive: Any) -> Any:
        ended, archive.ended = getattr(archive, "ended", False), False
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            archive.ended = isinstance(error, tarfile.EOFHeaderError)  # type: ignore[attr-defined]
            if archive.ended or (ended and isinstance(error, tarfile.EmptyHeaderError)):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(str(error)) from None


def _tarred(name: str, file: BinaryIO, size: int) -> Iterator[Archived]:
    def chunks(entry: tarfile.TarInfo) -> Iterator[bytes]:
        try:
            if stream := archive.extractfile(entry):
                yield from _chunks(stream)
        except tarfile.TarError as error:
            raise _damaged(name, error) from None

    total = 0
    with (
        expanding(name, file) as stream,
        # Reading past the blocks of zeros finds joined archives, and checks the compression's end.
        tarfile.open(
            fileobj=stream, mode="r|", tarinfo=_StrictHeader, ignore_zeros=True
        ) as archive,
    ):
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            total += entry.size
            if is_bomb(total, max(size, file.tell())):
                raise bomb_error(name)
            if not entry.isdir():
                content = partial(chunks, entry) if entry.isreg() else None
                yield Archived(entry.name, entry.size, content)


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, _CHUNK), b"")
