"""What a worker is given to read, and how small files are gathered into one job."""

import re
import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chempipe.corpus import shards
from chempipe.corpus.files import naming
from chempipe.corpus.members import ARCHIVE, File
from chempipe.corpus.records import Source
from chempipe.formats.read.archives import ARCHIVE_SUFFIX
from chempipe.formats.read.streams import COMPRESSED
from chempipe.locations import base_name, common_folder, is_url

SMALL_BYTES = 4_000_000  # of content: a file with more has shards of its own
_BUNDLE_BYTES = 16_000_000  # of content, which as XML is about one shard of text
_SUFFIXES = re.compile(r"(\.bioc)?(\.[a-z]\w{0,7})?(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)


class Span(NamedTuple):
    """Where an archive's file waits for its worker: in a staged file with a random name."""

    path: Path
    offset: int


class Entry(NamedTuple):
    """A file to read."""

    file: File
    given: str  # the path as the user named it, or the URL with any credentials: never shown
    content: bytes | Span | None = None  # of an archive's file
    refusal: str = ""  # why an archive's file is set aside unread


@dataclass(frozen=True, kw_only=True)
class IngestJob:
    source: Source
    entries: list[Entry]
    staging: Path
    bundle: bool
    repair: bool = False  # whether the input is in the corpus, and its stored files are damaged

    def clean_up(self) -> None:
        for path in {
            entry.content.path for entry in self.entries if isinstance(entry.content, Span)
        }:
            path.unlink(missing_ok=True)


def content_bytes(file: File) -> int:
    """About how large a file is once it is decompressed."""
    return file.size * (5 if file.path.endswith((*COMPRESSED, ".zip", ".tgz")) else 1)


def is_small(file: File) -> bool:
    return not file.nlm and 0 <= content_bytes(file) <= SMALL_BYTES


def is_archive(file: File) -> bool:
    return bool(ARCHIVE_SUFFIX.search(base_name(file.path)))


def spool_path(staging: Path) -> Path:
    return staging / uuid.uuid4().hex


def spooled(staging: Path, entries: list[Entry]) -> list[Entry]:
    """Move the entries' content from memory into one staged file, since jobs must be small."""
    if not any(isinstance(entry.content, bytes) for entry in entries):
        return entries
    path, moved = spool_path(staging), []
    with naming(staging.parent), path.open("xb") as spool:
        offset = 0
        for entry in entries:
            if isinstance(content := entry.content, bytes):
                entry = entry._replace(content=Span(path, offset))
                offset += spool.write(content)
            moved.append(entry)
    return moved


class Jobs:
    """Makes a run's jobs, and names their inputs."""

    def __init__(self, staging: Path, run: int, names: Iterable[str]) -> None:
        self._staging, self._run = staging, run
        self._names = {name.casefold() for name in names}
        self._repeats: dict[str, int] = defaultdict(lambda: 1)
        self._waiting: list[Entry] = []
        self._waiting_bytes = 0

    def alone(self, entry: Entry, name: str | None) -> list[IngestJob]:
        """The jobs that are due with a file that gets an input of its own, perhaps of this name.

        The small files before it go first, so that a killed and repeated run keeps their order.
        """
        earlier = [] if entry.file.nlm else self.flush()
        stem = entry.file.nlm or _stem(
            entry.file.path if is_url(entry.given) else entry.given or entry.file.path
        )
        return [*earlier, self._job(name or self._new_name(stem), [entry], bundle=False)]

    def shared(self, entry: Entry) -> list[IngestJob]:
        """The jobs that are due with a file that shares shards."""
        full = len(self._waiting) >= shards.SHARD_ROWS or self._waiting_bytes >= _BUNDLE_BYTES
        due = self.flush() if full else []
        self._waiting.append(entry)
        if entry.file.format != ARCHIVE and not entry.refusal:
            self._waiting_bytes += content_bytes(entry.file)
        return due

    def flush(self) -> list[IngestJob]:
        """A job for the small files that wait. It is named after their archive or folder."""
        entries, self._waiting, self._waiting_bytes = self._waiting, [], 0
        if not entries:
            return []
        first, last = (entry.file.archive or entry.file.path for entry in (entries[0], entries[-1]))
        place = first if first == last == entries[0].file.archive else common_folder(first, last)
        return [self._job(self._new_name(_stem(place)), entries, bundle=True)]

    def _job(self, name: str, entries: list[Entry], bundle: bool) -> IngestJob:
        first = entries[0].file
        position = first.order - Source.order_of(self._run, 0)
        source = Source(name=name, path=first.path, nlm=first.nlm, run=self._run, position=position)
        entries = spooled(self._staging, entries)
        return IngestJob(source=source, entries=entries, staging=self._staging, bundle=bundle)

    def _new_name(self, stem: str) -> str:
        name = stem
        while name.casefold() in self._names:
            self._repeats[stem] += 1
            name = f"{stem}_{self._repeats[stem]}"
        self._names.add(name.casefold())
        return name


def _stem(path: str) -> str:
    stem = re.sub(r"[^\w.-]+", "_", _SUFFIXES.sub("", base_name(path), count=1)).strip("._-")
    return stem.encode()[:100].decode(errors="ignore") or "input"
