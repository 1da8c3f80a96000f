"""Adding, moving and dropping a corpus's files, whether they have inputs of their own or not."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from chempipe.corpus.bundling import Part, rebundle
from chempipe.corpus.ledger import Run
from chempipe.corpus.members import File, files_of, stage_members, with_members, with_only_file
from chempipe.corpus.parquet import DamageError, Stored, find_fault, staged_path
from chempipe.corpus.records import Input, Mentions, Tags
from chempipe.corpus.shards import fill

_SCANT = 0.25  # of a shard: a new bundle with less joins one that is there


@dataclass(kw_only=True)
class _Change:
    """One line of the ledger, and the staged files that it names."""

    files: list[Stored] = field(default_factory=list)
    inputs: dict[str, Input | None] = field(default_factory=dict)
    mentions: dict[str, Mentions | None] = field(default_factory=dict)
    tags: dict[str, Tags | None] = field(default_factory=dict)
    obsolete: list[Stored] = field(default_factory=list)  # large files that only this run has known


class Catalog:
    """The files of a corpus. Changes show here at once, and `commit` records them together.

    With `lend`, the mentions of dropped files stay until the next `annotate` has reused them.
    """

    def __init__(self, run: Run, lend: bool) -> None:
        self._run, self._lend = run, lend
        self.inputs = {input_.source.name: input_ for input_ in run.inputs()}
        self.unlisted: list[Input] = []  # bundles whose table of files is damaged
        self._edits: dict[str, dict[int, File | None]] = defaultdict(dict)  # by holder and order
        self._added: dict[int, File] = {}
        self._discarded: list[Input] = []

    @cached_property
    def files(self) -> dict[str, File]:
        """By `File.identity`."""
        files: dict[str, File] = {}
        for input_ in self.inputs.values():
            try:
                files.update((file.identity, file) for file in files_of(self._run.root, input_))
            except DamageError:
                self.unlisted.append(input_)
        return files

    @cached_property
    def _archived(self) -> dict[str, set[str]]:
        archived = defaultdict(set)
        for file in self.files.values():
            if file.archive:
                archived[file.archive].add(file.identity)
        return archived

    def in_archive(self, path: str) -> list[File]:
        found = map(self.files.get, self._archived.get(path, ()))
        return [file for file in found if file and file.archive == path]

    def is_alone(self, file: File) -> bool:
        """Whether a file is an input of its own."""
        return file.holder in self.inputs and not self.inputs[file.holder].members

    def fault(self, input_: Input) -> str | None:
        """What is wrong with an input's stored files, if anything."""
        return next(filter(None, (find_fault(self._run.root, f) for f in input_.files)), None)

    def add(self, file: File) -> None:
        """Keep a file of the staged input that the next `commit` is given."""
        self._added[file.order] = file
        self._list(file)

    def drop(self, file: File) -> None:
        self._edit(file, None)

    def move(self, file: File, to: File) -> None:
        """Note that a file's records now come from another place."""
        self._edit(file, to)
        self._list(to)

    def drop_unlisted(self, bundle: Input) -> None:
        """Drop a whole bundle, without knowing its files."""
        self._discarded.append(bundle)

    def commit(self, staged: Input | None = None, **changes: Any) -> None:
        """Record all changes so far as one, which a crash leaves whole or undone."""
        run, change = self._run, _Change()
        added, self._added = list(self._added.values()), {}
        new = self._trimmed(staged, added) if staged and added else None
        host = self._host(new) if new else None
        for name in dict.fromkeys([*self._edits, *filter(None, [host])]):
            guest = Part(new, added, staged=True) if new and name == host else None
            self._revise(change, self.inputs[name], self._edits.pop(name, {}), guest)
        while self._discarded:
            self._retire(change, self._discarded.pop())
        if host:
            self.files.update((file.identity, file._replace(holder=host)) for file in added)
        elif new:
            self._enter(change, new, new.files)
        fields = {"inputs": change.inputs, "mentions": change.mentions, "tags": change.tags}
        if changes := {name: value for name, value in (fields | changes).items() if value}:
            run.record(change.files, **changes)
            run.discard(file for file in change.obsolete if file not in change.files)
        for file in (file for input_ in (staged, new) if input_ for file in input_.files):
            staged_path(run.staging, file).unlink(missing_ok=True)

    def _list(self, file: File) -> None:
        self.files[file.identity] = file
        if file.archive:
            self._archived[file.archive].add(file.identity)

    def _edit(self, file: File, to: File | None) -> None:
        if self.files.pop(file.identity, None) is None:
            return
        if file.order not in self._added:
            self._edits[file.holder][file.order] = to
        elif to:
            self._added[file.order] = to
        else:
            del self._added[file.order]
        if archive := self.files.get(file.archive):  # which is no longer here as it was read
            self.drop(archive)

    def _trimmed(self, staged: Input, files: list[File]) -> Input:
        """A staged input with only these of its files."""
        if not staged.members:
            return with_only_file(staged, files[0])
        counts = (sum(f.rows for f in files), sum(f.deletions + f.rejected for f in files))
        if counts == (staged.rows, staged.deletions + staged.rejected):
            return with_members(staged, self._run.staging, files)
        return rebundle(self._run, staged.source, [Part(staged, files, staged=True)])[0]

    def _host(self, new: Input) -> str | None:
        """The bundle that a scant one joins: one that changes anyway, or the last with room."""
        if not new.members or fill(new) >= _SCANT:
            return None
        changing = (self.inputs[name] for name in self._edits)
        roomy = (input_ for input_ in reversed(self.inputs.values()) if fill(input_, new) <= 1)
        for hosts in changing, roomy:
            for input_ in hosts:
                if input_.members and not self.fault(input_):
                    return input_.source.name
        return None

    def _revise(
        self, change: _Change, old: Input, edits: dict[int, File | None], guest: Part | None
    ) -> None:
        """Apply an input's edits, and add a guest's files. Shards are rewritten only if need be."""
        run, held = self._run, files_of(self._run.root, old)
        kept = list(filter(None, (edits.get(file.order, file) for file in held)))
        dropped = [file for file in held if not edits.get(file.order, file)]
        joining = guest.files if guest else []
        if not kept and not joining:
            self._retire(change, old)
        elif not old.members:
            self._enter(change, with_only_file(old, kept[0]), [])
        elif not any(file.has_records for file in (*dropped, *joining)):
            new = with_members(old, run.staging, [*kept, *joining])
            self._enter(change, new, filter(None, [new.members]))
        else:
            parts = [Part(old, kept), *filter(None, [guest])]
            new, mentions = rebundle(run, replace(old.source, run=run.number), parts)
            self._retire(change, old, dropped)
            self._enter(change, new, [*new.files, *(record.file for record in mentions.values())])
            change.mentions |= mentions

    def _enter(self, change: _Change, input_: Input, files: Iterable[Stored]) -> None:
        self.inputs[input_.source.name] = change.inputs[input_.source.key] = input_
        change.files += files

    def _retire(self, change: _Change, old: Input, dropped: list[File] | None = None) -> None:
        """A bundle that lives on in another keeps a list of only the files that it `dropped`."""
        run, source = self._run, old.source
        del self.inputs[source.name]
        shards = dict.fromkeys(shard.key for shard in old.shards)
        change.tags |= shards
        if source.run == run.number:  # no export has shown it, so it needs no history
            change.inputs[source.key] = None
            change.mentions |= shards
            change.obsolete += (shard.file for shard in old.shards)
            change.obsolete += (
                run.contents.mentions[k].file for k in shards.keys() & run.contents.mentions.keys()
            )
            return
        if not self._lend or dropped == []:
            change.mentions |= shards
        if dropped is not None:
            members = stage_members(run.staging, source.name, dropped) if dropped else None
            change.files += filter(None, [members])
            old = replace(old, members=members, file_count=len(dropped))
        change.inputs[source.key] = replace(old, retired=run.number)
