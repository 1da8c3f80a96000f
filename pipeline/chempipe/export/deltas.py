"""What a copy of an earlier run's export needs, to equal the export of this one.

The copy drops the ids in deleted.txt, and then puts the delta's documents in place of all that it
has with their ids. So ids are compared as they are exported, and if any document with an id has
changed, every live one that has the id is sent.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.history import outline_column
from chempipe.corpus.keys import KEYS_VERSION
from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import CITATION, OTHER, Fates, by_shard, key_column, kinds, resolve
from chempipe.corpus.parquet import find_fault, read_table
from chempipe.corpus.records import Array, Input, Mask
from chempipe.corpus.unique_ids import count_earlier_uses
from chempipe.errors import ChempipeError, UsageError
from chempipe.export.selection import Selection, find_among
from chempipe.formats.write.ids import exported_ids, passage_ids, without_passage
from chempipe.formats.write.strings import concat

_RECORDS = pa.schema(
    [
        ("id", pa.string()),  # as exported, before a full text is cut into passages
        ("origin", pa.int32()),  # CITATION or FULL_TEXT for a keyed record, else its input's number
        ("hash", pa.uint64()),  # of the origin, and of all that is exported but the mentions
        ("passages", pa.int32()),  # how many, where the export depends on that
    ]
)
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)  # any large odd numbers
_FULL_TEXT_FORMATS = ("bioc-xml", "bioc-json", "jats", "text")  # in release 0.1.0


def check_run(ledger: Ledger, since: int | None) -> None:
    if since is not None and since > ledger.contents.run:
        raise UsageError(
            f"--changed-since {since}: the last run on {ledger.root} was {ledger.contents.run}. "
            "Give the `run` from the manifest.json of the export that you have."
        )


class Delta:
    """`deleted` has the lines of deleted.txt, and `rows` what to write, by format and shard."""

    def __init__(
        self, ledger: Ledger, now: Fates, since: int, selections: Sequence[Selection]
    ) -> None:
        for input_ in ledger.inputs(since):
            if input_.retired and (fault := find_fault(ledger.root, input_.keys, thorough=True)):
                raise ChempipeError(f"{fault}, so run {since} cannot be recalled. Export in full.")
        before = resolve(ledger, since)
        renewed = None if ledger.contents.annotator_run > since else _renewed(ledger, now, since)
        changes = {s.options.format: _Changes(ledger, before, now, renewed, s) for s in selections}
        deleted = pc.unique(pa.concat_arrays([one.deleted for one in changes.values()]))
        order = pa.table({"size": pc.binary_length(deleted), "id": deleted})
        self.deleted = order.sort_by([("size", "ascending"), ("id", "ascending")])["id"]
        self.rows = {name: one.rows_to_send(deleted) for name, one in changes.items()}


def _renewed(ledger: Ledger, now: Fates, since: int) -> dict[str, Mask]:
    """For each input, the live records whose text was annotated after run `since`."""
    renewed = {}
    for input_ in now.inputs:
        rows = np.zeros(input_.rows, np.bool_)
        for shard, part in by_shard(input_, rows):
            record = ledger.mentions(shard)
            if record and record.run > since:
                table = read_table(ledger.root, record.file, ["row", "run"])
                part[table["row"].to_numpy()[table["run"].to_numpy() > since]] = True
        renewed[input_.source.key] = rows & now.live(input_)
    return renewed


class _Export:
    """The export of one run, in one format, as far as the inputs' keys tell it."""

    def __init__(
        self, ledger: Ledger, selection: Selection, origins: dict[str, int], fates: Fates
    ) -> None:
        self._root: Path = ledger.root
        self._selection, self._options, self._origins = selection, selection.options, origins
        self._uses = count_earlier_uses(ledger, fates) if self._options.by_passage else {}

    def uses(self, input_: Input) -> Array:
        """For each record, how many had its id before it, where that makes a new id."""
        uses = np.zeros(input_.rows, np.int32)
        for shard, part in by_shard(input_, uses):
            part[:] = self._uses.get(shard.key, 0)
        return uses

    def ids(self, input_: Input, rows: Mask) -> pa.StringArray:
        ids = key_column(self._root, input_, "id").filter(rows).combine_chunks()
        return exported_ids(ids, self._options, self.uses(input_)[rows])

    def records(self, parts: Iterable[tuple[Input, Mask]]) -> pa.Table:
        """The `_RECORDS` of those of these rows that are selected."""
        batches = (self._batch(input_, rows) for input_, rows in parts if rows.any())
        return pa.Table.from_batches(batches, _RECORDS)

    def _batch(self, input_: Input, rows: Mask) -> pa.RecordBatch:
        options, rows = self._options, rows & self._selection.choose(input_)
        origins = kinds(self._root, input_)[rows].astype(np.int32)
        origins[origins == OTHER] = self._origins[input_.source.name]
        column = "text_hash" if options.text_only else "record_hash"
        hashes = key_column(self._root, input_, column).to_numpy()[rows]
        hashes += _MIXERS[0] * origins.astype(np.uint64)
        hashes += _MIXERS[1] * self.uses(input_)[rows].astype(np.uint64)
        if (options.years or options.language) and _forgotten(input_):
            hashes = ~hashes  # it may not have been selected, so nothing counts as its equal
        passages = np.zeros_like(origins)
        cut = input_.keys_version == KEYS_VERSION or input_.format in _FULL_TEXT_FORMATS
        if options.by_passage and cut:
            if (counts := outline_column(self._root, input_, "passages")) is None:
                raise ChempipeError(
                    f"{input_.source.path}: release 0.1.0 replaced or removed it, and kept no "
                    f"record of its ids under --profile {options.profile}. Export in full."
                )
            passages = counts.to_numpy()[rows]
        return pa.record_batch([self.ids(input_, rows), origins, hashes, passages], _RECORDS)


class _Changes:
    """The ids whose documents differ between two runs' exports, in one format.

    `renewed` is None if the model or the dictionary has changed, so that every document is sent.
    """

    def __init__(
        self,
        ledger: Ledger,
        before: Fates,
        now: Fates,
        renewed: dict[str, Mask] | None,
        selection: Selection,
    ) -> None:
        inputs = {input_.source.key: input_ for input_ in before.inputs + now.inputs}
        origins = {i.source.name: number for number, i in enumerate(inputs.values(), OTHER)}
        old, new = (_Export(ledger, selection, origins, fates) for fates in (before, now))
        self._now, self._new, self._by_passage = now, new, selection.options.by_passage

        def same(input_: Input) -> Mask:
            """The records that were live then, and are now under the same id."""
            rows = before.live(input_) & now.live(input_)
            return rows & (old.uses(input_) == new.uses(input_)) if self._by_passage else rows

        left = old.records((i, before.live(i) & ~same(i)) for i in before.inputs)
        arriving = [(i, rows) for i in now.inputs if (rows := now.live(i) & ~same(i)).any()]
        arrived = new.records(arriving if len(left) or renewed is not None else [])
        self._changed: pa.Table | None = None
        if renewed is not None:
            anew = [(i, renewed[i.source.key]) for i in now.inputs if renewed[i.source.key].any()]
            self._changed = pa.concat_tables([_unmatched(left, arrived), new.records(anew)])
            self._altered = {input_.source.key for input_, _ in arriving + anew}

        if not selection.options.chooses_by_mentions:
            (ids, places), (_, successors) = _parts(left), _parts(arrived)
            self.deleted = ids.filter(pc.invert(pc.is_in(places, successors)))
        elif self._changed is None:
            self.deleted = _parts(old.records((i, before.live(i)) for i in before.inputs))[0]
        else:  # any changed document may have dropped out, and its earlier mentions are unknown
            stayed = new.records((input_, rows & same(input_)) for input_, rows in anew)
            former = pa.concat_tables([left, stayed])
            self.deleted = _parts(former.filter(pc.is_in(former["id"], self._changed["id"])))[0]

    def rows_to_send(self, deleted: pa.StringArray) -> dict[str, Mask]:
        """By shard, the live rows that have a changed id, or one that any format deletes."""
        if self._changed is None:
            return {shard.key: live for shard, live in self._now.shards()}
        changed = pc.unique(self._changed["id"])
        deleted = without_passage(deleted) if self._by_passage else deleted
        others = deleted.filter(pc.invert(pc.is_in(deleted, changed)))
        # One citation is live for each PMID, so a day's update reads no other of PubMed's files.
        everywhere = len(others) or (self._changed["origin"].to_numpy() != CITATION).any()
        inputs = {
            input_.source.key: input_
            for input_ in self._now.inputs
            if everywhere or not input_.keyed or input_.source.key in self._altered
        }
        ids = {key: self._new.ids(i, np.ones(i.rows, np.bool_)) for key, i in inputs.items()}
        return {
            shard.key: rows
            for key, found in find_among(ids, pa.concat_arrays([changed, others])).items()
            for shard, rows in by_shard(inputs[key], found & self._now.live(inputs[key]))
        }


def _forgotten(input_: Input) -> bool:
    return bool(input_.retired) and input_.keys_version != KEYS_VERSION


def _unmatched(left: pa.Table, arrived: pa.Table) -> pa.Table:
    """The records whose hash did not leave exactly as often as it arrived."""
    both = pa.concat_tables([left, arrived])
    _, groups = np.unique(both["hash"].to_numpy(), return_inverse=True)
    balance = np.bincount(groups, np.repeat([-1, 1], [len(left), len(arrived)]))
    return both.filter(balance[groups] != 0)


def _parts(records: pa.Table) -> tuple[pa.StringArray, pa.StringArray]:
    """The ids that the records are exported under; and the same, each joined to its origin."""
    sources, ids = passage_ids(records["id"].combine_chunks(), records["passages"].to_numpy())
    return ids, concat(records["origin"].to_numpy()[sources], " ", ids)
