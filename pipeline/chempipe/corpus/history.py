"""What is known of a record from its input's keys, which outlast the input's text."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from chempipe.corpus.keys import KEYS, KEYS_VERSION, OUTLINE, outline, stage_keys
from chempipe.corpus.ledger import Run
from chempipe.corpus.parquet import DamageError, read_table
from chempipe.corpus.records import Input


def outline_column(root: Path, input_: Input, name: str) -> pa.Array | None:
    """A column of `keys.OUTLINE`, with an item for each record.

    Release 0.1.0's keys lack these, so they come from the documents. None if those have gone.
    """
    if input_.keys_version == KEYS_VERSION:
        return read_table(root, input_.keys, [name])[name].combine_chunks()[: input_.rows]
    return None if input_.retired else _from_documents(root, input_, name)


def complete_retired_keys(run: Run) -> None:
    """Add the outline to the 0.1.0 keys of the inputs that this run retired, before text goes."""
    for key, input_ in list(run.contents.inputs.items()):
        if input_.retired != run.number or input_.keys_version == KEYS_VERSION:
            continue
        try:
            columns = read_table(run.root, input_.keys).columns
            for field in OUTLINE:
                values = _from_documents(run.root, input_, field.name)
                columns.append(pa.concat_arrays([values, pa.nulls(input_.deletions, field.type)]))
        except DamageError:
            continue
        keys = stage_keys(run.staging, input_.source.name, pa.table(columns, schema=KEYS))
        run.record([keys], inputs={key: replace(input_, keys=keys, keys_version=KEYS_VERSION)})


def _from_documents(root: Path, input_: Input, name: str) -> pa.Array:
    parts = (outline(read_table(root, shard.file, [name])[name], name) for shard in input_.shards)
    chunks = [chunk for part in parts for chunk in part.chunks]
    return pa.chunked_array(chunks, OUTLINE.field(name).type).combine_chunks()
