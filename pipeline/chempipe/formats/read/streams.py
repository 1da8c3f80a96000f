"""Opening content that may be compressed, with every failure turned into an InputError."""

import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO

from xopen import xopen

from chempipe.errors import InputError
from chempipe.locations import base_name

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")

# NLM's files expand 6 to 16 times. Small files may do as they like.
_SUSPECT_EXPANSION = 40
_MAX_EXPANSION = 200
_FREE_BYTES = 128 << 20
_BUFFER = 1 << 16
_CODECS = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")  # how their files start


class Member(NamedTuple):
    """What a reader takes: a file, or one file of an archive or a bucket."""

    name: str  # for messages, and for a document that has no id of its own
    content: bytes | Path  # small content is in memory, and large on disk under any name
    archived: bool = False  # then it may not expand freely, however small it is


def as_member(file: Path | Member) -> Member:
    return file if isinstance(file, Member) else Member(str(file), file)


def is_bomb(expanded: int, size: int, archived: bool = False) -> bool:
    """Whether this many bytes of content are too many to come from a file of this size."""
    return expanded > max(_BUFFER if archived else _FREE_BYTES, _MAX_EXPANSION * size)


def bomb_error(name: str) -> InputError:
    return InputError(
        f"{name}: expands to over {_MAX_EXPANSION} times its size, as a "
        "compression bomb does. If you trust it, unpack it first."
    )


class _Expanded(io.RawIOBase):
    """The decompressed content of a file, which is refused if it is damaged or a bomb."""

    def __init__(self, name: str, file: BinaryIO, content: BinaryIO, again: Member | None) -> None:
        self._name, self._file, self._content = name, file, content
        self._size = 0
        self._again = again  # to look ahead in
        self._archived = bool(again and again.archived)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._content.readinto(buffer)  # type: ignore[attr-defined]
        except (MemoryError, InputError):
            raise
        except Exception as error:  # each codec has its own exception, with no common base
            raise InputError(
                f"{self._name}: truncated or damaged after {self._size:,} bytes of content "
                f"({error}). Download or copy it again."
            ) from error
        self._size += size
        if self._size > _SUSPECT_EXPANSION * self._file.tell():
            self._refuse_bomb()
        return size

    def _refuse_bomb(self) -> None:
        if is_bomb(self._size, self._file.tell(), self._archived):
            raise bomb_error(self._name)
        if again := self._again:  # to the limit: decompressing is far quicker than parsing
            self._again = None
            with open_raw(again) as file, expanding(self._name, file) as stream:
                while stream.read(_BUFFER):
                    pass


def uncompressed_name(path: Path | str) -> str:
    """A file's name, without its folder and its compression's suffix."""
    name = base_name(path)
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSED) else name


def file_id(path: Path | str) -> str:
    """The id of a document that has only its file's name, which need not be valid Unicode."""
    name = uncompressed_name(path)
    stem, _, suffix = name.rpartition(".")
    return (stem if stem and suffix else name).encode(errors="replace").decode()


def is_compressed(member: Member) -> bool:
    with open_raw(member) as file:
        return file.read(8).startswith(_CODECS)


def open_bytes(file: Path | Member) -> AbstractContextManager[BinaryIO]:
    """Read a plain, gzip, bzip2, xz or Zstandard file, whatever its name."""
    member = as_member(file)
    if isinstance(member.content, bytes) and not member.content.startswith(_CODECS):
        return io.BytesIO(member.content)
    return _open(member)


@contextmanager
def _open(member: Member) -> Iterator[BinaryIO]:
    with open_raw(member) as file, expanding(member.name, file, member) as stream:
        yield stream


def open_raw(member: Member) -> BinaryIO:
    """A member's bytes as they are stored, in a stream that can seek."""
    path = member.content
    if isinstance(path, bytes):
        return io.BytesIO(path)
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{member.name}: not a regular file. Give the path of a saved file.")
        # Opened by descriptor, the file has no name for xopen to prefer to its content.
        return os.fdopen(os.open(path, os.O_RDONLY), "rb")
    except OSError as error:
        remedy = "Check the path and its permissions."
        raise InputError(f"{member.name}: {error.strerror}. {remedy}") from None


@contextmanager
def expanding(name: str, file: BinaryIO, again: Member | None = None) -> Iterator[BinaryIO]:
    """Decompress a stream. If it can be opened `again`, a bomb is found before it is parsed."""
    with (
        xopen(file, "rb", threads=0) as content,
        io.BufferedReader(_Expanded(name, file, content, again), _BUFFER) as stream,
    ):
        yield stream


@contextmanager
def open_text(file: Path | Member) -> Iterator[TextIO]:
    """Read UTF-8, with or without a byte-order mark. Every kind of line end arrives as "\\n"."""
    with open_bytes(file) as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
        try:
            yield text
        except UnicodeDecodeError as error:
            before = error.object[max(error.start - 30, 0) : error.start].decode(errors="ignore")
            raise InputError(
                f"{as_member(file).name}: not UTF-8 text (byte 0x{error.object[error.start]:02x} "
                f"{f'after {before!r}' if before else 'at the start'}). "
                'Save it as UTF-8; in a spreadsheet, choose "CSV UTF-8".'
            ) from None
