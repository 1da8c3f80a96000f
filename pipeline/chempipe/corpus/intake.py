"""How inputs enter and leave the ledger: new, unchanged, moved, changed, damaged or removed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from chempipe.corpus.copies import Copies, is_in_place
from chempipe.corpus.files import checksum
from chempipe.corpus.ledger import Run
from chempipe.corpus.nlm import nlm_name, year_of
from chempipe.corpus.parquet import find_fault
from chempipe.corpus.records import Input, Source
from chempipe.corpus.shards import IngestJob
from chempipe.errors import InputError, UsageError
from chempipe.formats.read import open_bytes
from chempipe.formats.read.streams import COMPRESSED, file_id, uncompressed_name
from chempipe.progress import describe, say

_SUFFIXES = re.compile(r"(\.bioc)?(\.[a-z]\w{0,7})?(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)
_NAMED_BY_FILE = ("text", "jats")  # formats whose documents may take the file's name as their id
_WITH_FIELDS = ("table", "json")
_COPIES_SHOWN = 10


class Intake:
    """Decides which of a run's files to read, and enters those that were read in the ledger."""

    def __init__(
        self, run: Run, fail: Callable[[str], None], text_fields: Sequence[str] = ()
    ) -> None:
        self._run, self._fail = run, fail
        self._text_fields = (text_fields,) if isinstance(text_fields, str) else tuple(text_fields)
        self._held = {_identity(input_.source): input_ for input_ in run.inputs()}
        self._names = {input_.source.name.casefold() for input_ in self._held.values()}
        self._repeats: dict[str, int] = defaultdict(lambda: 1)
        self._copies = Copies(run)
        self._replaces: dict[str, Input] = {}  # what each job supersedes, by its `Source.key`
        self._leaving: set[str] = set()  # the keys of those inputs
        self._copies_found = 0
        self._nlm_given: dict[str, str] = {}  # name to path
        self.unchanged = 0

    def plan(self, files: Iterable[Path], mix_years: bool) -> list[IngestJob]:
        """Jobs for the files that are new or changed, and for inputs whose shards are damaged."""
        distinct: dict[str, Path] = {}
        for file in files:
            first = distinct.setdefault(nlm_name(file.name) or str(file.resolve()), file)
            if first.resolve() != file.resolve():
                self._pass_over(file, first)
        if not mix_years:
            self._check_years(distinct.values())
        self._nlm_given = {n: str(f.resolve()) for n, f in distinct.items() if nlm_name(f.name)}
        jobs = {}
        # Known files first: an input that is about to change is no original for a copy.
        ordered = sorted(enumerate(distinct.items()), key=lambda item: item[1][0] not in self._held)
        for position, (_, file) in ordered:
            try:
                if source := self._source_to_read(file, position):
                    jobs[position] = self._job(source, file)
            except OSError as error:
                self._fail(describe(error))
        staying = (i for i in self._held.values() if i.source.key not in self._leaving)
        return [*filter(None, map(self._repair, staying)), *(jobs[n] for n in sorted(jobs))]

    def admit(self, new: Input) -> bool:
        """Enter a file that was read. Return False if its records were in the corpus already."""
        run, key = self._run, new.source.key
        changes: dict[str, object] = {"inputs": {key: new}}
        if repaired := run.contents.inputs.get(key):
            if repaired.keys != new.keys or _cuts(repaired) != _cuts(new):  # by another release
                changes |= {"tags": _dropping(repaired), "mentions": _dropping(repaired)}
            run.record(new.files, **changes)
            return True

        if new.source.nlm in run.contents.refused:
            changes["refused"] = {new.source.nlm: None}
        old, same = self._replaces.get(key), self._copies.with_records_of(new)
        if old and old in same and not self._fault(old):
            self._leaving.remove(old.source.key)
            self._follow(old, new.source, new.sha256)
            return False
        original = None if new.source.nlm else next(iter(self._staying(same)), None)
        if old:
            entered = {} if original else {key: new}
            changes["inputs"] = {old.source.key: _retired(old, run), **entered}
            changes["tags"] = _dropping(old)
            say(
                f"{new.source.path}: changed since it was ingested, and replaces its earlier self."
                if _identity(old.source) == _identity(new.source)
                else f"{new.source.path}: takes the place of {old.source.path}."
            )
        if original:
            if old:
                run.record([], **changes)
            self._take_as_copy(original, new.source, new.sha256)
            return False
        run.record(new.files, **changes)
        self._copies.add(new)
        return True

    def finish(self) -> None:
        """Record the NLM files that were given and could not be read, so they count as missing."""
        contents = self._run.contents
        known = {input_.source.nlm for input_ in self._run.inputs()} | contents.refused.keys()
        refused = {name: path for name, path in self._nlm_given.items() if name not in known}
        if refused and contents.run:
            self._run.record(refused=refused)

    def _pass_over(self, file: Path, first: Path) -> None:
        """Two files have one NLM name, as one and its unpacked copy do."""
        try:
            same = _beginning(file) == _beginning(first)
        except InputError:
            same = False
        if same:
            say(f"{file}: passed over, since {first} is the same NLM file.")
        else:
            self._fail(
                f"{file}: not read. It is named as the same NLM file as {first}, but their content "
                "differs. Remove the wrong one, or rename it."
            )

    def _source_to_read(self, file: Path, position: int) -> Source | None:
        """Describe a file that must be read, or return None if the corpus has its content."""
        path, status = file.resolve(), file.stat()
        seen = Source(
            name="",
            path=str(path),
            nlm=nlm_name(file.name),
            run=self._run.number,
            position=position,
            size=status.st_size,
            times=(status.st_mtime_ns, status.st_ctime_ns),
            text_fields=self._text_fields,
        )
        if old := self._held.get(_identity(seen)):
            at_path = replace(old, source=replace(old.source, path=seen.path))
            if self._reads_as_asked(old) and is_in_place(at_path):
                self._follow(old, replace(seen, text_fields=old.source.text_fields), old.sha256)
                return None
            return self._successor(old, seen, old.source.name)
        if seen.nlm:
            return replace(seen, name=self._new_name(file, seen.nlm))

        same = self._staying(self._copies.with_bytes_of(seen))
        for input_ in same:
            renamed = file_id(Path(input_.source.path)) != file_id(path)
            if not (renamed and input_.format in _NAMED_BY_FILE):
                if not self._reads_as_asked(input_):
                    return self._successor(input_, seen, input_.source.name)
                fields = input_.source.text_fields
                self._take_as_copy(input_, replace(seen, text_fields=fields), input_.sha256)
                return None
        for input_ in self._staying(self._under_other_compression(path)):
            if not Path(input_.source.path).exists():
                return self._successor(input_, seen, input_.source.name)
        name = self._new_name(file, None)
        gone = next((input_ for input_ in same if not is_in_place(input_)), None)
        return self._successor(gone, seen, name) if gone else replace(seen, name=name)

    def _reads_as_asked(self, input_: Input) -> bool:
        fields = input_.source.text_fields
        return input_.format not in _WITH_FIELDS or self._text_fields in ((), fields)

    def _staying(self, inputs: Iterable[Input]) -> list[Input]:
        return [input_ for input_ in inputs if input_.source.key not in self._leaving]

    def _under_other_compression(self, path: Path) -> list[Input]:
        """The inputs that compressing or decompressing could have turned into this file."""
        bare = f"{path.parent / uncompressed_name(path)}"
        return list(filter(None, (self._held.get(bare + suffix) for suffix in ("", *COMPRESSED))))

    def _successor(self, old: Input, seen: Source, name: str) -> Source:
        """Plan for a file to supersede an input once it has been read."""
        source = replace(seen, name=name, text_fields=seen.text_fields or old.source.text_fields)
        self._replaces[source.key] = old
        self._leaving.add(old.source.key)
        return source

    def _take_as_copy(self, original: Input, seen: Source, sha256: str) -> None:
        """Pass over a file with an input's content, or follow the input there if it has moved."""
        if original.source.nlm or is_in_place(original):
            self.unchanged += 1
            message = f"passed over, since it has the content of {original.source.path}"
        else:
            self._follow(original, seen, sha256)
            message = f"known by its content as the input that was at {original.source.path}"
        self._copies_found += 1
        if self._copies_found <= _COPIES_SHOWN:
            say(f"{seen.path}: {message}.")
        elif self._copies_found == _COPIES_SHOWN + 1:
            say("More files are copies of inputs, or have moved. They count as unchanged.")

    def _follow(self, input_: Input, seen: Source, sha256: str) -> None:
        """Note the file that now holds an input's unchanged records."""
        self.unchanged += 1
        held = input_.source
        source = replace(seen, name=held.name, nlm=held.nlm, run=held.run, position=held.position)
        if source != held:
            moved = replace(input_, source=source, sha256=sha256)
            self._held.pop(_identity(held), None)
            self._held[_identity(source)] = moved
            self._run.record(inputs={source.key: moved})

    def _fault(self, input_: Input) -> str | None:
        return next(filter(None, (find_fault(self._run.root, f) for f in input_.files)), None)

    def _repair(self, input_: Input) -> IngestJob | None:
        if not (fault := self._fault(input_)):
            return None
        path = Path(input_.source.path)
        if path.is_file() and checksum(path) == input_.sha256:
            say(f"{fault}. Reading {path} again.")
            return self._job(input_.source, path)
        self._fail(
            f"{fault}, and its input {path} has gone or changed. "
            "Run `chempipe ingest` or `chempipe remove` on that input."
        )
        return None

    def _job(self, source: Source, given: Path) -> IngestJob:
        return IngestJob(source=source, given=given.absolute(), staging=self._run.staging)

    def _new_name(self, file: Path, nlm: str | None) -> str:
        stem = re.sub(r"[^\w.-]+", "_", _SUFFIXES.sub("", file.name, count=1)).strip("._-")
        name = stem = nlm or stem.encode()[:100].decode(errors="ignore") or "input"
        while name.casefold() in self._names:
            self._repeats[stem] += 1
            name = f"{stem}_{self._repeats[stem]}"
        self._names.add(name.casefold())
        return name

    def _check_years(self, files: Iterable[Path]) -> None:
        held = (input_.source.nlm for input_ in self._held.values())
        years = {year_of(name): name for name in held if name}
        for file in files:
            if name := nlm_name(file.name):
                if years and year_of(name) not in years:
                    raise UsageError(
                        f"{file} and {years[max(years)]} belong to different baseline years. NLM "
                        "drops records between years without a delete, so those would stay live. "
                        "Start a new --corpus for each year, or give --mix-years."
                    )
                years[year_of(name)] = name


def _beginning(file: Path) -> bytes:
    with open_bytes(file) as stream:
        return stream.read(1 << 20)


def _identity(source: Source) -> str:
    return source.nlm or source.path


def _retired(input_: Input, run: Run) -> Input:
    return replace(input_, retired=run.number)


def _dropping(input_: Input) -> dict[str, None]:
    return dict.fromkeys(shard.key for shard in input_.shards)


def _cuts(input_: Input) -> list[int]:
    return [shard.rows for shard in input_.shards]
