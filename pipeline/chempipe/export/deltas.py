"""What changed since an earlier run: its live records are worked out again, and compared."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import Fates, by_shard, key_column, live_rows_with, resolve
from chempipe.corpus.parquet import find_fault
from chempipe.corpus.records import Input, Mask
from chempipe.errors import ChempipeError, UsageError

_Records = list[tuple[Input, Mask]]


def check_run(ledger: Ledger, since: int | None) -> None:
    if since is not None and since > ledger.contents.run:
        raise UsageError(
            f"--changed-since {since}: the last run on {ledger.root} was {ledger.contents.run}. "
            "Give the `run` from the manifest.json of the export that you have."
        )


class Changes:
    """PubMed's records are compared across files, and any other with its own input's."""

    def __init__(self, ledger: Ledger, now: Fates, since: int) -> None:
        for input_ in ledger.inputs(since):
            if input_.retired and (fault := find_fault(ledger.root, input_.keys, thorough=True)):
                raise ChempipeError(f"{fault}, so run {since} cannot be recalled. Export in full.")
        before = resolve(ledger, since)
        self._root = ledger.root
        self._arrived, self._left = _only_in(now, before), _only_in(before, now)
        gone = {scope: self._gone(scope) for scope in self._left}
        self.deleted = sorted(set().union(*gone.values()), key=lambda id_: (len(id_), id_))
        self._namesakes = self._find_namesakes(now, gone)

    def rows(self, hashes: str) -> dict[str, Mask]:
        """For the shards that have any, the live rows whose hash in this column is new.

        With them come the rows that share a deleted id, which would otherwise be deleted too.
        """
        changed: dict[str, Mask] = {}
        for scope, arrived in self._arrived.items():
            known = np.sort(self._values(self._left.get(scope, []), hashes, pa.uint64()))
            for input_, mask in arrived:
                if len(known):
                    values = key_column(self._root, input_, hashes).to_numpy()
                    mask = mask & (known.take(known.searchsorted(values), mode="clip") != values)
                changed |= {shard.key: part for shard, part in by_shard(input_, mask)}
        return changed | {key: rows | changed.get(key, False) for key, rows in self._namesakes}

    def _gone(self, scope: str | None) -> set[str]:
        left = self._values(self._left[scope], "id", pa.string())
        arrived = self._values(self._arrived.get(scope, []), "id", pa.string())
        return set(left.filter(pc.invert(pc.is_in(left, arrived))).to_pylist())

    def _find_namesakes(
        self, now: Fates, gone: dict[str | None, set[str]]
    ) -> list[tuple[str, Mask]]:
        """A PMID that PubMed's files lost is in none of them, so a day's update reads no more."""
        every = pa.array(self.deleted, pa.string())
        others = pa.array(set(self.deleted) - gone.get(None, set()), pa.string())
        return [
            (shard.key, rows)
            for input_ in now.inputs
            if len(ids := others if input_.keyed else every)
            for shard, rows in live_rows_with(self._root, now, input_, ids)
        ]

    def _values(self, records: _Records, name: str, kind: pa.DataType) -> pa.ChunkedArray:
        columns = (key_column(self._root, input_, name).filter(mask) for input_, mask in records)
        return pa.chunked_array([chunk for column in columns for chunk in column.chunks], kind)


def _only_in(these: Fates, those: Fates) -> dict[str | None, _Records]:
    found = defaultdict(list)
    for input_ in these.inputs:
        mask = these.live(input_) & ~those.live(input_)
        if mask.any():
            found[None if input_.keyed else input_.source.name].append((input_, mask))
    return found
