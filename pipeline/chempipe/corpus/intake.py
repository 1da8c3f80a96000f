"""How inputs enter and leave the ledger: new, unchanged, moved, changed, damaged or removed."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from chempipe.corpus.files import checksum
from chempipe.corpus.ledger import Run
from chempipe.corpus.nlm import nlm_name, year_of
from chempipe.corpus.parquet import find_fault
from chempipe.corpus.records import Input, Source
from chempipe.corpus.shards import IngestJob
from chempipe.errors import InputError, UsageError
from chempipe.formats.read import open_bytes
from chempipe.progress import describe, say

_SUFFIXES = re.compile(r"(\.bioc)?(\.[a-z]\w{0,7})?(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)


class Intake:
    def __init__(self, run: Run, fail: Callable[[str], None]) -> None:
        self._run, self._fail = run, fail
        self._held = {_identity(input_.source): input_ for input_ in run.inputs()}
        self._names = {input_.source.name.casefold() for input_ in self._held.values()}
        self._repeats: dict[str, int] = defaultdict(lambda: 1)
        self._by_size = defaultdict(list)
        for input_ in self._held.values():
            self._by_size[input_.source.size].append(input_)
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
        jobs = {}
        for position, (identity, file) in enumerate(distinct.items()):
            try:
                if source := self._source_to_read(file, position):
                    jobs[identity] = self._job(source, file)
            except OSError as error:
                self._fail(describe(error))
        damaged = (input_ for identity, input_ in self._held.items() if identity not in jobs)
        return [*filter(None, map(self._repair, damaged)), *jobs.values()]

    def admit(self, new: Input) -> None:
        old, run = self._held.get(_identity(new.source)), self._run
        changes: dict[str, object] = {"inputs": {new.source.key: new}}
        if old and old.source.key != new.source.key:
            changes["inputs"] = {old.source.key: _retired(old, run), new.source.key: new}
            changes["tags"] = _dropping(old)
            say(f"{new.source.path}: changed since it was ingested, and replaces its earlier self.")
        elif old and (old.keys != new.keys or _cuts(old) != _cuts(new)):  # another release read it
            changes |= {"tags": _dropping(old), "mentions": _dropping(old)}
        run.record(new.files, **changes)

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
        path, status = file.resolve(), file.stat()
        seen = Source(
            name="",
            path=str(path),
            nlm=nlm_name(file.name),
            run=self._run.number,
            position=position,
            size=status.st_size,
            times=(status.st_mtime_ns, status.st_ctime_ns),
        )
        old = self._held.get(_identity(seen))
        same = self._same_content(seen, old)
        if not same:
            return replace(seen, name=old.source.name if old else self._new_name(file, seen.nlm))
        self.unchanged += 1
        source = replace(same.source, path=seen.path, times=seen.times)
        if source != same.source:
            del self._held[_identity(same.source)]
            self._held[_identity(source)] = replace(same, source=source)
            self._run.record(inputs={source.key: self._held[_identity(source)]})
        return None

    def _same_content(self, seen: Source, old: Input | None) -> Input | None:
        """The input that this file already is: the one of its identity, or one that has moved."""
        if old and (old.source.size, old.source.times) == (seen.size, seen.times):
            return old
        if old:
            candidates = [old] if old.source.size == seen.size else []
        else:
            candidates = [
                input_
                for input_ in self._by_size[seen.size]
                if not (seen.nlm or input_.source.nlm or Path(input_.source.path).exists())
                and input_.source.path in self._held
            ]
        sha256 = checksum(Path(seen.path)) if candidates else None
        return next((input_ for input_ in candidates if input_.sha256 == sha256), None)

    def _repair(self, input_: Input) -> IngestJob | None:
        faults = (find_fault(self._run.root, file) for file in input_.files)
        if not (fault := next(filter(None, faults), None)):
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
