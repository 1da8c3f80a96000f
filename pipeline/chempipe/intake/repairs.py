"""Reading again the inputs whose stored files are damaged."""

from collections.abc import Callable, Iterator
from itertools import groupby

from chempipe.corpus.catalog import Catalog
from chempipe.corpus.ledger import Run
from chempipe.corpus.members import File, files_of
from chempipe.corpus.parquet import DamageError
from chempipe.corpus.records import Input
from chempipe.errors import InputError
from chempipe.intake.copies import is_untouched
from chempipe.intake.jobs import Entry, IngestJob, Span, spooled
from chempipe.intake.reading import Read
from chempipe.intake.unpack import Unpacker
from chempipe.progress import say


class Repairs:
    """Makes the jobs that repair inputs, and records what they read."""

    def __init__(self, run: Run, catalog: Catalog, fail: Callable[[str], None]) -> None:
        self._run, self._catalog, self._fail = run, catalog, fail

    def jobs(self, changing: set[str]) -> Iterator[IngestJob]:
        """A job for each damaged input, but for the named ones, which this run replaces."""
        for name, input_ in list(self._catalog.inputs.items()):
            if name in changing or not (fault := self._catalog.fault(input_)):
                continue
            try:
                files = files_of(self._run.root, input_)
            except DamageError:
                self._fail(f"{fault}. {remedy_for(input_)}")
                continue
            try:
                entries = spooled(self._run.staging, self._entries(files))
            except (InputError, OSError):
                self._give_up(input_)
                continue
            say(f"{fault}. Reading {input_.source.path} again.")
            source, bundle = input_.source, bool(input_.members)
            yield IngestJob(
                source=source,
                entries=entries,
                staging=self._run.staging,
                bundle=bundle,
                repair=True,
            )

    def restore(self, job: IngestJob, read: Read) -> bool:
        """Put what was read in the damaged input's place, if it came from the same bytes."""
        run, new, old = self._run, read.staged, self._catalog.inputs[job.source.name]
        if not new or [f.sha256 for f in read.files] != [e.file.sha256 for e in job.entries]:
            self._give_up(old)
            return False
        changes = {}
        if old.keys != new.keys or _cuts(old) != _cuts(new):  # as another release read it
            dropped = dict.fromkeys(shard.key for shard in old.shards)
            changes = {"tags": dropped, "mentions": dropped}
        run.record(new.files, inputs={new.source.key: new}, **changes)
        self._catalog.inputs[new.source.name] = new
        held = self._catalog.files
        held.update((file.identity, file) for file in read.files if file.identity in held)
        return True

    def _entries(self, files: list[File]) -> list[Entry]:
        entries: dict[str, Entry] = {}
        for archive, group in groupby(sorted(files, key=_archive), _archive):
            wanted = {file.path: file for file in group}
            if not archive:
                if not all(is_untouched(file) or not file.has_records for file in wanted.values()):
                    raise InputError
                entries |= {path: Entry(file, path) for path, file in wanted.items()}
                continue
            unpacker = Unpacker(Entry(File(archive, -1, ""), archive), self._run.staging)
            for entry in unpacker.entries():
                if (file := wanted.get(entry.file.path)) and file.sha256 == entry.file.sha256:
                    entries[file.path] = entry._replace(file=wanted.pop(file.path))
                elif isinstance(entry.content, Span):
                    entry.content.path.unlink()
                if not wanted:
                    break
            else:
                raise InputError
        return [entries[file.path] for file in files]

    def _give_up(self, input_: Input) -> None:
        fault, path = self._catalog.fault(input_), input_.source.path
        self._fail(
            f"{fault}, and some of its files in {path} have gone or changed. {remedy_for(input_)}"
            if input_.members
            else f"{fault}, and its input {path} has gone or changed. "
            "Run `chempipe ingest` or `chempipe remove` on that input."
        )


def remedy_for(bundle: Input) -> str:
    source = bundle.source
    return f"Run `chempipe remove {source.name}@{source.run}`, and ingest its files again."


def _archive(file: File) -> str:
    return file.archive


def _cuts(input_: Input) -> list[int]:
    return [shard.rows for shard in input_.shards]
