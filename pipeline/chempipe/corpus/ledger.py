"""A corpus's ledger: the one record of which files belong to it."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from chempipe import bundles
from chempipe.corpus.files import real_path, sync_folder
from chempipe.corpus.journal import Journal
from chempipe.corpus.lock import check_unshared, owning, sharing
from chempipe.corpus.parquet import DAMAGED, Stored, staged_path
from chempipe.corpus.records import Contents, Input, Mask, Mentions, Method, Shard, unpack
from chempipe.errors import UsageError

LEDGER = "chempipe-ledger.jsonl"
KINDS = ("documents", "keys", "members", "rejected", "mentions", "tags")
_RENAMED = {("default", "b62576bd0badb867"): "bc5cdr"}  # by name and checksum in release 0.1.0


class Ledger:
    """A corpus as it stood when opened. Reading takes no lock."""

    def __init__(self, folder: Path) -> None:
        self.root = _existing(folder)
        self._journal = Journal.read(self.root / LEDGER, Contents)
        self.contents = self._journal.state
        self.contents.method = _with_current_name(self.contents.method)

    def inputs(self, run: int | None = None) -> list[Input]:
        """The inputs now, or when `run` ended, in the order that they apply: NLM's files last."""
        run = self.contents.run if run is None else run
        held = (
            input_
            for input_ in self.contents.inputs.values()
            if input_.source.run <= run < (input_.retired or run + 1)
        )
        return sorted(held, key=_precedence)

    def shards(self) -> list[Shard]:
        return [shard for input_ in self.inputs() for shard in input_.shards]

    def mentions(self, shard: Shard, annotator: str | None = None) -> Mentions | None:
        """A shard's mentions, if `annotator` made them: by default the last one used."""
        record, method = self.contents.mentions.get(shard.key), self.contents.method
        wanted = annotator or (method and method.annotator)
        return record if record and record.annotator == wanted else None

    def annotated(self, shard: Shard, annotator: str | None = None) -> Mask:
        record = self.mentions(shard, annotator)
        return unpack(record.rows, shard.rows) if record else np.zeros(shard.rows, np.bool_)

    def tags(self, shard: Shard, tagger: str) -> Stored | None:
        record = self.contents.tags.get(shard.key)
        return record.file if record and record.tagger == tagger else None

    def files(self) -> list[Stored]:
        contents = self.contents
        return [
            *(file for input_ in contents.inputs.values() for file in input_.files),
            *(record.file for record in contents.mentions.values()),
            *(record.file for record in contents.tags.values()),
            *([contents.excluded] if contents.excluded else []),
        ]


class Run(Ledger):
    """A corpus that this process alone may change."""

    def __init__(self, folder: Path, staging: Path) -> None:
        super().__init__(folder)
        self.staging = staging
        self.number = self.contents.run + 1  # taken only if something is recorded

    def record(self, files: Iterable[Stored] = (), **changes: Any) -> None:
        """Move staged files into place, and then change fields of `Contents`."""
        folders = set()
        for file in files:
            path = self.root / file.path
            path.parent.mkdir(exist_ok=True)
            staged_path(self.staging, file).replace(path)
            path.with_suffix(DAMAGED).unlink(missing_ok=True)
            folders.add(path.parent)
        for folder in folders:
            sync_folder(folder)
        self._journal.record(self.staging, run=self.number, **changes)

    def discard(self, files: Iterable[Stored]) -> None:
        for file in files:
            (self.root / file.path).unlink(missing_ok=True)

    def sweep(self) -> None:
        """Delete the files that the ledger does not name, such as a killed run's last."""
        kept = {file.path.removesuffix(".parquet") for file in self.files()}
        for kind in KINDS:
            for path in self.root.glob(f"{kind}/*.{'[0-9a-f]' * 8}.*"):
                if path.suffix in (".parquet", DAMAGED) and f"{kind}/{path.stem}" not in kept:
                    path.unlink()

    def finish(self) -> None:
        if self._journal.changed:
            self.sweep()
            self._journal.compact(self.staging)


@contextmanager
def changing(folder: Path, create: bool = False) -> Iterator[Run]:
    """Lock a corpus for a run. A new one that the run adds nothing to is taken away again."""
    root = real_path(folder) if create else _existing(folder)
    ledger = root / LEDGER
    if any(not path.name.startswith(".") for path in root.glob("*")) and not ledger.exists():
        raise UsageError(f"{folder}: not a corpus, and not empty. Give another --corpus.")
    with owning(root) as staging:
        if not ledger.exists():
            Journal(ledger, Contents(id=uuid.uuid4().hex)).compact(staging)
        check_unshared(ledger)
        run = Run(root, staging)
        try:
            run.sweep()
            yield run
            run.finish()
        finally:
            if not run.contents.run and not any((root / kind).exists() for kind in KINDS):
                ledger.unlink()


@contextmanager
def reading(folder: Path) -> Iterator[Ledger]:
    """Open a corpus between runs, and let none start until the reader is done."""
    with sharing(_existing(folder) / LEDGER):
        yield Ledger(folder)


def _existing(folder: Path) -> Path:
    if not (folder / LEDGER).is_file():
        raise UsageError(
            f"{folder}: no corpus is there. Run `chempipe ingest INPUT`, or give another --corpus."
        )
    return folder.resolve()


def _with_current_name(method: Method | None) -> Method | None:
    """Call a bundled model by the name that it has now, and not by one that another has taken."""
    if method and (name := _RENAMED.get((method.model, method.model_checksum))):
        taken = bundles.fingerprint(bundles.find_model(method.model)) != method.model_checksum
        return replace(method, model=name) if taken else method
    return method


def _precedence(input_: Input) -> tuple[str, int, int]:
    source = input_.source
    return (source.nlm or "")[-7:], source.run, source.position
