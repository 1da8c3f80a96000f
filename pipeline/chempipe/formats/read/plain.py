"""Plain text: one document a file, named after it, and one passage a paragraph."""

import re
from collections.abc import Iterator
from pathlib import Path

from chempipe.formats.read.records import MAX_CHARACTERS, Document, FormatError, Passage, Record
from chempipe.formats.read.streams import file_id, open_text, uncompressed_name

_TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
_PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n[^\S\n]*+\S[^\n]*+)*+")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")  # these get the advice to save as UTF-8
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_FORMATS = (
    "Give PubMed XML or .nbib, BioC, PubTator, JATS, JSON lines, "
    'CSV or TSV with "id", "title" and "abstract" columns, or prose in a .txt file.'
)
# What is left of another format when its start is lost, or its header is missing.
_REMAINS = {
    "XML or HTML": re.compile(
        r"</(?:Pubmed\w+|Medline\w+|Abstract\w*|passage|document|collection|sec|article|body|html)>"
    ),
    "JSON": re.compile(r'"(?:id|title|abstract|text|passages|offset|infons)" ?: ?["\[{0-9]'),
    "a tagged citation export": re.compile(r"^(?:TY|TI|AB|AU|SO)  - ", re.MULTILINE),
    "a table with no such header, or PubTator with no title lines": re.compile(
        r"\A\s*(?:[^\t\n]++\t[^\n]*+(?:\n++|\Z)){2}"
        r"|\A\s*(?:\w++[,;\t]\S[^\n]*+(?:\n++|\Z)){2}"
        r"|^\S++\t[0-9]++\t[0-9]++\t",
        re.MULTILINE,
    ),
}


def records(path: Path, start: bytes) -> Iterator[Record]:
    suffix = uncompressed_name(path).suffix
    if _BINARY.search(start) and not start.startswith(_UTF16_MARKS):
        raise FormatError(f"binary data, in no known format. {_FORMATS}")
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise FormatError(
            f"in no known format, and over the limit of {MAX_CHARACTERS:,} characters for one "
            "plain-text document. Split it."
        )
    for kind, remains in _REMAINS.items():
        if found := remains.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise FormatError(f"line {line}: unrecognised; it looks like {kind}. {_FORMATS}")
    if suffix.lower() not in _TEXT_SUFFIXES:
        raise FormatError(f"unrecognised content for a {suffix} file. {_FORMATS}")
    passages = [
        Passage(found.start(), "paragraph", found[0].rstrip())
        for found in _PARAGRAPH.finditer(text)
    ]
    if passages:
        yield Document(file_id(path), passages=passages)
