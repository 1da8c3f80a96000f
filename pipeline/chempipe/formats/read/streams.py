"""Opening a file that may be compressed, with every failure turned into an InputError."""

import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from xopen import xopen

from chempipe.errors import InputError

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")

# NLM's files expand 6 to 16 times. Small files may do as they like.
_SUSPECT_EXPANSION = 40
_MAX_EXPANSION = 200
_FREE_BYTES = 128 << 20
_BUFFER = 1 << 16


class _Expanded(io.RawIOBase):
    """The decompressed content of a file, which is refused if it is damaged or a bomb."""

    def __init__(self, path: Path, file: BinaryIO, content: BinaryIO, look_ahead: bool) -> None:
        self._path, self._file, self._content = path, file, content
        self._size = 0
        self._look_ahead = look_ahead

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._content.readinto(buffer)  # type: ignore[attr-defined]
        except MemoryError:
            raise
        except Exception as error:  # each codec has its own exception, with no common base
            raise InputError(
                f"{self._path}: truncated or damaged after {self._size:,} bytes of content "
                f"({error}). Download or copy it again."
            ) from error
        self._size += size
        if self._size > _SUSPECT_EXPANSION * self._file.tell():
            self._refuse_bomb()
        return size

    def _refuse_bomb(self) -> None:
        if self._size > max(_FREE_BYTES, _MAX_EXPANSION * self._file.tell()):
            raise InputError(
                f"{self._path}: expands to over {_MAX_EXPANSION} times its size, as a "
                "compression bomb does. If you trust it, decompress it first."
            )
        if self._look_ahead:  # to the limit: decompressing is far quicker than parsing
            self._look_ahead = False
            with _open(self._path, look_ahead=False) as stream:
                while stream.read(_BUFFER):
                    pass


def uncompressed_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() in COMPRESSED else path.name)


def file_id(path: Path) -> str:
    """The id of a document that has only its file's name, which need not be valid Unicode."""
    return uncompressed_name(path).stem.encode(errors="replace").decode()


def open_bytes(path: Path) -> AbstractContextManager[BinaryIO]:
    """Read a plain, gzip, bzip2, xz or Zstandard file, whatever its name."""
    return _open(path, look_ahead=True)


@contextmanager
def _open(path: Path, look_ahead: bool) -> Iterator[BinaryIO]:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a regular file. Give the path of a saved file.")
        descriptor = os.open(path, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from None
    # Opened by descriptor, the file has no name for xopen to prefer to its content.
    with (
        os.fdopen(descriptor, "rb") as file,
        xopen(file, "rb", threads=0) as content,
        io.BufferedReader(_Expanded(path, file, content, look_ahead), _BUFFER) as stream,
    ):
        yield stream


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Read UTF-8, with or without a byte-order mark. Every kind of line end arrives as "\\n"."""
    with open_bytes(path) as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
        try:
            yield text
        except UnicodeDecodeError as error:
            before = error.object[max(error.start - 30, 0) : error.start].decode(errors="ignore")
            raise InputError(
                f"{path}: not UTF-8 text (byte 0x{error.object[error.start]:02x} "
                f"{f'after {before!r}' if before else 'at the start'}). "
                'Save it as UTF-8; in a spreadsheet, choose "CSV UTF-8".'
            ) from None
