"""Finding the file of a corpus that another repeats: byte for byte, or record for record."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from chempipe.corpus.catalog import Catalog
from chempipe.corpus.files import checksum
from chempipe.corpus.keys import record_digests
from chempipe.corpus.members import ARCHIVE, File, local_stamp
from chempipe.corpus.parquet import DamageError, read_table
from chempipe.formats.read.streams import file_id
from chempipe.locations import is_url

_NAMED_BY_FILE = ("text", "jats")  # formats whose documents may take the file's name as their id
_NAMESAKES = 100  # files with the same bytes and other names, which a new one may be a renaming of

_Shape = tuple[str, int, int, int]


class Copies:
    """An index of a catalog's files by content. Its values are `File.identity`s."""

    def __init__(self, root: Path, catalog: Catalog) -> None:
        self._root, self._catalog = root, catalog
        self._by_bytes: dict[str, list[str]] = defaultdict(list)
        self._by_records: dict[int, list[str]] = defaultdict(list)
        self._not_hashed: dict[_Shape, list[str]] = defaultdict(list)
        for file in catalog.files.values():
            self.add(file)

    def add(self, file: File) -> None:
        if file.format in ("", ARCHIVE):
            return
        same = self._by_bytes[file.sha256]
        if len(same) < _NAMESAKES:
            same.append(file.identity)
        if file.digest:
            self._by_records[file.digest].append(file.identity)
        else:
            self._not_hashed[_shape(file)].append(file.identity)

    def with_bytes_of(self, file: File) -> list[File]:
        """The files that have the same bytes, and the same name where that gives the id."""
        return [same for same in self.under_any_name(file) if not _is_renamed(same, file)]

    def under_any_name(self, file: File) -> list[File]:
        held = self._held(self._by_bytes.get(file.sha256, ()))
        return [same for same in held if same.sha256 == file.sha256]

    def with_records_of(self, file: File) -> list[File]:
        """The files that have the same records as one just read, however it was compressed."""
        if not file.format:
            return []
        for old in self._held(self._not_hashed.pop(_shape(file), ())):
            with suppress(DamageError):
                keys = read_table(self._root, self._catalog.inputs[old.holder].keys)
                [digest] = record_digests(keys, [(old.rows, old.deletions)])
                self._catalog.files[old.identity] = old._replace(digest=digest)
                self._by_records[digest].append(old.identity)
        held = self._held(self._by_records.get(file.digest, ()))
        return [same for same in held if (same.digest, _shape(same)) == (file.digest, _shape(file))]

    def _held(self, identities: Iterable[str]) -> list[File]:
        return list(filter(None, map(self._catalog.files.get, identities)))


def may_repeat(file: File, other: File) -> bool:
    """Whether two files are the same but for compression, as far as is known."""
    return not (file.expanded and other.expanded) or file.expanded == other.expanded


def is_untouched(file: File) -> bool:
    """Whether a file is still there, with the same bytes. No server is asked, so a URL is."""
    if is_url(file.path):
        return True
    try:
        path = Path(file.path)
        status = path.stat()
        return status.st_size == file.size and (
            local_stamp(status) == file.stamp
            or (file.format != ARCHIVE and checksum(path) == file.sha256)
        )
    except OSError:
        return False


def _is_renamed(held: File, file: File) -> bool:
    return held.format in _NAMED_BY_FILE and file_id(held.path) != file_id(file.path)


def _shape(file: File) -> _Shape:
    return file.format, file.rows, file.deletions, file.rejected
