"""An output folder: only files as this corpus wrote them are ever replaced or removed."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from chempipe.corpus.files import Staged, checksum, real_path, replace_file
from chempipe.corpus.journal import Journal
from chempipe.corpus.ledger import KINDS, LEDGER
from chempipe.corpus.lock import owning
from chempipe.errors import UsageError
from chempipe.export.destination import Destination
from chempipe.export.manifest import (
    EDITED,
    JOURNAL,
    MANIFEST,
    Exported,
    Holdings,
    encode_manifest,
    is_sealed,
    read_holdings,
)
from chempipe.formats.write.options import Options
from chempipe.progress import say


class Output:
    def __init__(self, folder: Path, staging: Path, corpus: str, since: int | None) -> None:
        self.folder, self.staging = folder, staging
        self._journal = _holdings(folder, corpus, since)
        self._kept: set[str] = set()
        self._since = since
        self._formats: dict[str, Options] = {}
        self.files = self._journal.state.files
        self.set_aside: list[str] = []  # the new names of the edited files that were in the way

    def choose_formats(self, destination: Destination) -> list[Options]:
        """The options of each format to write: all the folder's formats are kept up to date."""
        held = self._journal.state.formats
        present = {f.format for name, f in self.files.items() if (self.folder / name).exists()}
        deleted = {file.format for file in self.files.values()} - present
        formats = destination.formats(held, held.keys() - deleted)
        self._formats = {options.format: options for options in formats}
        return formats

    def check_free(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.files and os.path.lexists(self.folder / name):
                raise _clash(self.folder / name)

    def keep_if_current(self, name: str, fingerprint: str) -> bool:
        file = self.files.get(name)
        if not file or file.fingerprint != fingerprint:
            return False
        names = [name, file.map] if file.map else [name]
        if not all(map(self._untouched, names)):
            return False
        self._kept.update(names)
        return True

    def add(self, files: Mapping[str, tuple[Staged, dict[str, Any]]]) -> None:
        """Claim the names first: after a crash, a claim without its file is only done again."""
        self.check_free(files)
        replacing = {name: old for name in files if (old := self._rescue(name))}
        entries = {
            name: Exported(
                size=staged.size,
                sha256=staged.sha256,
                modified=staged.path.stat().st_mtime_ns,
                **fields,
            )
            for name, (staged, fields) in files.items()
        }
        self._record(files=entries, replacing=replacing, formats=self._formats)
        for name, (staged, _) in files.items():
            staged.path.replace(self.folder / name)
        self._kept.update(files)

    def remove_stale(self) -> None:
        """Remove all that this run has neither written nor kept."""
        if stale := self.files.keys() - self._kept:
            self._record()
            for name in sorted(stale):
                self._rescue(name)
                (self.folder / name).unlink(missing_ok=True)
            self._record(files=dict.fromkeys(stale))

    def finish(self, summary: dict[str, Any]) -> None:
        holdings = self._journal.state
        holdings.formats, holdings.changed_since = self._formats, self._since
        self._rescue_manifest()
        replace_file(self.staging, self.folder / MANIFEST, encode_manifest(holdings, summary))
        self._journal.path.unlink(missing_ok=True)

    def _record(self, **changes: Any) -> None:
        """A folder has no manifest while it changes, so one that is there is true."""
        self._journal.record(self.staging, **changes)
        self._rescue_manifest()
        (self.folder / MANIFEST).unlink(missing_ok=True)

    def _untouched(self, name: str) -> bool:
        file, path = self.files.get(name), self.folder / name
        if not file or not path.is_file():
            return False
        status = path.stat()
        if status.st_size != file.size:
            return False
        if status.st_mtime_ns != file.modified:  # as in a copy of the folder
            if checksum(path) != file.sha256:
                return False
            self.files[name] = replace(file, modified=status.st_mtime_ns)
        return True

    def _rescue(self, name: str) -> str | None:
        """Before a file is replaced or removed, set it aside if someone has edited it.

        Return the checksum of the file that is then under this name, if there is one.
        """
        path = self.folder / name
        if not os.path.lexists(path):
            return None
        ours = (self.files[name].sha256, self._journal.state.replacing.get(name))
        if path.is_file() and (found := checksum(path)) in ours:
            return found
        self._record()
        self._move_aside(name)
        return None

    def _rescue_manifest(self) -> None:
        path = self.folder / MANIFEST
        if path.is_file() and not is_sealed(path.read_bytes()):
            self._journal.record(self.staging)  # which stands in for the manifest
            self._move_aside(MANIFEST)

    def _move_aside(self, name: str) -> None:
        names = (f"{name}{EDITED}{f'-{n}' if n > 1 else ''}" for n in itertools.count(1))
        free = next(new for new in names if not os.path.lexists(self.folder / new))
        (self.folder / name).rename(self.folder / free)
        self.set_aside.append(free)
        say(f"{self.folder / name}: edited since it was exported, and so kept as {free}.")


@contextmanager
def writing(folder: Path, corpus: str, since: int | None) -> Iterator[Output]:
    """Lock an output folder for the corpus that has this id."""
    real = real_path(folder)
    if ((real.parent if real.name in KINDS else real) / LEDGER).exists():
        raise UsageError(f"{folder}: a corpus is there. Give --out a folder of its own.")
    with owning(real) as staging:
        yield Output(folder, staging, corpus, since)


def _holdings(folder: Path, corpus: str, since: int | None) -> Journal[Holdings]:
    journal = read_holdings(folder)
    if not journal:
        if os.path.lexists(folder / MANIFEST):
            raise _clash(folder / MANIFEST)
        return Journal(folder / JOURNAL, Holdings(corpus=corpus, changed_since=since))
    held = journal.state
    if held.corpus != corpus:
        raise UsageError(
            f"{folder}: it holds the export of another corpus. Give another --out, or delete it."
        )
    if (held.changed_since is None) != (since is None):
        kind = "a delta" if since is None else "a full export"
        raise UsageError(
            f"{folder}: it holds {kind}, and --changed-since writes into a folder of its own. "
            "Give another --out."
        )
    if any(Path(name).name != name for name in held.files):
        raise UsageError(f"{folder}: its manifest names files outside it. Give another --out.")
    return journal


def _clash(path: Path) -> UsageError:
    return UsageError(
        f"{path}: this corpus did not write it, so will not replace it. "
        "Move it, or give another --out."
    )
