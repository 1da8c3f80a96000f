"""Stored mentions, and their reuse when a record is replaced by one with the same text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import Fates, by_shard, key_column
from chempipe.corpus.parquet import DamageError, Stored, read_table, stage_table
from chempipe.corpus.records import Array, Input, Mask, Mentions, Shard, pack, unpack
from chempipe.corpus.shards import addresses
from chempipe.schema import MENTION

# A row for each annotated document, in the shard's order. The file has `shard` too.
ANNOTATED = pa.schema([("row", pa.int32()), ("run", pa.int32()), ("mentions", pa.list_(MENTION))])

_GROUP_ROWS = 512  # small, since a day's update borrows a few rows from each of many files
_REPEATING = ["shard", "run", "mentions.list.element.type", "mentions.list.element.passage"]


@dataclass(frozen=True, kw_only=True)
class Loan:
    """Rows of another shard's mentions that fit rows of this one."""

    file: Stored
    positions: Array  # in the file
    rows: Array  # in the shard that borrows


@dataclass(frozen=True, kw_only=True)
class Need:
    shard: Shard
    rows: Mask  # live, and not annotated
    loans: list[Loan]


def stage_mentions(
    staging: Path, shard: Shard, table: pa.Table, annotator: str, run: int
) -> Mentions:
    rows = table["row"].to_numpy()
    stored = table.add_column(0, "shard", addresses(shard.key, rows)["shard"])
    options = {"row_group_size": _GROUP_ROWS, "use_dictionary": _REPEATING}
    file = stage_table(staging, f"mentions/{shard.name}", stored, **options)
    present = np.zeros(shard.rows, np.bool_)
    present[rows] = True
    return Mentions(file=file, annotator=annotator, run=run, rows=pack(present))


def read_mentions(root: Path, file: Stored, row_groups: Sequence[int] | None = None) -> pa.Table:
    table = read_table(root, file, ANNOTATED.names, row_groups)
    if table["mentions"].type.value_type.num_fields < MENTION.num_fields:
        table = table.set_column(
            2, "mentions", _with_all_fields(table["mentions"].combine_chunks())
        )
    return table.cast(ANNOTATED)


def _with_all_fields(lists: pa.ListArray) -> pa.ListArray:
    """Release 0.1.0 stored no `names`, `linked_by` or `sentence`. They read as unknown."""
    old = lists.values
    concepts = old.field("concepts")
    names = pa.ListArray.from_arrays(concepts.offsets, pa.nulls(len(concepts.values), pa.string()))
    known = dict(zip(old.type.names, old.flatten(), strict=True)) | {"names": names}
    columns = [known.get(field.name, pa.nulls(len(old), field.type)) for field in MENTION]
    return pa.ListArray.from_arrays(
        lists.offsets, pa.StructArray.from_arrays(columns, MENTION.names)
    )


def borrow(root: Path, loan: Loan) -> pa.Table:
    """The borrowed rows. There are none if their file is damaged: they are annotated anew."""
    groups, group = np.unique(loan.positions // _GROUP_ROWS, return_inverse=True)
    try:
        table = read_mentions(root, loan.file, groups.tolist())
    except DamageError:
        return ANNOTATED.empty_table()
    table = table.take(group * _GROUP_ROWS + loan.positions % _GROUP_ROWS)
    return table.set_column(0, "row", pa.array(loan.rows, pa.int32()))


def find_needs(ledger: Ledger, fates: Fates, annotator: str) -> list[Need]:
    needs, lenders = [], None
    for input_ in fates.inputs:
        hashes = None
        for number, (shard, live) in enumerate(by_shard(input_, fates.live(input_))):
            rows = live & ~ledger.annotated(shard, annotator)
            if not rows.any():
                continue
            lenders = lenders or _Lenders(ledger, fates, annotator)
            loans = []
            if lenders.files:
                hashes = hashes or _text_hashes(ledger, input_)
                loans = lenders.find(hashes[number], np.flatnonzero(rows))
            needs.append(Need(shard=shard, rows=rows, loans=loans))
    return needs


class _Lenders:
    """Annotated rows that are no longer live. A run adds none, so a resumed one finds the same."""

    def __init__(self, ledger: Ledger, fates: Fates, annotator: str) -> None:
        self.files: list[Stored] = []
        found, positions = [np.empty(0, np.uint64)], [np.empty(0, np.intp)]
        for input_ in ledger.contents.inputs.values():
            hashes = None
            for number, (shard, live) in enumerate(by_shard(input_, fates.live(input_))):
                record = ledger.mentions(shard, annotator)
                if not record or live.all():
                    continue
                rows = np.flatnonzero(unpack(record.rows, shard.rows))
                spare = np.flatnonzero(~live[rows])
                if len(spare) and (hashes := hashes or _text_hashes(ledger, input_)):
                    self.files.append(record.file)
                    found.append(hashes[number][rows[spare]])
                    positions.append(spare)
        owners = np.repeat(np.arange(len(self.files)), [len(part) for part in found[1:]])
        self._hashes, first = np.unique(np.concatenate(found), return_index=True)
        self._owners, self._positions = owners[first], np.concatenate(positions)[first]

    def find(self, hashes: Array, rows: Array) -> list[Loan]:
        places = self._hashes.searchsorted(hashes[rows]).clip(max=len(self._hashes) - 1)
        matched = self._hashes[places] == hashes[rows]
        rows, places = rows[matched], places[matched]
        owners, positions = self._owners[places], self._positions[places]
        return [
            Loan(file=self.files[o], positions=positions[owners == o], rows=rows[owners == o])
            for o in np.unique(owners)
        ]


def _text_hashes(ledger: Ledger, input_: Input) -> list[Array]:
    """One array a shard. A retired input's keys cannot be repaired, and it then lends nothing."""
    try:
        hashes = key_column(ledger.root, input_, "text_hash").to_numpy()
    except DamageError:
        if input_.retired:
            return []
        raise
    return [part for _, part in by_shard(input_, hashes)]
