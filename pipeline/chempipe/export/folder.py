"""An output folder: only files that this corpus wrote are ever replaced or removed."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from chempipe.corpus.files import Staged, owning, real_path, replace_file
from chempipe.corpus.journal import Journal
from chempipe.corpus.ledger import KINDS, LEDGER
from chempipe.errors import UsageError
from chempipe.export.manifest import (
    JOURNAL,
    MANIFEST,
    Exported,
    Holdings,
    encode_manifest,
    read_holdings,
)
from chempipe.formats.write.options import Options


class Output:
    def __init__(self, folder: Path, staging: Path, corpus: str, since: int | None) -> None:
        self.folder, self.staging = folder, staging
        self._journal = _holdings(folder, corpus, since)
        self._kept: set[str] = set()
        self._since = since
        self._formats: dict[str, Options] = {}
        self.files = self._journal.state.files

    def choose_formats(self, options: Options) -> list[Options]:
        """These options, and those of the other formats here, which are kept up to date too."""
        present = {f.format for name, f in self.files.items() if (self.folder / name).exists()}
        held = self._journal.state.formats
        self._formats = {name: held[name] for name in held if name in present}
        self._formats[options.format] = options
        return list(self._formats.values())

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
        entries = {
            name: Exported(
                size=staged.size,
                sha256=staged.sha256,
                modified=staged.path.stat().st_mtime_ns,
                **fields,
            )
            for name, (staged, fields) in files.items()
        }
        self._record(files=entries, formats=self._formats)
        for name, (staged, _) in files.items():
            staged.path.replace(self.folder / name)
        self._kept.update(files)

    def remove_stale(self) -> None:
        """Remove all that this run has neither written nor kept."""
        if stale := self.files.keys() - self._kept:
            self._record()
            for name in stale:
                (self.folder / name).unlink(missing_ok=True)
            self._record(files=dict.fromkeys(stale))

    def finish(self, summary: dict[str, Any]) -> None:
        holdings = self._journal.state
        holdings.formats, holdings.changed_since = self._formats, self._since
        replace_file(self.staging, self.folder / MANIFEST, encode_manifest(holdings, summary))
        self._journal.path.unlink(missing_ok=True)

    def _record(self, **changes: Any) -> None:
        """A folder has no manifest while it changes, so one that is there is true."""
        self._journal.record(self.staging, **changes)
        (self.folder / MANIFEST).unlink(missing_ok=True)

    def _untouched(self, name: str) -> bool:
        file, path = self.files.get(name), self.folder / name
        if not file or not path.is_file():
            return False
        status = path.stat()
        return (status.st_size, status.st_mtime_ns) == (file.size, file.modified)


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
