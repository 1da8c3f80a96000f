"""Making a bundle anew from some files of others, without reading those files again."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.ledger import Run
from chempipe.corpus.members import File
from chempipe.corpus.mentions import read_mentions, stage_mentions
from chempipe.corpus.parquet import DamageError, Stored, read_table, staged_path
from chempipe.corpus.records import Input, Mask, Mentions, Source
from chempipe.corpus.shards import REJECTIONS, stage_input, stage_shards
from chempipe.formats.read import BATCH_ROWS
from chempipe.schema import DOCUMENT


class Part(NamedTuple):
    """The files to take from a bundle, which is in the corpus or else only `staged`."""

    bundle: Input
    files: Sequence[File]
    staged: bool = False


def rebundle(run: Run, source: Source, parts: Sequence[Part]) -> tuple[Input, dict[str, Mentions]]:
    """Stage one bundle of these parts, and by shard the mentions that their records have."""
    documents, records, deletions, rejections, masks = [], [], [], [], []
    for part in parts:
        bundle, orders = part.bundle, pa.array([file.order for file in part.files], pa.int64())
        keys = _read(run, part, bundle.keys)
        kept = pc.is_in(keys["order"], orders).to_numpy()
        masks.append(kept[: bundle.rows])
        records.append(keys[: bundle.rows].filter(masks[-1]))
        deletions.append(keys[bundle.rows :].filter(kept[bundle.rows :]))
        shards = [_read(run, part, shard.file).select(DOCUMENT.names) for shard in bundle.shards]
        if shards:
            documents += pa.concat_tables(shards).filter(masks[-1]).to_batches(BATCH_ROWS)
        if bundle.rejections:
            table = _read(run, part, bundle.rejections)
            rejections.append(table.filter(pc.is_in(table["order"], orders)))
    new = stage_input(
        run.staging,
        source,
        stage_shards(run.staging, source, documents, bundle=True),
        pa.concat_tables(records + deletions),
        pa.concat_tables(rejections or [REJECTIONS.empty_table()]),
        [file for part in parts for file in part.files],
        bundle=True,
    )
    return new, _carry_mentions(run, new, parts, np.concatenate(masks))


def _read(run: Run, part: Part, file: Stored) -> pa.Table:
    if part.staged:
        return read_table(run.staging, replace(file, path=staged_path(run.staging, file).name))
    return read_table(run.root, file)


def _carry_mentions(run: Run, new: Input, parts: Sequence[Part], kept: Mask) -> dict[str, Mentions]:
    """`kept` has an item for each record of the parts' bundles."""
    tables, method = list(_mentions_by_record(run, parts)), run.contents.method
    if not tables or not method:
        return {}
    table = pa.concat_tables(tables)
    table = table.filter(kept[table["row"].to_numpy()])
    rows = (kept.cumsum() - 1)[table["row"].to_numpy()]
    carried = {}
    for shard in new.shards:
        inside = (rows >= 0) & (rows < shard.rows)
        if inside.any():
            own = table.filter(inside).set_column(0, "row", pa.array(rows[inside], pa.int32()))
            last = pc.max(own["run"]).as_py()
            carried[shard.key] = stage_mentions(run.staging, shard, own, method.annotator, last)
        rows -= shard.rows
    return carried


def _mentions_by_record(run: Run, parts: Sequence[Part]) -> Iterator[pa.Table]:
    """The parts' stored mentions, with `row` counted through all their shards."""
    start = 0
    for part in parts:
        for shard in part.bundle.shards:
            if not part.staged and (record := run.mentions(shard)):
                with suppress(DamageError):  # those rows are annotated anew
                    table = read_mentions(run.root, record.file)
                    yield table.set_column(0, "row", pc.add(table["row"], start))
            start += shard.rows
