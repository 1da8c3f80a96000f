"""Live documents with their mentions, as Arrow tables."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import live_rows_with, resolve
from chempipe.corpus.mentions import ANNOTATED, read_mentions
from chempipe.corpus.records import Mask, Shard
from chempipe.corpus.shards import read_documents
from chempipe.schema import DOCUMENT

# `mentions` is null for a document that is not annotated yet.
LIVE_DOCUMENT = DOCUMENT.append(ANNOTATED.field("mentions"))


def live_shards(ledger: Ledger) -> list[tuple[Shard, Mask]]:
    """What to give `read_shard`, for one table a shard."""
    return list(resolve(ledger).shards())


def read_shard(
    ledger: Ledger, shard: Shard, rows: Mask, columns: Sequence[str] = LIVE_DOCUMENT.names
) -> pa.Table:
    """These rows of a shard, with these columns of `LIVE_DOCUMENT`."""
    stored = [name for name in columns if name != "mentions"]
    documents = read_documents(ledger.root, shard, stored or ["id"])
    record = ledger.mentions(shard) if "mentions" in columns else None
    annotated = read_mentions(ledger.root, record.file) if record else ANNOTATED.empty_table()
    schema = pa.schema([LIVE_DOCUMENT.field(name) for name in columns])
    return with_mentions(documents, annotated, rows).select(columns).cast(schema)


def with_mentions(documents: pa.Table, annotated: pa.Table, rows: Mask) -> pa.Table:
    """Join a whole shard's documents to its `ANNOTATED` table, and keep these rows."""
    if rows.all() and len(annotated) == len(documents):
        return documents.append_column("mentions", annotated["mentions"])
    places = pc.index_in(pa.array(np.flatnonzero(rows), pa.int32()), annotated["row"])
    return documents.filter(rows).append_column("mentions", annotated["mentions"].take(places))


def mention_rows(documents: pa.Table) -> pa.Table:
    """One row a mention: its document's `id`, then the fields of `schema.MENTION`."""
    mentions = documents["mentions"]
    rows = pa.table({"mention": pc.list_flatten(mentions)}).flatten()
    rows = rows.rename_columns([name.removeprefix("mention.") for name in rows.column_names])
    return rows.add_column(0, "id", documents["id"].take(pc.list_parent_indices(mentions)))


def find_documents(corpus: Path, ids: Sequence[str]) -> pa.Table:
    """The live documents that have these ids, in the corpus's order. An id may recur."""
    ledger = Ledger(corpus)
    fates, wanted = resolve(ledger), pa.array(ids, pa.string())
    tables = [
        read_shard(ledger, shard, rows)
        for input_ in fates.inputs
        for shard, rows in live_rows_with(ledger.root, fates, input_, wanted)
    ]
    return pa.concat_tables([LIVE_DOCUMENT.empty_table(), *tables])
