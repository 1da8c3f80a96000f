"""PubMed's own text export (MEDLINE format, .nbib): a tag and a value on each line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from chempipe.formats.read.languages import pubmed_language
from chempipe.formats.read.records import (
    Document,
    FormatError,
    Record,
    RecordError,
    attempt,
    checked_pmid,
    citation,
    pmc_id,
    squeeze,
    whole_number,
    year_in,
)
from chempipe.formats.read.streams import Member, open_text

_FIELD = re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: |$)")
_BANNER = re.compile(r"==> .* <==$")  # what `head` and `tail` put between the files that they join
_STRAY = ""  # the tag under which lines that have none are noted

_Fields = defaultdict[str, list[list[str]]]  # the lines of each value of each tag


def records(member: Member) -> Iterator[Record]:
    with open_text(member) as lines:
        for number, fields in _blocks(lines):
            yield attempt(_document, fields, f"line {number}")


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, _Fields]]:
    """A record runs from one PMID to the next. Whatever precedes the first is a record too."""
    fields: _Fields = defaultdict(list)
    value: list[str] = []
    first, raw = 1, ""
    for number, raw in enumerate(lines, 1):
        line = raw.removeprefix("\ufeff").rstrip(" \t\n")
        if not line or _BANNER.match(line):
            continue
        field = _FIELD.match(line)
        if field and field[1] == "PMID":
            if value:
                yield first, fields
            fields, first = defaultdict(list), number
        if field:
            value = [line[field.end() :]]
            fields[field[1]].append(value)
        elif value and line[0] in " \t":
            value.append(line)
        else:
            value = [f"line {number}, {line[:40]!r}"]
            fields[_STRAY].append(value)
    # PubMed starts each record with its status, and ends it with its source or its ids.
    if not raw.endswith("\n") and "STAT" in fields and not fields.keys() & {"SO", "AID"}:
        raise FormatError(f"line {first}: the last record is truncated. Export it again.")
    yield first, fields


def _document(fields: _Fields) -> Document:
    def every(*tags: str) -> list[str]:
        return [squeeze(" ".join(lines)) for tag in tags for lines in fields.get(tag, ())]

    def first(*tags: str) -> str | None:
        return next(filter(None, every(*tags)), None)

    if _STRAY in fields:
        raise RecordError(f"{fields[_STRAY][0][0]}, has no tag and is not indented")
    pmid = checked_pmid(first("PMID"))
    if any(len(fields.get(tag, ())) > 1 for tag in ("STAT", "TI", "SO")):
        raise RecordError("it has the fields of two records, so a PMID line is missing")
    # OABL gives the language of each other abstract, where they are not all in English.
    languages = every("OABL") or ["eng"]
    other = (text for text, code in zip(every("OAB"), languages, strict=False) if code == "eng")
    dois = (id_.removesuffix(" [doi]") for id_ in every("AID", "LID") if id_.endswith(" [doi]"))
    return Document(
        pmid,
        pmid=pmid,
        pmcid=pmc_id(first("PMC")),
        version=whole_number(first("VID") or 1, "version"),
        year=year_in(first("DP")),
        journal=first("JT", "TA", "BTI"),
        language=pubmed_language(first("LA")),
        doi=next(dois, None),
        publication_types=every("PT"),
        mesh_headings=[(None, heading.split("/")[0].lstrip("*")) for heading in every("MH")],
        passages=citation(first("TI", "TT", "BTI") or "", " ".join(every("AB")) or next(other, "")),
    )
