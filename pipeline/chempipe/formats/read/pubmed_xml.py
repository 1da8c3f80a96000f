"""PubMed XML: articles, books and deletions, under either root element or none."""

from collections.abc import Iterator
from pathlib import Path

from chempipe.formats.read.records import (
    Deletion,
    Document,
    Record,
    RecordError,
    Rejection,
    attempt,
    checked_pmid,
    citation,
    pmc_id,
    squeeze,
    whole_number,
    year_in,
)
from chempipe.formats.read.xml_stream import Element, elements, flatten

_DELETIONS = ("DeleteCitation", "DeleteDocument")
_WRAPPED = ("PubmedArticle", "PubmedBookArticle")
_BARE = ("MedlineCitation", "BookDocument")
ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", "MedlineCitationSet", *_WRAPPED, *_BARE)


def records(path: Path, root: str) -> Iterator[Record]:
    tags = _WRAPPED if root.startswith("Pubmed") else _BARE
    for element in elements(path, (*tags, *_DELETIONS)):
        if element.tag in _DELETIONS:
            yield from map(_deletion, element.iterfind("PMID"))
        else:
            yield attempt(_document, element, f"line {element.sourceline}")


def _key(pmid: Element | None) -> tuple[str, int]:
    if pmid is None:
        raise RecordError("it has no PMID")
    return checked_pmid(pmid.text), whole_number(pmid.get("Version") or 1, "version")


def _deletion(pmid: Element) -> Record:
    try:
        return Deletion(*_key(pmid))
    except RecordError as error:
        return Rejection(f"line {pmid.sourceline}", str(error))


def _document(record: Element) -> Document:
    body = record if record.tag in _BARE else next(record.iterchildren(*_BARE), record)
    pmid, version = _key(body.find("PMID"))
    article = body.find("Article")
    article = body if article is None else article
    title = ""
    for name in ("ArticleTitle", "VernacularTitle", "Book/BookTitle"):
        title = title or squeeze(flatten(article.find(name)))
    abstract = _abstract(article.find("Abstract"))
    for other in body.iterfind("OtherAbstract"):
        if other.get("Language", "eng") == "eng":
            abstract = abstract or _abstract(other)
    return Document(pmid, pmid=pmid, version=version, passages=citation(title, abstract))


def _abstract(abstract: Element | None) -> str:
    if abstract is None:
        return ""
    parts = []
    for section in abstract.iterchildren("AbstractText"):
        label = squeeze(section.get("Label", ""))
        if label and label != "UNLABELLED":
            parts.append(f"{label}:")
        parts.append(flatten(section))
    return squeeze(" ".join(parts))
