"""One run's intake: the files that it is given become jobs, and what those read is entered."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from chempipe.corpus.catalog import Catalog
from chempipe.corpus.ledger import Run
from chempipe.corpus.members import ARCHIVE, File, files_of
from chempipe.corpus.records import Source
from chempipe.errors import ChempipeError, InputError, UsageError
from chempipe.formats.input_names import AUTOMATIC, FORMATS
from chempipe.intake.jobs import Entry, IngestJob, Jobs, Span, content_bytes, is_archive, is_small
from chempipe.intake.matching import Matcher, with_options
from chempipe.intake.reading import Read
from chempipe.intake.repairs import Repairs, remedy_for
from chempipe.intake.series import Series
from chempipe.intake.unpack import Unpacker
from chempipe.intake.walk import Walk
from chempipe.locations import Location
from chempipe.progress import count, describe, say
from chempipe.workers.attempts import is_full

FEW_FILES = 20  # while a corpus has no more small files than this, each is an input of its own


class Intake:
    """Call `survey`, then `admit` the outcome of each of `jobs` in order, and then `finish`."""

    def __init__(
        self,
        run: Run,
        fail: Callable[[str], None],
        mix_years: bool = False,
        text_fields: Sequence[str] = (),
        input_format: str | None = None,
    ) -> None:
        if input_format not in (None, AUTOMATIC, *FORMATS):
            raise UsageError(
                f"{input_format}: not an input format. Give one of {', '.join(FORMATS)}."
            )
        fields = (text_fields,) if isinstance(text_fields, str) else tuple(text_fields)
        self._run, self._fail = run, fail
        self._catalog = catalog = Catalog(run, lend=True)
        self._matcher = Matcher(run.root, catalog, fields, input_format or "")
        self._series, self._repairs = Series(run, fail, mix_years), Repairs(run, catalog, fail)
        self._jobs = Jobs(run.staging, run.number, catalog.inputs)
        self._orders = itertools.count(Source.order_of(run.number, 0))
        self._waiting: list[Entry] = []
        self.size = self.content_size = 0  # of the files to read: as stored, and decompressed
        self.position = 0  # how much of `size` has gone into jobs
        self.passed_over = 0

    @property
    def unchanged(self) -> int:
        return self._matcher.unchanged

    def survey(self, locations: Sequence[Location]) -> None:
        """Find the files that are not in the corpus as they now are."""
        walk, met = Walk(self._run, self._fail), set()
        for entry in walk.files(locations):
            file = entry.file
            if not self._series.accepts(file) or file.identity in met:
                continue
            met.add(file.identity)
            try:
                if not self._matcher.is_current(file):
                    self._waiting.append(entry)
            except OSError as error:
                self._fail(describe(error))
        if self._waiting and (unlisted := self._catalog.unlisted):
            raise ChempipeError(
                f"{self._run.root}: a table in members/ is damaged, so which files the corpus has "
                f"is unknown. {remedy_for(unlisted[0])}"
            )
        self._catalog.commit()
        self.size = sum(max(entry.file.size, 0) for entry in self._waiting)
        self.content_size = sum(content_bytes(entry.file) for entry in self._waiting)
        self.passed_over = walk.passed_over

    def jobs(self) -> Iterator[IngestJob]:
        """Repairs, and then the new and changed files. Archives are read as jobs are asked for."""
        catalog = self._catalog
        leaving = (catalog.files[identity] for identity in self._matcher.leaving)
        yield from self._repairs.jobs({file.holder for file in leaving if catalog.is_alone(file)})
        share = self._has_many_small_files()
        self._waiting.reverse()
        while self._waiting:
            entry, start = self._waiting.pop(), self.position
            try:
                if is_archive(entry.file):
                    yield from self._archive_jobs(entry)
                else:
                    yield from self._file_jobs(entry, share)
            except (InputError, OSError) as error:
                if is_full(error):
                    raise
                self._fail(describe(error))
            self.position = start + max(entry.file.size, 0)
        yield from self._jobs.flush()

    def admit(self, job: IngestJob, read: Read | None) -> list[File]:
        """Enter what a job read, if it did. Return the files whose records are new."""
        job.clean_up()
        if not read or read.failures:
            self._matcher.incomplete.update(e.file.archive for e in job.entries if e.file.archive)
        if not read:
            return []
        if job.repair:
            return read.files if self._repairs.restore(job, read) else []
        entered = []
        for file in read.files:
            if file.format == ARCHIVE:
                self._close(file)
            elif self._matcher.enter(file):
                entered.append(file)
        nlm = job.source.nlm
        found = {nlm: None} if nlm in self._run.contents.refused else {}
        self._catalog.commit(read.staged, refused=found)
        return entered

    def rejections_path(self, file: File) -> str | None:
        """Where the corpus lists the rejected records of a file."""
        held = self._catalog.files.get(file.identity)
        stored = self._catalog.inputs[held.holder].rejections if held else None
        return str(self._run.root / stored.path) if stored else None

    def finish(self) -> None:
        self._catalog.commit()
        self._series.record_refused()

    def _has_many_small_files(self) -> bool:
        """Whether the corpus and this run together have enough for new ones to share shards."""
        if not self._waiting:
            return False
        catalog = self._catalog
        if (
            sum(input_.file_count for input_ in catalog.inputs.values() if input_.bundle)
            > FEW_FILES
        ):
            return True
        alone = (input_ for input_ in catalog.inputs.values() if not input_.bundle)
        held = (files_of(self._run.root, input_)[0] for input_ in alone)
        new = (e.file for e in self._waiting if e.file.identity not in catalog.files)
        small = (
            file for file in itertools.chain(held, new) if is_small(file) and not is_archive(file)
        )
        return any(itertools.islice(small, FEW_FILES, None))

    def _file_jobs(self, entry: Entry, share: bool) -> list[IngestJob]:
        """The jobs that are due once this file is taken. A changed file stays alone or bundled."""
        prepared = self._matcher.prepare(entry.file._replace(order=next(self._orders)))
        if not prepared:
            _discard(entry)
            return []
        file, old = prepared
        entry = entry._replace(file=file)
        was_alone = old is not None and self._catalog.is_alone(old)
        if entry.refusal or (is_small(file) and not was_alone and (share or old)):
            return self._jobs.shared(entry)
        return self._jobs.alone(entry, old.holder if old and was_alone else None)

    def _archive_jobs(self, entry: Entry) -> Iterator[IngestJob]:
        """Jobs for an archive's new and changed files. The last says that it has all been read."""
        matcher, start = self._matcher, self.position
        old = self._catalog.files.get(entry.file.path)
        archive = matcher.with_asked_options(with_options(entry.file, old or entry.file))
        unpacker = Unpacker(entry._replace(file=archive), self._run.staging)
        matcher.unpacked[archive.path] = unpacker.paths
        try:
            for inner in unpacker.entries():
                self.position = start + min(unpacker.position, max(archive.size, 0))
                if self._series.accepts(inner.file) and not matcher.is_current(inner.file):
                    yield from self._file_jobs(inner, share=True)
                else:
                    _discard(inner)
        finally:
            self.passed_over += unpacker.passed_over
        if not unpacker.paths:
            raise InputError(f"{archive.path}: this archive holds no input files. Check the path.")
        whole = archive._replace(format=ARCHIVE, order=next(self._orders))
        yield from self._jobs.shared(Entry(whole, ""))

    def _close(self, archive: File) -> None:
        """Drop what has gone from an archive, and list it as read unless it must be read again."""
        catalog, matcher = self._catalog, self._matcher
        files, present = catalog.in_archive(archive.path), matcher.unpacked[archive.path]
        usable = any(file.format for file in files if file.path in present)
        # An archive with nothing usable in it changes nothing.
        gone = [file for file in files if (file.path in present) != usable]
        if gone and usable:
            say(f"{archive.path}: it no longer holds {count(len(gone), 'file')}, now removed.")
        for file in (
            *gone,
            *filter(None, [catalog.files.get(archive.path)]),
        ):
            catalog.drop(file)
        if usable and archive.path not in matcher.incomplete:
            catalog.add(archive)


def _discard(entry: Entry) -> None:
    if isinstance(entry.content, Span):
        entry.content.path.unlink()
