"""What a file is to a corpus: new, unchanged, changed, moved, or a copy of one that it has."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from chempipe.corpus.catalog import Catalog
from chempipe.corpus.files import checksum
from chempipe.corpus.members import ARCHIVE, File
from chempipe.formats.input_names import AUTOMATIC
from chempipe.formats.read.streams import COMPRESSED
from chempipe.intake.copies import Copies, is_untouched, may_repeat
from chempipe.locations import is_url
from chempipe.progress import say

_WITH_FIELDS = ("table", "json", "parquet", ARCHIVE, "")  # where `--text-field` can matter
_NOTES_SHOWN = 10


class Matcher:
    """Compares files with a catalog's, before they are read and after, and edits it to suit."""

    def __init__(
        self, root: Path, catalog: Catalog, text_fields: tuple[str, ...], input_format: str
    ) -> None:
        self._root, self._catalog = root, catalog
        self._text_fields, self._input_format = text_fields, input_format
        self._replaces: dict[int, str] = {}  # the identity that a file supersedes, by its order
        self._notes = 0
        self.leaving: set[str] = set()  # files about to be superseded, so no original for a copy
        self.unpacked: dict[str, set[str]] = {}  # by archive, its files that this run has met
        self.incomplete: set[str] = set()  # archives with a file that the corpus has not taken
        self.unchanged = 0

    @cached_property
    def _copies(self) -> Copies:
        return Copies(self._root, self._catalog)

    @cached_property
    def _sizes(self) -> set[int]:
        """The sizes at which a checksum may save a long read, or give the options to read with."""
        catalog, asked = self._catalog, self._text_fields or self._input_format
        return {
            file.size
            for file in catalog.files.values()
            if asked or file.text_fields or file.input_format or catalog.is_alone(file)
        }

    def is_current(self, file: File) -> bool:
        """Whether the corpus has this very file, read as is asked. If not, it is to be read."""
        if not (old := self._catalog.files.get(file.identity)):
            return False
        if old.size == file.size and self._reads_as_asked(old):
            if file.stamp and (old.path, old.stamp) == (file.path, file.stamp):
                self.unchanged += 1
                return True
            if self._catalog.is_alone(old):
                file = _with_checksum(file)
            if file.sha256 and file.sha256 == old.sha256:
                self._follow(old, with_options(file, old))
                return True
        self.leaving.add(old.identity)
        return False

    def prepare(self, file: File) -> tuple[File, File | None] | None:
        """The file with its options, and the one that it supersedes. None if it is only a copy."""
        old = self._catalog.files.get(file.identity)
        if not old and not file.nlm and self._catalog.files:
            file = _with_checksum(file) if file.size in self._sizes else file
            old = next(iter(self._staying(self._copies.with_bytes_of(file))), None)
            if old and self._reads_as_asked(old):
                self._take_as_copy(old, with_options(file, old))
                return None
            old = old or self._under_other_compression(file)
        if old:
            self._replaces[file.order] = old.identity
            self.leaving.add(old.identity)
        return self.with_asked_options(with_options(file, old) if old else file), old

    def with_asked_options(self, file: File) -> File:
        if self._text_fields:
            file = file._replace(text_fields=self._text_fields)
        if asked := self._input_format:
            file = file._replace(input_format="" if asked == AUTOMATIC else asked)
        return file

    def enter(self, file: File) -> bool:
        """Add a file that was read to the catalog. Return False if that had its records already."""
        catalog, copies = self._catalog, self._copies
        old = catalog.files.get(self._replaces.pop(file.order, ""))
        same = copies.with_records_of(file)
        same += (one for one in copies.with_bytes_of(file) if one == with_options(one, file))
        if old:
            self.leaving.discard(old.identity)
            old = catalog.files[old.identity]
            if old.format and not file.format:  # its sound earlier self stays
                self.incomplete.add(file.archive)
                return True
            if old in same and not (
                catalog.is_alone(old) and catalog.fault(catalog.inputs[old.holder])
            ):
                self._follow(old, file)
                return False
            catalog.drop(old)
        others = (one for one in self._staying(same) if one != old and may_repeat(file, one))
        original = None if file.nlm else next(others, None)
        if not (old or original or file.nlm):
            namesakes = self._staying(copies.under_any_name(file))
            if old := next((one for one in namesakes if not self._is_in_place(one)), None):
                catalog.drop(old)
        if old:
            self._note(
                f"{file.path}: changed since it was ingested, and replaces its earlier self."
                if old.identity == file.identity
                else f"{file.path}: takes the place of {old.path}."
            )
        if original:
            self._take_as_copy(original, file)
            return False
        catalog.add(file)
        copies.add(file)
        return True

    def _reads_as_asked(self, file: File) -> bool:
        fields = file.format not in _WITH_FIELDS or self._text_fields in ((), file.text_fields)
        return fields and self._input_format in ("", file.format, file.input_format or AUTOMATIC)

    def _staying(self, files: Iterable[File]) -> list[File]:
        return [file for file in files if file.identity not in self.leaving]

    def _under_other_compression(self, file: File) -> File | None:
        """A file that has gone, and that compressing or decompressing could have made this one."""
        if file.archive or is_url(file.path):
            return None
        path = file.path
        bare = path.rpartition(".")[0] if path.lower().endswith(COMPRESSED) else path
        held = filter(None, (self._catalog.files.get(bare + end) for end in ("", *COMPRESSED)))
        return next((one for one in self._staying(held) if not Path(one.path).exists()), None)

    def _is_in_place(self, file: File) -> bool:
        if not file.archive:
            return is_untouched(file)
        if file.archive in self.unpacked:
            return file.path in self.unpacked[file.archive]
        archive = self._catalog.files.get(file.archive)
        return archive is not None and archive.path not in self.leaving and is_untouched(archive)

    def _take_as_copy(self, original: File, file: File) -> None:
        """Pass over a file with another's content, or follow that one there if it has moved."""
        if original.nlm or self._is_in_place(original):
            self.unchanged += 1
            if file.archive not in ("", original.archive):
                self.incomplete.add(file.archive)
            self._note(f"{file.path}: passed over, since it has the content of {original.path}.")
        else:
            self._follow(original, file)
            self._note(
                f"{file.path}: known by its content as the input that was at {original.path}."
            )

    def _follow(self, old: File, file: File) -> None:
        """Note the file that now holds another's unchanged records."""
        self.unchanged += 1
        moved = with_options(old, file)._replace(
            path=file.path,
            size=file.size,
            stamp=file.stamp,
            archive=file.archive,
            sha256=file.sha256,
            expanded=file.expanded or old.expanded,
        )
        if moved != old:
            self._catalog.move(old, moved)
            if (moved.path, moved.sha256) != (old.path, old.sha256):
                self._copies.add(moved)

    def _note(self, message: str) -> None:
        self._notes += 1
        if self._notes <= _NOTES_SHOWN:
            say(message)
        elif self._notes == _NOTES_SHOWN + 1:
            say("More files have changed or moved, or are copies of others.")


def with_options(file: File, other: File) -> File:
    """A file, to be read as another was."""
    return file._replace(text_fields=other.text_fields, input_format=other.input_format)


def _with_checksum(file: File) -> File:
    if file.sha256 or is_url(file.path):
        return file
    return file._replace(sha256=checksum(Path(file.path)))
