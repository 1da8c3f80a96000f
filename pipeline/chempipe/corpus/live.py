"""Which records are live. This reads one integer a record, and no text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.files import digest_of
from chempipe.corpus.history import complete_retired_keys
from chempipe.corpus.keys import ARTICLE, NO_KEY, VERSION_BITS
from chempipe.corpus.ledger import Ledger, Run
from chempipe.corpus.parquet import find_fault, read_table, stage_table
from chempipe.corpus.records import Array, Input, Mask, Shard

LIVE, SUPERSEDED, DELETED = range(3)
CITATION, FULL_TEXT, OTHER = range(3)
EXCLUDED = "excluded"


@dataclass(frozen=True, kw_only=True)
class Fates:
    inputs: list[Input]
    fates: dict[str, Array]  # by `Source.key`: LIVE, SUPERSEDED or DELETED for each record

    def live(self, input_: Input) -> Mask:
        """Which of an input's records are live: none, if it is not one of `inputs`."""
        fates = self.fates.get(input_.source.key)
        return np.zeros(input_.rows, np.bool_) if fates is None else np.equal(fates, LIVE)

    def shards(self) -> Iterator[tuple[Shard, Mask]]:
        """Each shard that has live rows, and which those are."""
        for input_ in self.inputs:
            yield from (pair for pair in by_shard(input_, self.live(input_)) if pair[1].any())

    def count(self, fate: int) -> int:
        return sum(int(np.count_nonzero(fates == fate)) for fates in self.fates.values())


def by_shard(input_: Input, values: Array) -> Iterator[tuple[Shard, Array]]:
    """Cut an array that has an item for each of an input's records."""
    start = 0
    for shard in input_.shards:
        yield shard, values[start : start + shard.rows]
        start += shard.rows


def key_column(root: Path, input_: Input, name: str) -> pa.ChunkedArray:
    """A column of `keys.KEYS`, with an item for each record."""
    return read_table(root, input_.keys, [name])[name][: input_.rows]


def kinds(root: Path, input_: Input) -> Array:
    """For each record, whether it is a CITATION of PubMed's, a FULL_TEXT of PMC's, or OTHER."""
    if not input_.partly_keyed:
        return np.full(input_.rows, CITATION if input_.keyed else OTHER, np.int8)
    keys = key_column(root, input_, "key").fill_null(NO_KEY).to_numpy()
    return np.select([keys == NO_KEY, keys >= ARTICLE], [OTHER, FULL_TEXT], CITATION)


def live_rows_with(
    root: Path, fates: Fates, input_: Input, ids: pa.StringArray
) -> list[tuple[Shard, Mask]]:
    """Each of an input's shards that has live rows with these ids, and which those are."""
    found = pc.is_in(key_column(root, input_, "id"), ids).to_numpy() & fates.live(input_)
    return [pair for pair in by_shard(input_, found) if pair[1].any()]


def resolve(ledger: Ledger, run: int | None = None) -> Fates:
    """The fate of every record now, or when `run` ended."""
    inputs = ledger.inputs(run)
    fates = _apply(ledger.root, [i for i in inputs if i.keyed or i.partly_keyed])
    fates |= {
        i.source.key: np.full(i.rows, LIVE, np.int8) for i in inputs if i.source.key not in fates
    }
    return Fates(inputs=inputs, fates=fates)


def _apply(root: Path, inputs: Sequence[Input]) -> dict[str, Array]:
    """Sort all records and deletions by key, and then by time: the next event decides a fate."""
    starts = np.cumsum([0, *(input_.rows + input_.deletions for input_ in inputs)])
    keys, deletes = np.empty(starts[-1], np.int64), np.zeros(starts[-1], np.bool_)
    for input_, start, stop in zip(inputs, starts, starts[1:], strict=False):
        keys[start:stop] = (
            read_table(root, input_.keys, ["key"])["key"].fill_null(NO_KEY).to_numpy()
        )
        deletes[start + input_.rows : stop] = True
    by_time = _by_time(root, inputs)
    keys[: len(by_time)] = keys[by_time]
    order = keys.argsort(kind="stable")
    keys = keys[order]
    if len(by_time):
        early = order < len(by_time)
        order[early] = by_time[order[early]]
    deletes = deletes[order]

    followed = np.zeros(len(keys), np.bool_)
    followed[:-1] = keys[:-1] == keys[1:]
    ordered = np.full(len(keys), SUPERSEDED, np.int8)
    ordered[:-1][followed[:-1] & deletes[1:]] = DELETED

    standing = ~(followed | deletes)
    pmids = keys[standing]
    pmids >>= VERSION_BITS
    highest = np.ones(len(pmids), np.bool_)
    highest[:-1] = pmids[:-1] != pmids[1:]
    standing[standing.copy()] = highest
    ordered[standing] = LIVE
    ordered[: keys.searchsorted(0)] = LIVE  # those with no key

    fates = np.empty_like(ordered)
    fates[order] = ordered
    return {i.source.key: fates[s : s + i.rows] for i, s in zip(inputs, starts, strict=False)}


def _by_time(root: Path, inputs: Sequence[Input]) -> Array:
    """The events before NLM's, in the order ingested, since a bundle has files of many runs."""
    loose = [input_ for input_ in inputs if not input_.source.nlm]
    if not any(input_.bundle for input_ in loose):
        return np.empty(0, np.intp)
    orders = [
        read_table(root, input_.keys, ["order"])["order"].to_numpy()
        if input_.bundle
        else np.full(input_.rows + input_.deletions, input_.source.order)
        for input_ in loose
    ]
    return np.concatenate(orders).argsort(kind="stable")


def publish(run: Run) -> Fates:
    """Resolve, and list the rows that are not live where other tools can join on them."""
    complete_retired_keys(run)
    fates, contents = resolve(run), run.contents
    inputs = fingerprint_inputs(fates.inputs)
    sound = contents.excluded and not find_fault(run.root, contents.excluded)
    if contents.run and not (sound and contents.excluded_for == inputs):
        file = stage_table(run.staging, EXCLUDED, _excluded(fates))
        run.record([file], excluded=file, excluded_for=inputs)
    return fates


def fingerprint_inputs(inputs: Sequence[Input]) -> str:
    """What `excluded.parquet` depends on."""
    return digest_of([(input_.source.key, input_.keys) for input_ in inputs])


def _excluded(fates: Fates) -> pa.Table:
    keys, rows, reasons = [], [np.empty(0, np.int32)], [np.empty(0, np.int8)]
    for input_ in fates.inputs:
        for shard, values in by_shard(input_, fates.fates[input_.source.key]):
            keys.append(shard.key)
            rows.append(np.flatnonzero(values != LIVE).astype(np.int32))
            reasons.append(values[rows[-1]])
    owners = np.repeat(np.arange(len(keys), dtype=np.int32), [len(part) for part in rows[1:]])
    names = ["live", "superseded", "deleted"]
    return pa.table(
        {
            "shard": pa.DictionaryArray.from_arrays(owners, pa.array(keys, pa.string())),
            "row": np.concatenate(rows),
            "reason": pa.DictionaryArray.from_arrays(np.concatenate(reasons), names),
        }
    )
