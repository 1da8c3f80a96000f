"""Which files a user means by some files, folders and URLs."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from chempipe.corpus.ledger import LEDGER, Ledger
from chempipe.corpus.members import File, local_stamp
from chempipe.corpus.nlm import nlm_name
from chempipe.errors import InputError
from chempipe.export.manifest import JOURNAL, MANIFEST, exported_names
from chempipe.intake import urls
from chempipe.intake.jobs import Entry
from chempipe.intake.layout import is_article_xml, is_left_out, is_media, is_unseen
from chempipe.locations import Location, base_name, public_url
from chempipe.progress import describe, say

_NO_INPUTS = (
    "{}: this folder holds no input files. Check the path. READMEs, hidden files, PDFs, images "
    "and chempipe's own output are passed over."
)


class Walk:
    """Finds files. In a folder it works on strings, since there may be millions."""

    def __init__(self, ledger: Ledger, fail: Callable[[str], None]) -> None:
        self._root, self._fail = ledger.root, fail
        self._own = cache(partial(exported_names, corpus=ledger.contents.id))
        self.passed_over = 0  # PDFs, images, and what lies beside an article's XML

    def files(self, locations: Iterable[Location]) -> Iterator[Entry]:
        """Yield the files in the order given, and those of a folder by name.

        What this corpus wrote is passed over even if it is named, as a shell's `*` does.
        """
        for location in locations:
            try:
                yield from (
                    self._at_url(location) if isinstance(location, str) else self._at(location)
                )
            except (OSError, InputError) as error:
                self._fail(describe(error))

    def _at(self, path: Path) -> Iterator[Entry]:
        if path.is_dir():
            real, found = path.resolve(), False
            for entry in self._in_folder(str(path), str(real), set()):
                found = True
                yield entry
            if not found and not self._own(path) and real != self._root:
                self._fail(_NO_INPUTS.format(path))
        elif not path.exists():
            self._fail(f"{path}: no such file or folder. Check the path.")
        elif not path.is_file():
            self._fail(f"{path}: not a regular file. Save its content to a file, and give that.")
        elif path.name in self._own(path.parent):
            say(f"{path}: passed over, since this corpus exported it.")
        elif path.suffix != ".md5" or not path.with_suffix("").is_file():  # as in `dumps/*`
            yield _entry(str(path.absolute()), str(path.resolve()), path.name, path.stat())

    def _in_folder(self, given: str, real: str, seen: set[str]) -> Iterator[Entry]:
        if real in seen:
            return
        seen.add(real)
        try:
            with os.scandir(given) as listing:
                entries = {entry.name: entry for entry in listing}
            is_export = MANIFEST in entries or JOURNAL in entries
            exported = exported_names(Path(given)) if is_export else ()
        except OSError as error:
            error.filename = given  # and not a file that we only looked for
            self._fail(describe(error))
            return
        if LEDGER in entries:
            return
        folder, prefix = base_name(real), real.rstrip("/")
        articles = {name for name in entries if is_article_xml(folder, name)}
        for name in sorted(entries):
            entry = entries.pop(name)
            if is_unseen(name) or name in exported:
                continue
            try:
                linked = entry.is_symlink()
                path = os.path.realpath(entry.path) if linked else f"{prefix}/{name}"
                if linked and not os.path.exists(entry.path):  # noqa: PTH110
                    self._fail(
                        f"{entry.path}: a link to a file that is not there. Mend it or delete it."
                    )
                elif entry.is_dir():
                    yield from self._in_folder(entry.path, path, seen)
                elif is_media(name) or (articles and name not in articles):
                    self.passed_over += 1
                elif entry.is_file():
                    named = str(Path(entry.path).absolute()) if linked else path
                    yield _entry(named, path, name, entry.stat())
            except OSError as error:
                self._fail(describe(error))

    def _at_url(self, url: str) -> Iterator[Entry]:
        found = False
        for item in urls.listed(url):
            if any(map(is_unseen, item.inside.split("/"))):
                continue
            if item.inside and is_left_out(item.path):
                self.passed_over += 1
                continue
            found = True
            file = File(item.path, item.size, item.stamp, nlm=nlm_name(base_name(item.path)))
            yield Entry(file, item.url)
        if not found:
            self._fail(_NO_INPUTS.format(public_url(url)))


def _entry(given: str, path: str, name: str, status: os.stat_result) -> Entry:
    return Entry(File(path, status.st_size, local_stamp(status), nlm=nlm_name(name)), given)
