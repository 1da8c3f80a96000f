"""PMC's JATS full text, alone, in an article set or inside an OAI-PMH reply."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lxml import etree

from chempipe.formats.read.languages import pubmed_language
from chempipe.formats.read.records import (
    Document,
    Passage,
    Record,
    RecordError,
    attempt,
    pmc_id,
    squeeze,
    year_in,
)
from chempipe.formats.read.streams import file_id
from chempipe.formats.read.xml_stream import Element, elements, flatten

ROOTS = ("article", "pmc-articleset", "OAI-PMH")

_META = "front/article-meta/"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_LEFT_OUT = ("ref-list", "table", "array", "tex-math", "annotation", "object-id", "alt-text")
_TEXT_BLOCKS = {"p": "paragraph", "title": "heading", "term": "paragraph", "preformat": "paragraph"}
# Blocks that may stand inside a paragraph. Each is read after it, and leaves a space behind.
_INSETS = (
    *("fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media"),
    *("boxed-text", "list", "def-list", "disp-quote", "statement", "fn", "p"),
)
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


def records(path: Path) -> Iterator[Record]:
    for article in elements(path, ("{*}article",)):
        yield attempt(partial(_document, name=file_id(path)), article, f"line {article.sourceline}")


def _document(article: Element, name: str) -> Document:
    for element in article.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
    if article.find("front") is None:
        raise RecordError("it has no <front>, as a JATS article must")
    etree.strip_elements(article, *_LEFT_OUT, with_tail=False)
    for line_break in article.iter("break"):
        line_break.text = " "

    def text(path: str) -> str | None:
        return squeeze(flatten(article.find(path))) or None

    def article_id(*kinds: str) -> str | None:
        ids = (text(f"{_META}article-id[@pub-id-type='{kind}']") for kind in kinds)
        return next(filter(None, ids), None)

    pmid, pmcid, doi = article_id("pmid"), pmc_id(article_id("pmcid", "pmc")), article_id("doi")
    titles = (text(f"{_META}title-group/{tag}") for tag in ("article-title", "subtitle"))
    blocks = [("title", "TITLE", ": ".join(filter(None, titles)))]
    try:
        for part in article.xpath(f"{_META}abstract | *[not(self::front)]"):
            blocks += _blocks(part, "OTHER")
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
        year=year_in(text(f"{_META}pub-date/year")),
        journal=text("front/journal-meta//journal-title"),
        language=pubmed_language(article.get(_LANGUAGE)),
        doi=doi,
        publication_types=list(filter(None, [article.get("article-type")])),
        passages=passages,
    )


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
        if text := squeeze("".join(_inline(element, children))):
            heading = tag == "title" and section != "caption"
            yield "heading" if heading else section or _TEXT_BLOCKS[tag], section_type, text
    for child in children:
        yield from _blocks(child, section_type, section)


def _inline(element: Element, insets: list[Element]) -> Iterator[str]:
    """The running text of an element. Blocks inside it are added to `insets` instead."""
    yield element.text or ""
    for child in element:
        if child.tag in _INSETS:
            insets.append(child)
            yield " "
        else:
            yield from _inline(child, insets)
        yield child.tail or ""


def _heading_type(section: Element) -> str:
    for words in section.get("sec-type", ""), flatten(section.find("title")):
        for name, pattern in _HEADING_TYPES.items():
            if re.search(pattern, words, re.IGNORECASE):
                return name
    return "OTHER"
