"""One shard's exported files: the rows that each holds, and writing it to staging."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from chempipe.corpus.files import Staged, stage
from chempipe.corpus.records import Array, Mask
from chempipe.export.selection import mention_any
from chempipe.formats.write.by_passage import MAP_HEADER
from chempipe.formats.write.options import Options
from chempipe.formats.write.writer import write


@dataclass(frozen=True, kw_only=True)
class Request:
    """One file to export."""

    options: Options
    staging: Path
    rows: Mask  # live, and selected as far as can be told without their mentions
    concepts: pa.StringArray | None  # a document must mention one of them
    earlier_uses: Array | None  # see `corpus.unique_ids`

    def chosen_rows(self, annotated: pa.Table) -> Mask:
        """The rows to write, given the shard's `corpus.mentions.ANNOTATED` table."""
        if self.concepts is None:
            return self.rows
        mentions = annotated["mentions"].combine_chunks()
        found = mention_any(mentions, self.concepts, self.options.min_score)
        chosen = np.zeros_like(self.rows)
        chosen[annotated["row"].to_numpy()[found]] = True
        return self.rows & chosen


@dataclass(frozen=True, kw_only=True)
class StagedExport:
    file: Staged
    id_map: Staged | None
    documents: int
    mentions: int
    left_out: int


def stage_export(table: pa.Table, request: Request) -> StagedExport | None:
    """Write the file. There is none if it would have no documents."""
    file = io.BytesIO()
    written = write([table], file, request.options)
    if not written.documents:
        return None
    return StagedExport(
        file=stage(request.staging, file.getbuffer()),
        id_map=stage(request.staging, MAP_HEADER + written.id_map) if written.id_map else None,
        documents=written.documents,
        mentions=written.mentions,
        left_out=written.left_out,
    )
