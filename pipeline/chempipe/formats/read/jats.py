"""PMC's JATS full text, alone, in a set of articles or inside an OAI-PMH reply."""

import re
from collections.abc import Iterator
from functools import partial

from chempipe.formats.read.jats_text import running_text, simplify
from chempipe.formats.read.languages import pubmed_language
from chempipe.formats.read.records import (
    Document,
    Passage,
    Record,
    RecordError,
    attempt,
    pmc_id,
    pmc_version,
    squeeze,
    year_in,
)
from chempipe.formats.read.streams import Member, file_id
from chempipe.formats.read.xml_stream import Element, elements, flatten

ROOTS = ("article", "articles", "pmc-articleset", "OAI-PMH")

_META = "front/article-meta/"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_LINK = "{http://www.w3.org/1999/xlink}href"
_CREATIVE_COMMONS = re.compile(r"creativecommons\.org/")
_TEXT_BLOCKS = {"title": "heading"} | dict.fromkeys(
    ["p", "term", "preformat", "verse-line"], "paragraph"
)
# The parts of a peer review, by a sub-article's type or by its title.
_REVIEW_TYPE = re.compile(
    "decision|reply|response|(?:reviewer|referee|editor)-report|peer-review|review-doc|-comment$"
)
_REVIEW_TITLE = re.compile(
    r"decision letter|(?:authors?\W*s?|peer|referee|reviewer) (?:response|reply|review|report)",
    re.IGNORECASE,
)
_NOT_PUBLICATION = re.compile("release|submitted|received|accepted|retracted|corrected|update")
# Section types as PMC's own BioC spells them: by element, or by words in a top-level heading.
_ELEMENT_TYPES = {
    "abstract": "ABSTRACT",
    "fig": "FIG",
    "table-wrap": "TABLE",
    "supplementary-material": "SUPPL",
    "ack": "ACK_FUND",
    "app": "APPENDIX",
    "glossary": "ABBR",
}
_HEADING_TYPES = {
    "INTRO": "intro|background",
    "METHODS": "method|^materials|experimental",
    "RESULTS": "result",
    "DISCUSS": "discussion",
    "CONCL": "conclusion",
    "CASE": r"\bcases?\b",
    "SUPPL": "supplementary|supporting",
}

_Block = tuple[str, str, str]  # section, section type, text


def records(member: Member) -> Iterator[Record]:
    for article in elements(member, ("{*}article",)):
        yield attempt(
            partial(_document, name=file_id(member.name)), article, f"line {article.sourceline}"
        )


def _document(article: Element, name: str) -> Document:
    simplify(article)
    if article.find("front") is None:
        raise RecordError("it has no <front>, as a JATS article must")

    def text(path: str) -> str | None:
        return squeeze(flatten(article.find(path))) or None

    ids: dict[str | None, str] = {}
    for element in article.iterfind(f"{_META}article-id"):
        if value := squeeze(flatten(element)):
            ids.setdefault(element.get("pub-id-type"), value)
    pmid, doi = ids.get("pmid"), ids.get("doi")
    pmcid, version = _pmcid_and_version(ids, name, alone=article.getparent() is None)
    language = pubmed_language(article.get(_LANGUAGE))
    try:
        title = _title(article.find(f"{_META}title-group"), "article-title", "subtitle")
        blocks = [("title", "TITLE", title), *_content(article, language)]
    except RecursionError:
        raise RecordError("its elements are nested too deeply") from None

    passages, offset = [], 0
    for section, section_type, content in blocks:
        passages.append(Passage(offset, section, content, [("section_type", section_type)]))
        offset += len(content) + 1
    return Document(
        pmid or pmcid or doi or name,
        pmid=pmid,
        pmcid=pmcid,
        version=version,
        year=_year(article),
        journal=text("front/journal-meta//journal-title"),
        language=language,
        doi=doi,
        publication_types=list(filter(None, [article.get("article-type")])),
        passages=passages,
        license=_license(article),
    )


def _pmcid_and_version(
    ids: dict[str | None, str], name: str, alone: bool
) -> tuple[str | None, int]:
    """What the article does not say of itself, the name of its own file may: `PMC7.2`."""
    own = pmc_id(ids.get("pmcid") or ids.get("pmc"))
    spellings = pmc_id(ids.get("pmcid-ver")), own, name if alone or own else None
    found = [pmc_version(spelling) for spelling in spellings]
    pmcid = found[1][0] or found[0][0] or own or found[2][0]
    return pmcid, next((version for id_, version in found if version and id_ == pmcid), 1)


def _license(article: Element) -> str | None:
    """The licence's URL, or else its statement, or else its type."""
    element = article.find(f"{_META}permissions/license")
    if element is None and (element := article.find(f"{_META}license")) is None:
        return None
    links = (element.findtext("license_ref"), element.get(_LINK))
    cited = (link.get(_LINK, "") for link in element.iter("ext-link", "uri"))
    found = (*links, *filter(_CREATIVE_COMMONS.search, cited), flatten(element))
    return next(filter(None, (squeeze(text or "") for text in found)), element.get("license-type"))


def _title(group: Element | None, *tags: str) -> str:
    parts = (running_text(group.find(tag)) for tag in tags) if group is not None else ()
    return ": ".join(filter(None, parts))


def _year(article: Element) -> int | None:
    """The year of publication, and not that in which PMC received or released the article."""
    for date in article.iterfind(f"{_META}pub-date"):
        kind = f"{date.get('pub-type')} {date.get('date-type')}"
        if not _NOT_PUBLICATION.search(kind) and (year := year_in(date.findtext("year"))):
            return year
    return None


def _front(article: Element) -> Element:
    """The element that holds an article's or a sub-article's title and abstracts."""
    found = article.xpath("front/article-meta | front-stub")
    return found[0] if found else article.makeelement("front-stub")


def _content(article: Element, language: str | None) -> Iterator[_Block]:
    """The blocks that follow an article's title: English translations, abstracts and the rest."""

    def is_english(translation: Element) -> bool:
        given = translation.xpath("@xml:lang | trans-title/@xml:lang")
        return pubmed_language(given[0]) == "eng" if given else language != "eng"

    front = _front(article)
    for group in filter(is_english, front.iterfind("title-group/trans-title-group")):
        if title := _title(group, "trans-title", "trans-subtitle"):
            yield "heading", "TITLE", title
    for ungrouped in filter(is_english, front.iterfind("title-group/trans-title")):
        if title := running_text(ungrouped):
            yield "heading", "TITLE", title
    for part in *front.iterfind("abstract"), *filter(is_english, front.iterfind("trans-abstract")):
        yield from _blocks(part, "ABSTRACT", "abstract")
    for part in article:
        if part.tag in ("sub-article", "response"):
            yield from _sub_article(part, language)
        elif part.tag not in ("front", "front-stub"):
            yield from _blocks(part, "OTHER")


def _sub_article(part: Element, language: str | None) -> Iterator[_Block]:
    title = _title(_front(part).find("title-group"), "article-title", "subtitle")
    kind = part.get("article-type") or part.get("response-type") or str(part.tag)
    if not (_REVIEW_TYPE.search(kind) or _REVIEW_TITLE.match(title)):
        if title:
            yield "heading", "TITLE", title
        yield from _content(part, pubmed_language(part.get(_LANGUAGE)) or language)


def _blocks(element: Element, section_type: str, section: str | None = None) -> Iterator[_Block]:
    """The blocks of text in an element. `section`, once set, holds for all of them."""
    tag = str(element.tag)
    section_type = _ELEMENT_TYPES.get(tag, section_type)
    if tag == "sec" and section_type == "OTHER":
        section_type = _heading_type(element)
    if tag in ("abstract", "caption"):
        section = tag
    children = list(element)
    if tag in _TEXT_BLOCKS:
        children = []
        if text := running_text(element, children):
            heading = tag == "title" and section != "caption"
            yield "heading" if heading else section or _TEXT_BLOCKS[tag], section_type, text
    for child in children:
        yield from _blocks(child, section_type, section)


def _heading_type(section: Element) -> str:
    for words in section.get("sec-type", ""), flatten(section.find("title")):
        for name, pattern in _HEADING_TYPES.items():
            if re.search(pattern, words, re.IGNORECASE):
                return name
    return "OTHER"
