"""Plain text: one document a file, named after it, and one passage a paragraph."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from chempipe.formats.read.records import MAX_CHARACTERS, Document, FormatError, Record, paragraphs
from chempipe.formats.read.streams import Member, file_id, open_text, uncompressed_name

_TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")  # these get the advice to save as UTF-8
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_FORMATS = (
    "Give PubMed XML or .nbib, BioC, PubTator, JATS, JSON lines, "
    'CSV or TSV with "id", "title" and "abstract" columns, or prose in a .txt file. '
    "If it is one of these, say which with --input-format."
)
# What is left of another format when its start is lost, or its header is missing.
_REMAINS = {
    "XML or HTML": re.compile(
        r"</(?:Pubmed\w+|Medline\w+|Abstract\w*|passage|document|collection|sec|article|body|html)>"
    ),
    "JSON": re.compile(r'"(?:id|title|abstract|text|passages|offset|infons)" ?: ?["\[{0-9]'),
    "a table with no such header, or PubTator with no title lines": re.compile(
        r"\A\s*(?:[^\t\n]++\t[^\n]*+(?:\n++|\Z)){2}"
        r"|\A\s*(?:\w++[,;\t]\S[^\n]*+(?:\n++|\Z)){2}"
        r"|^\S++\t[0-9]++\t[0-9]++\t",
        re.MULTILINE,
    ),
}
_LIST_START = 30_000  # characters, in which a list of citations shows what it is
_AS_CSV = 'Export the list as CSV or Excel, and save it as CSV with "id", "title" and "abstract".'
_AS_PUBMED = 'In PubMed, choose Save and then the format "PubMed".'
# Lists of citations, which as prose would be one document with its authors' addresses tagged.
_CITATION_LISTS = {
    "PubMed's Abstract or Summary (text) download": (
        r"\A\s*+[0-9]++[.:] (?=(?s:.{,600}?)\b[12][0-9]{3}\b)(?s:.{,20000}?)\bPMID:\s[0-9]"
        r"|^Author information: ?\n(?s:.{,20000}?)^PMID: [0-9]",
        _AS_PUBMED,
    ),
    "a citation export of Web of Science": (r"\AFN .*\nVR |^PT [A-Z]\n[A-Z]{2} ", _AS_CSV),
    "a citation export in BibTeX": (r"\A(?s:.{,200}?)^@[A-Za-z]++ ?\{[^\s,]*+,", _AS_CSV),
    "a citation export of Scopus, Embase, Ovid or Cochrane": (
        r"\A\s*+Scopus\nEXPORT DATE|^RECORD 1\n++TITLE|^<1>\n|^Record #1 of [0-9]",
        _AS_CSV,
    ),
    "a tagged citation export": (
        r"^(?:TY|TI|AB|AU|SO)  - |^%0 \w.*\n%[A-Z0-9] |^RT \w.*\n[A-Z][A-Z0-9] ",
        _AS_CSV,
    ),
}


def records(member: Member, start: bytes) -> Iterator[Record]:
    """Read a file whose format is unknown, unless it shows signs of being no prose."""
    suffix = PurePath(uncompressed_name(member.name)).suffix
    if _BINARY.search(start) and not start.startswith(_UTF16_MARKS):
        raise FormatError(f"binary data, in no known format. {_FORMATS}")
    text = _text(member)
    for kind, (pattern, remedy) in _CITATION_LISTS.items():
        if re.search(pattern, text[:_LIST_START], re.MULTILINE):
            raise FormatError(f"it looks like {kind}, which is not read. {remedy}")
    for kind, remains in _REMAINS.items():
        if found := remains.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise FormatError(f"line {line}: unrecognised; it looks like {kind}. {_FORMATS}")
    if suffix.lower() not in _TEXT_SUFFIXES:
        raise FormatError(f"unrecognised content for a {suffix} file. {_FORMATS}")
    yield from _documents(member, text)


def as_prose(member: Member) -> Iterator[Record]:
    """Read a file as plain text, whatever it looks like."""
    yield from _documents(member, _text(member))


def _text(member: Member) -> str:
    with open_text(member) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise FormatError(
            f"in no known format, and over the limit of {MAX_CHARACTERS:,} characters for one "
            "plain-text document. Split it."
        )
    return text


def _documents(member: Member, text: str) -> Iterator[Record]:
    if passages := paragraphs(text):
        yield Document(file_id(member.name), passages=passages)
