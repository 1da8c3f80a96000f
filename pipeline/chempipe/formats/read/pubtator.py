"""PubTator: a title line, an abstract line, then rows of mentions and relations."""

import re
from collections.abc import Iterable, Iterator

from chempipe.formats.read.records import (
    Annotation,
    Document,
    Pairs,
    Record,
    RecordError,
    Relation,
    attempt,
    citation,
    whole_number,
)
from chempipe.formats.read.streams import Member, open_text

TEXT_LINE = re.compile(r"([^|\t]+)\|([ta])\|")

_Block = list[tuple[int, str]]  # a document's lines, with their numbers


def records(member: Member) -> Iterator[Record]:
    with open_text(member) as lines:
        for block in _blocks(lines):
            number, first = block[0]
            title = TEXT_LINE.match(first)
            place = f"line {number}" + (f" (document {title[1]})" if title else "")
            yield attempt(_document, block, place)


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    """Blank lines are not relied on: files have none, or too many."""
    block: _Block = []
    own: tuple[str, ...] = ()  # how this document's lines start
    after_blank = False
    for number, raw in enumerate(lines, 1):
        line = raw.removesuffix("\n").removeprefix("\ufeff")  # joined files have inner marks
        if not line or line.isspace():
            after_blank = True
            continue
        if not line.startswith(own):
            text = TEXT_LINE.match(line)
            if not text and line.startswith("#"):
                continue
            if text or after_blank:
                if block:
                    yield block
                id_ = text[1] if text else line.partition("\t")[0]
                block, own = [], (f"{id_}\t", f"{id_}|a|")
        block.append((number, line))
        after_blank = False
    if block:
        yield block


def _document(block: _Block) -> Document:
    (_, first), *rows = block
    text = TEXT_LINE.match(first)
    if not text or text[2] != "t":
        raise RecordError(f"{first[:40]!r} has no ID|t|title line before it")
    id_, title, abstract = text[1], first[text.end() :], ""
    if rows and rows[0][1].startswith(f"{id_}|a|"):
        abstract = rows.pop(0)[1][text.end() :]
    if title != title.rstrip() and _counts_without_padding(title, abstract, rows):
        title = title.rstrip()
    annotations, relations = [], []
    for number, row in rows:
        cells = row.rstrip("\t ").split("\t")
        if cells[0] != id_ or len(cells) < 4:
            raise RecordError(f"line {number}, {row[:40]!r}, is not a mention or relation of it")
        if cells[1].strip().lstrip("-").isdigit():
            annotations.append(_annotation(cells, len(title), number))
        else:
            relations.append(Relation(None, None, cells[1], cells[2:4], (), _extra(cells[4:])))
    return Document(
        id_.strip(),
        passages=citation(title, abstract),
        annotations=annotations,
        relations=relations,
    )


def _counts_without_padding(title: str, abstract: str, rows: _Block) -> bool:
    """Whether the spaces that end a title came after its mentions' offsets were counted."""
    cells = (row.split("\t") for _, row in rows)
    mentions = [c for c in cells if len(c) > 3 and c[1].isdecimal() and len(c[1]) < 10]

    def fitting(text: str) -> int:
        return sum(text.startswith(mention[3].strip(), int(mention[1])) for mention in mentions)

    return fitting(f"{title.rstrip()} {abstract}") > fitting(f"{title} {abstract}")


def _annotation(cells: list[str], title_length: int, number: int) -> Annotation:
    start = whole_number(cells[1], f"start on line {number}")
    end = whole_number(cells[2], f"end on line {number}")
    if end < start:
        raise RecordError(f"the mention on line {number} ends before it starts")
    type_, concept = [*cells[4:6], "", ""][:2]
    return Annotation(
        id=None,
        passage=int(start > title_length),
        locations=[(start, end - start)],
        text=cells[3],
        type=type_ or None,
        concept=concept or None,
        infons=_extra(cells[6:]),
    )


def _extra(cells: list[str]) -> Pairs:
    return [("extra", "\t".join(cells))] if cells else ()
