"""PubTator: a title line, an abstract line, mention rows of six columns, and relation rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.formats.write.flat import Flat, column
from chempipe.formats.write.strings import (
    ONE_LINE,
    Array,
    concat,
    gather,
    ranks,
    translate,
)


def pubtator(flat: Flat) -> tuple[pa.StringArray, int]:
    """Each document's block, and how many of the input's own rows could not be expressed."""
    ids, count = flat.documents["id"], len(flat.documents)
    titles, abstracts, moves = _lay_out(flat)

    rows = flat.annotations.select(
        ["document", "passage", "start", "end", "text", "type", "concept"]
    )
    fit = pc.and_(flat.annotations["exact"], pc.is_valid(rows["type"]))
    rows = rows.filter(fit) if fit.false_count else rows
    owners, moved = column(rows, "document"), moves[column(rows, "passage")]
    lines = _row(
        ids.take(owners),
        concat(column(rows, "start") + moved),
        concat(column(rows, "end") + moved),
        *(translate(rows[name], ONE_LINE) for name in ("text", "type", "concept")),
    )
    relations, related = _relation_rows(flat.relations, ids)
    blocks = concat(
        *(ids, "|t|", titles, "\n", ids, "|a|", abstracts, "\n"),
        gather(lines, owners, count),
        gather(relations, related, count),
        "\n",
    )
    return blocks, fit.false_count + len(flat.relations) - len(relations)


def _row(*cells: pa.StringArray) -> pa.StringArray:
    return concat(*(part for cell in cells[:-1] for part in (cell, "\t")), cells[-1], "\n")


def _lay_out(flat: Flat) -> tuple[pa.StringArray, pa.StringArray, Array]:
    """Titles, abstracts, and how far each passage has moved to leave a space before it."""
    texts, count = translate(flat.passages["text"], ONE_LINE), len(flat.documents)
    owners, offsets = column(flat.passages, "document"), column(flat.passages, "offset")
    lengths, rank = pc.utf8_length(texts).to_numpy(), ranks(owners)
    first = rank == 0
    shown = first | (lengths > 0)

    room = np.where(shown, lengths + 1, 0)
    packed = np.cumsum(room) - room  # where each would start if there were no gaps
    packed -= packed[np.arange(len(rank)) - rank]
    floor = owners << 32  # so that one running maximum serves every document
    slack = np.maximum.accumulate(floor + np.maximum(offsets - packed, 0) * (lengths > 0)) - floor
    padding = np.where(first, slack, np.diff(slack, prepend=0))
    if padding.any():
        texts = concat(pc.binary_repeat(" ", padding), texts)

    rest = shown & ~first
    titles = gather(texts.filter(first), owners[first], count)
    return titles, gather(texts.filter(rest), owners[rest], count, " "), packed + slack - offsets


def _relation_rows(relations: pa.RecordBatch, ids: pa.StringArray) -> tuple[pa.StringArray, Array]:
    """Four columns, and a fifth, such as BioRED's novelty, if the input had one."""
    pairs = pc.equal(pc.list_value_length(relations["concepts"]), 2)
    relations = relations.filter(pc.and_(pairs, pc.is_valid(relations["type"])))
    owners = column(relations, "document")
    if not len(relations):
        return ids[:0], owners
    cells = [relations["type"], *(pc.list_element(relations["concepts"], i) for i in range(2))]
    kind, one, other = (translate(cell, ONE_LINE) for cell in cells)
    extra = pc.map_lookup(relations["infons"], pa.scalar("extra"), "first")
    fifth = translate(pc.replace_substring_regex(extra, "\t.*", ""), ONE_LINE)
    return _row(
        ids.take(owners), kind, one, concat(other, concat("\t", fifth).fill_null(""))
    ), owners
