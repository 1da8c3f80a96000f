"""An archive's files as entries to read. Nothing is written under a name that the archive gives."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from chempipe.corpus.files import naming
from chempipe.corpus.members import File
from chempipe.corpus.nlm import nlm_name
from chempipe.formats.read.archives import Archived, DamagedMemberError, archived_files
from chempipe.intake import urls
from chempipe.intake.jobs import SMALL_BYTES, Entry, Span, is_archive, spool_path
from chempipe.intake.layout import is_left_out, is_unseen
from chempipe.intake.md5 import check_md5
from chempipe.locations import base_name, is_url

_NESTED = "it is an archive inside an archive, which is never opened"


class Unpacker:
    """Goes through one archive, once."""

    def __init__(self, archive: Entry, staging: Path) -> None:
        self._archive, self._staging = archive, staging
        self.paths: set[str] = set()  # of the files so far
        self.passed_over = 0
        self.position = 0  # in the archive's own bytes

    def entries(self) -> Iterator[Entry]:
        archive = self._archive.file
        with self._opened() as stream:
            for item in archived_files(archive.path, stream, archive.size):
                self.position = stream.tell()
                parts = [part for part in item.name.split("/") if part not in ("", ".", "..")]
                inside = "/".join(parts)
                if not parts or any(map(is_unseen, parts)):
                    continue
                if not item.chunks or is_left_out(inside, base_name(archive.path)):
                    self.passed_over += 1
                    continue
                path, repeat = f"{archive.path}/{inside}", 1
                while path in self.paths:  # an archive may have a name twice
                    repeat += 1
                    path = f"{archive.path}/~{repeat if repeat < 10 else len(self.paths)}/{inside}"
                self.paths.add(path)
                options = archive.text_fields, archive.input_format
                file = File(path, item.size, "", archive.path, *options, nlm=nlm_name(parts[-1]))
                yield self._entry(file, item)

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        given, path = self._archive.given, self._archive.file.path
        if not is_url(path):
            check_md5(path, given)
            with naming(Path(path)), Path(path).open("rb") as file:
                yield file
        elif base_name(path).lower().endswith(".zip"):  # whose list of files is at its end
            copy = spool_path(self._staging)
            try:
                urls.download(given, path, copy)
                with copy.open("rb") as file:
                    yield file
            finally:
                copy.unlink(missing_ok=True)
        else:
            with urls.streamed(given, path) as stream:
                yield stream

    def _entry(self, file: File, item: Archived) -> Entry:
        if is_archive(file) or not item.chunks:
            return Entry(file._replace(sha256="-"), "", refusal=_NESTED)
        content: bytes | Span
        try:
            if item.size <= SMALL_BYTES:
                content = b"".join(item.chunks())
                digest = hashlib.sha256(content)
            else:
                content, digest = Span(spool_path(self._staging), 0), hashlib.sha256()
                with content.path.open("xb") as spool:
                    for chunk in item.chunks():
                        digest.update(chunk)
                        with naming(self._staging.parent):
                            spool.write(chunk)
        except DamagedMemberError as error:
            return Entry(file._replace(sha256="-", nlm=None), "", refusal=str(error))
        return Entry(file._replace(sha256=digest.hexdigest()), "", content)
