"""PubMed XML: articles, books and deletions, under either root element or none."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from chempipe.formats.read.records import (
    Deletion,
    Document,
    Record,
    RecordError,
    Rejection,
    checked_pmid,
    citation,
    pmc_id,
    whole_number,
    year_in,
)
from chempipe.formats.read.streams import Member
from chempipe.formats.read.xml_slices import Tag, attribute, convert_records, text

_CITATIONS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation", "BookDocument")
ROOTS = (*_CITATIONS, *(f"{name}Set" for name in _CITATIONS))

_PMID = Tag("PMID")
_DATE = Tag("PubDate")
_JOURNAL = Tag("Title")
_ABBREVIATIONS = Tag("ISOAbbreviation"), Tag("MedlineTA")
_BOOK = Tag("BookTitle")
_TITLE = Tag("ArticleTitle")
_VERNACULAR = Tag("VernacularTitle")
_ABSTRACT = Tag("Abstract")
_OTHER_ABSTRACT = Tag("OtherAbstract")
_SECTION = Tag("AbstractText")
_LOCATION = Tag("ELocationID")
_LANGUAGE = Tag("Language")
_TYPES = Tag("PublicationTypeList")
_TYPE = Tag("PublicationType")
_HEADINGS = Tag("MeshHeadingList")
_IDS = Tag("ArticleIdList")
_DESCRIPTOR = Tag("DescriptorName")
_ID = Tag("ArticleId")
_OTHER_ID = Tag("OtherID")
_PMCID = re.compile("PMC[0-9]+")

# For values that recur from record to record: journals, dates, headings, labels.
_remembered = lru_cache(maxsize=1 << 15)
_name = _remembered(text)
_attribute = _remembered(attribute)


def records(member: Member) -> Iterator[Record]:
    tags = (*_CITATIONS, "DeleteCitation", "DeleteDocument")
    return chain.from_iterable(convert_records(member, tags, _convert))


def _convert(xml: bytes, number: int) -> Sequence[Record]:
    if xml.startswith(b"<Delete"):
        return [_deletion(attributes, pmid, number) for attributes, pmid in _PMID.every(xml)]
    try:
        return [_document(xml)]
    except RecordError as error:
        return [Rejection(f"record {number}", str(error))]


def _deletion(attributes: bytes, pmid: bytes, number: int) -> Record:
    try:
        return Deletion(checked_pmid(text(pmid)), _version(attributes))
    except RecordError as error:
        return Rejection(f"a deletion in record {number}", str(error))


def _document(xml: bytes) -> Document:
    """Text is looked for in the whole record. The other fields are read in the DTD's order."""
    xml = _without_references(xml)
    attributes, content, at = _PMID.find(xml)
    pmid = checked_pmid("" if xml.find(b"<CommentsCorrections", 0, at) > 0 else text(content))
    _, date, at = _DATE.find(xml, at)
    _, journal, at = _JOURNAL.find(xml, at)
    title = text(_TITLE.find(xml)[1]) or text(_VERNACULAR.find(xml)[1])
    book = b"" if journal else _BOOK.find(xml)[1]
    abstract = _abstract(_ABSTRACT.find(xml)[1]) or _other_abstract(xml)
    _, language, at = _LANGUAGE.find(xml, at)
    _, types, at = _TYPES.find(xml, at)
    after_types = at
    _, headings, at = _HEADINGS.find(xml, at)
    # A book's record has two lists of ids, one of them at its start.
    own_ids = b"".join(ids for _, ids in _IDS.every(xml)) if book else _IDS.find(xml, at)[1]
    ids = {_attribute(kind, b"IdType"): id_ for kind, id_ in reversed(_ID.every(own_ids))}
    is_chapter = book and title  # its only ELocationID is the whole book's
    return Document(
        pmid,
        pmid,
        pmc_id(text(ids["pmc"])) if "pmc" in ids else _other_pmcid(xml, after_types),
        _version(attributes),
        _year(date),
        _name(journal or book) or _abbreviated_journal(xml),
        _name(language).lower() or None,
        text(ids.get("doi") or (b"" if is_chapter else _located_doi(xml))) or None,
        _publication_types(types) if types else [text(name) for _, name in _TYPE.every(xml)],
        list(map(_heading, _DESCRIPTOR.every(headings))),
        (),
        citation(title or text(book), abstract),
    )


def _without_references(xml: bytes) -> bytes:
    """Cut out the reference lists, whose titles and ids are not the record's own."""
    start = xml.find(b"<ReferenceList")
    end = xml.rfind(b"</ReferenceList", start) if start >= 0 else -1
    return xml if end < 0 else xml[:start] + xml[end:]


def _abbreviated_journal(xml: bytes) -> str | None:
    return next(filter(None, (_name(tag.find(xml)[1]) for tag in _ABBREVIATIONS)), None)


def _other_pmcid(xml: bytes, at: int) -> str | None:
    """Older files give it as `<OtherID Source="NLM">PMC7 [Available on 01/01/17]</OtherID>`."""
    while True:
        _, content, end = _OTHER_ID.find(xml, at)
        if end == at:
            return None
        if found := _PMCID.match(text(content)):
            return found[0]
        at = end


def _abstract(xml: bytes) -> str:
    parts = []
    for attributes, content in _SECTION.every(xml):
        if attributes and (label := _attribute(attributes, b"Label")) not in ("", "UNLABELLED"):
            parts.append(f"{label}:")
        if section := text(content):
            parts.append(section)
    return " ".join(parts)


def _other_abstract(xml: bytes) -> str:
    for attributes, content in _OTHER_ABSTRACT.every(xml):
        if _attribute(attributes, b"Language") in ("", "eng") and (abstract := _abstract(content)):
            return abstract
    return ""


def _located_doi(xml: bytes) -> bytes:
    for kind, doi in _LOCATION.every(xml):
        if _attribute(kind, b"EIdType") == "doi" and _attribute(kind, b"ValidYN") != "N":
            return doi
    return b""


@_remembered
def _version(attributes: bytes) -> int:
    return whole_number(attribute(attributes, b"Version") or 1, "version")


@_remembered
def _year(date: bytes) -> int | None:
    return year_in(text(date.replace(b"<", b" <")))


@_remembered
def _publication_types(xml: bytes) -> tuple[str, ...]:
    return tuple(text(name) for _, name in _TYPE.every(xml))


@_remembered
def _heading(descriptor: tuple[bytes, bytes]) -> tuple[str | None, str]:
    return attribute(descriptor[0], b"UI") or None, text(descriptor[1])
