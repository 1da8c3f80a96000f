"""One output file, in any format."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from xopen import xopen

from chempipe.formats.write.bioc import JSON, XML, bioc_documents
from chempipe.formats.write.by_passage import cut_full_text
from chempipe.formats.write.flat import flatten, updated
from chempipe.formats.write.ids import exported_ids
from chempipe.formats.write.options import Options
from chempipe.formats.write.pubtator import pubtator
from chempipe.formats.write.strings import content, gather, unnest
from chempipe.schema import DOCUMENT, MENTION

EARLIER_USES = "earlier_uses"  # an optional column: how many documents before had this one's id

_GIVEN_ID = "given_id"
_SYNTAXES = {"bioc-xml": XML, "bioc-json": JSON}
_INPUT_OWN = ("annotations", "relations")


@dataclass(kw_only=True)
class Written:
    documents: int = 0
    mentions: int = 0
    left_out: int = 0
    id_map: bytearray = field(default_factory=bytearray)  # lines for `by_passage.MAP_HEADER`


def columns_for(options: Options) -> list[str]:
    """The columns of `schema.DOCUMENT` that `write` reads."""
    own = _INPUT_OWN if options.keep_input_annotations else ()
    if options.format in ("pubtator", "conll"):
        return ["id", "passages", *own]
    return [*(name for name in DOCUMENT.names if name not in _INPUT_OWN), *own]


def write(tables: Iterable[pa.Table], file: BinaryIO, options: Options) -> Written:
    """Write one file. Tables have `columns_for`, `mentions` and, for CoNLL, `schema.TAGS`."""
    written = Written()
    batches = (
        _with_exported_ids(_select(batch, options.min_score, written), options)
        for table in tables
        for batch in table.combine_chunks().to_batches()
        if len(batch)
    )
    if options.format == "parquet":
        fields = [*map(DOCUMENT.field, columns_for(options)), ("mentions", pa.list_(MENTION))]
        schema = pa.schema(fields)
        with pq.ParquetWriter(file, schema, compression="zstd") as writer:
            for batch in batches:
                writer.write_batch(batch.select(schema.names).cast(schema))
        return written

    syntax = _SYNTAXES.get(options.format)
    with ExitStack() as stack:
        if options.gzipped:
            file = stack.enter_context(xopen(file, "wb", threads=0, format="gz"))
        file.write(syntax.head.encode() if syntax else b"")
        for number, batch in enumerate(batches):
            blocks = _blocks(batch, options, written)
            if syntax and syntax.joiner:
                file.write(syntax.joiner.encode() if number else b"")
                blocks = gather(blocks, np.zeros(len(blocks), np.int32), 1, syntax.joiner)
            file.write(content(blocks))
        file.write(syntax.tail.encode() if syntax else b"")
    return written


def _select(batch: pa.RecordBatch, min_score: float, written: Written) -> pa.RecordBatch:
    owners, mentions = unnest(batch["mentions"])
    if min_score:
        sure = mentions.field("score").to_numpy() >= np.float32(min_score)
        mentions = mentions.filter(sure)
        borders = owners[sure].searchsorted(np.arange(len(batch) + 1)).astype(np.int32)
        batch = updated(batch, mentions=pa.ListArray.from_arrays(borders, mentions))
    written.documents += len(batch)
    written.mentions += len(mentions)
    return batch


def _with_exported_ids(batch: pa.RecordBatch, options: Options) -> pa.RecordBatch:
    counted = EARLIER_USES in batch.schema.names
    uses = batch[EARLIER_USES].to_numpy() if counted else np.zeros(len(batch), np.int32)
    ids = exported_ids(batch["id"], options, uses)
    return batch.set_column(0, "id", ids).append_column(_GIVEN_ID, batch["id"])


def _blocks(batch: pa.RecordBatch, options: Options, written: Written) -> pa.StringArray:
    if options.format == "conll":
        from chempipe.formats.write.conll import conll

        return conll(batch)
    flat = flatten(batch, options)
    if options.by_passage:
        flat, lines = cut_full_text(flat, batch[_GIVEN_ID])
        written.id_map += content(lines)
        written.left_out += flat.left_out
    if options.format in _SYNTAXES:
        return bioc_documents(flat, _SYNTAXES[options.format])
    blocks, left_out = pubtator(flat)
    written.left_out += left_out
    return blocks
