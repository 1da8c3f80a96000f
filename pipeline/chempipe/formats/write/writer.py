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
from chempipe.formats.write.biorex import for_biorex
from chempipe.formats.write.by_passage import cut_full_text
from chempipe.formats.write.flat import Flat, flatten, updated
from chempipe.formats.write.ids import exported_ids
from chempipe.formats.write.input_annotations import with_input_annotations, without_dangling_nodes
from chempipe.formats.write.json_lines import json_lines
from chempipe.formats.write.options import PROFILES, Options
from chempipe.formats.write.pubtator import pubtator
from chempipe.formats.write.spelling import among_types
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
    if options.text_only:
        return ["id", "passages"]
    if options.format == "pubtator":
        return ["id", "passages", *own]
    return [*(name for name in DOCUMENT.names if name not in _INPUT_OWN), *own]


def write(tables: Iterable[pa.Table], file: BinaryIO, options: Options) -> Written:
    """Write one file. Tables have `columns_for`, `mentions` and, for CoNLL, `schema.TAGS`."""
    written = Written()
    batches = (
        _with_exported_ids(_select(batch, options, written), options)
        for table in tables
        for batch in table.combine_chunks().to_batches()
        if len(batch)
    )
    batches = (batch for batch in batches if len(batch))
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


def _select(batch: pa.RecordBatch, options: Options, written: Written) -> pa.RecordBatch:
    """Keep the mentions that have the score and the types that are asked for."""
    owners, mentions = unnest(batch["mentions"])
    if options.min_score or options.types:
        kept = mentions.field("score").to_numpy() >= np.float32(options.min_score)
        if options.types:
            kept &= among_types(mentions.field("type"), options.types)
        owners, mentions = owners[kept], mentions.filter(kept)
        borders = owners.searchsorted(np.arange(len(batch) + 1)).astype(np.int32)
        batch = updated(batch, mentions=pa.ListArray.from_arrays(borders, mentions))
    if options.format == "sentences":
        batch = batch.take(np.unique(owners))
    written.documents += len(batch)
    written.mentions += 0 if options.has_profile else len(mentions)  # a profile may drop more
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
    if options.format == "sentences":
        from chempipe.formats.write.sentences import sentences

        return json_lines(sentences(batch))
    if options.format == "jsonl":
        return json_lines(batch.select([*columns_for(options), "mentions"]))
    flat = _flat(batch, options, written)
    written.mentions += len(flat.annotations) - flat.annotations["score"].null_count
    written.left_out += flat.left_out
    if options.format in _SYNTAXES:
        return bioc_documents(flat, _SYNTAXES[options.format])
    blocks, left_out = pubtator(flat)
    written.left_out += left_out
    return blocks


def _flat(batch: pa.RecordBatch, options: Options, written: Written) -> Flat:
    """What the PubTator and BioC writers take."""
    profile = PROFILES[options.profile]
    flat = flatten(batch, profile)
    if options.keep_input_annotations:
        flat = with_input_annotations(flat, options.types)
    if profile.for_biorex:
        flat, lines = cut_full_text(for_biorex(flat), batch[_GIVEN_ID])
        written.id_map += content(lines)
    return without_dangling_nodes(flat) if len(flat.relations) else flat
