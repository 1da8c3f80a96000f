"""What a format's reader yields. The tuples' fields are in the order of `schema.DOCUMENT`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

MAX_CHARACTERS = 10_000_000

Pairs = Sequence[tuple[str, str]]
_Source = TypeVar("_Source")
_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_PARAGRAPH = re.compile(r"\S[^\n]*+(?:\n[^\S\n]*+\S[^\n]*+)*+")
_PMC_VERSION = re.compile(r"(PMC[0-9]{1,9})(?:\.([0-9]{1,9}))?")
_SPACES = re.compile(r"[ \t\r\n]+")


class Passage(NamedTuple):
    offset: int
    section: str
    text: str
    infons: Pairs = ()


class Annotation(NamedTuple):
    id: str | None
    passage: int | None
    locations: Sequence[tuple[int, int]]
    text: str
    type: str | None
    concept: str | None
    infons: Pairs


class Relation(NamedTuple):
    id: str | None
    passage: int | None
    type: str | None
    concepts: Sequence[str]
    nodes: Pairs
    infons: Pairs


class Document(NamedTuple):
    id: str
    pmid: str | None = None
    pmcid: str | None = None
    version: int = 1
    year: int | None = None
    journal: str | None = None
    language: str | None = None
    doi: str | None = None
    publication_types: Sequence[str] = ()
    mesh_headings: Sequence[tuple[str | None, str]] = ()
    infons: Pairs = ()
    passages: Sequence[Passage] = ()
    annotations: Sequence[Annotation] = ()
    relations: Sequence[Relation] = ()
    license: str | None = None


class Deletion(NamedTuple):
    pmid: str
    version: int


@dataclass(frozen=True)
class Rejection:
    """A record that was set aside."""

    place: str  # such as "line 12" or "document 345"
    reason: str


Record = Document | Deletion | Rejection


class RecordError(Exception):
    """One record is unusable. The message is the reason."""


class FormatError(Exception):
    """The whole file is unusable. The message gives place, cause and remedy, but not the file."""


def attempt(convert: Callable[[_Source], Document], source: _Source, place: str) -> Record:
    """The converted record, or its rejection."""
    try:
        return convert(source)
    except RecordError as error:
        return Rejection(place, str(error))


def citation(title: str, abstract: str) -> tuple[Passage, Passage]:
    return Passage(0, "title", title), Passage(len(title) + 1, "abstract", abstract)


def paragraphs(text: str, offset: int = 0) -> list[Passage]:
    """Cut a text that starts at `offset` into passages, at its blank lines."""
    found = _PARAGRAPH.finditer(text)
    return [Passage(offset + part.start(), "paragraph", part[0].rstrip()) for part in found]


def squeeze(text: str) -> str:
    """Make each run of ASCII white space one space, and trim the ends."""
    if "  " in text or "\n" in text or "\t" in text or "\r" in text:
        text = _SPACES.sub(" ", text)
    return text.strip(" ")


def whole_number(value: object, name: str) -> int:
    """An offset, length or version, which must fit in 32 bits."""
    digits = str(value).strip().removesuffix(".0")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        raise RecordError(f"its {name} is {value!r:.40}, not a whole number of up to nine digits")
    return int(digits)


def checked_pmid(text: str | None) -> str:
    if not text:
        raise RecordError("it has no PMID")
    return str(whole_number(text, "PMID"))


def year_in(date: str | None) -> int | None:
    found = _YEAR.search(date or "")
    return int(found[0]) if found else None


def pmc_id(text: str | None) -> str | None:
    """PMC's ids are written with and without their prefix."""
    number = (text or "").strip().removeprefix("PMC")
    return f"PMC{number}" if number else None


def pmc_version(text: str | None) -> tuple[str | None, int | None]:
    """The PMCID and the version in an id such as `PMC7.2`. Either may be missing."""
    found = _PMC_VERSION.fullmatch(text or "")
    return (found[1], int(found[2]) if found[2] else None) if found else (None, None)
