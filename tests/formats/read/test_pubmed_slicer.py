"""The byte slicer against a reading with lxml, on invented records that PubMed's DTD allows."""

import random
import re

import pytest
from lxml import etree

WORDS = [
    *(
        "zinc",
        "β",
        "a &lt; b",
        "&#x3b1;&#946;",
        "&amp;lt;",
        "x > y",
        "\n  ",
        "&lt;Title&gt;",
        "'\"",
    ),
    *("<i>in <b>vivo</b></i>", "H<sub>2</sub>O", "<sup/>", "<?page 3?>", "annotation"),
    '<mml:math xmlns:mml="urn:m" alttext="a>b"><mml:semantics><mml:mi>k</mml:mi><mml:annotation/>'
    '<mml:mn>1</mml:mn><mml:annotation encoding="tex">k_1</mml:annotation>'
    "</mml:semantics></mml:math>",
]


class Generator(random.Random):
    def tag(self, name, *content, **attributes):
        quote, space = self.choice("'\""), self.choice(["", "", " ", "\n"])
        given = "".join(f" {k}={quote}{v}{quote}" for k, v in attributes.items() if v is not None)
        inner = "".join(content)
        return f"<{name}{given}{space}" + (f">{inner}</{name}>" if inner else "/>")

    def maybe(self, xml):
        return self.choice([xml, xml, ""])

    def some(self, make):
        return "\n".join(make() for _ in range(self.randrange(3)))

    def number(self, prefix=""):
        return f"{prefix}{self.randrange(1, 10**6)}"

    def prose(self, name, **attributes):
        return self.tag(name, *self.choices(WORDS, k=self.randrange(4)), **attributes)

    def ids(self):
        kinds = self.sample(["doi", "pmc", "pii"], self.randrange(4))
        ids = (self.tag("ArticleId", self.number("PMC"), IdType=kind) for kind in kinds)
        return self.tag("ArticleIdList", *ids)

    def references(self, depth=0):
        cited = self.some(lambda: self.tag("Reference", self.prose("Citation"), self.ids()))
        inner = "" if depth else self.some(lambda: self.references(1))
        return self.tag("ReferenceList", self.maybe(self.tag("Title", "Cited")), cited, inner)

    def location(self):
        kind, valid = self.choice(["doi", "pii"]), self.choice(["Y", "N", None])
        return self.tag("ELocationID", self.number("10.9/"), EIdType=kind, ValidYN=valid)

    def abstract(self, name, **attributes):
        labels = ["AIM", "a > b", "", "UNLABELLED", None]
        sections = self.some(lambda: self.prose("AbstractText", Label=self.choice(labels)))
        return self.tag(name, sections, self.prose("CopyrightInformation"), **attributes)

    def record(self):
        tag, some, maybe = self.tag, self.some, self.maybe
        pmid = tag("PMID", self.number(), Version=self.choice([1, 2]))
        year = str(self.randrange(1900, 2040))
        date = tag("PubDate", self.choice([tag("Year", year), tag("MedlineDate", year, " Fall")]))
        languages = some(lambda: tag("Language", self.choice(["eng", "ger"])))
        types = some(lambda: tag("PublicationType", self.number("Type"), UI="D1"))
        abstract, vernacular = (
            maybe(self.abstract("Abstract")),
            maybe(self.prose("VernacularTitle")),
        )
        if self.random() < 0.3:
            book = tag("Book", tag("BookTitle", self.number("Book")), date, some(self.location))
            parts = maybe(self.prose("ArticleTitle")), vernacular, languages, types, abstract
            document = tag("BookDocument", pmid, self.ids(), book, *parts, some(self.references))
            return tag("PubmedBookArticle", document, maybe(tag("PubmedBookData", self.ids())))
        names = maybe(tag("Title", "Long &amp; full")), maybe(tag("ISOAbbreviation", "Iso"))
        article = tag(
            "Article",
            *(tag("Journal", tag("JournalIssue", date), *names), self.prose("ArticleTitle")),
            *(some(self.location), abstract, languages, maybe(tag("PublicationTypeList", types))),
            vernacular,
        )
        headings = some(lambda: tag("MeshHeading", tag("DescriptorName", "X", UI=self.number("D"))))
        citation = tag(
            "MedlineCitation",
            *(pmid, article, tag("MedlineJournalInfo", tag("MedlineTA", "Ta"))),
            maybe(tag("CommentsCorrectionsList", tag("CommentsCorrections", tag("PMID", "1")))),
            maybe(tag("MeshHeadingList", headings)),
            some(lambda: tag("OtherID", self.number(self.choice(["PMC", "NIHMS"])), " [later]")),
            some(
                lambda: self.abstract("OtherAbstract", Language=self.choice(["eng", "fre", None]))
            ),
        )
        data = tag("PubmedData", self.ids(), some(self.references))
        return tag("PubmedArticle", citation, maybe(data))


def flat(element):
    return " ".join(element.xpath("string()").split())


def abstract_of(element):
    parts = []
    for section in element.findall("AbstractText"):
        label = section.get("Label", "")
        parts += [f"{label}:" if label not in ("", "UNLABELLED") else "", flat(section)]
    return " ".join(filter(None, parts))


def read_with_lxml(record):
    def first(*paths):
        return next(filter(None, (flat(e) for path in paths for e in record.xpath(path))), None)

    etree.strip_elements(record, "{*}annotation", with_tail=False)
    title = first(".//ArticleTitle", ".//VernacularTitle")
    own = "*/ArticleIdList/ArticleId[@IdType='{}']".format
    located = "/ELocationID[@EIdType='doi'][not(@ValidYN='N')]"
    abstracts = record.xpath(".//Abstract | */OtherAbstract[not(@Language='fre')]")
    pmcid = first(own("pmc"), "*/OtherID[starts-with(., 'PMC')]")
    return {
        "id": first("*/PMID"),
        "version": int(record.find("*/PMID").get("Version")),
        "year": int(first(".//PubDate")[:4]),
        "journal": first(".//Journal/Title", ".//BookTitle", ".//ISOAbbreviation", ".//MedlineTA"),
        "language": first(".//Language"),
        "pmcid": pmcid and pmcid.split()[0],
        "doi": first(own("doi"), ("*/Article" if title else "*/*") + located),
        "publication_types": [flat(e) for e in record.iter("PublicationType")],
        "mesh_headings": [{"id": e.get("UI"), "name": "X"} for e in record.iter("DescriptorName")],
        "passages": [
            title or first(".//BookTitle") or "",
            next(filter(None, map(abstract_of, abstracts)), ""),
        ],
    }


@pytest.mark.parametrize("comment", ["", "<!-- which makes it parse a tree -->"])
def test_the_slicer_agrees_with_lxml(load, comment):
    generator = Generator(len(comment))
    records = "\n".join(generator.record() for _ in range(400))
    content = f"<PubmedArticleSet>{comment}{records}</PubmedArticleSet>"
    expected = list(map(read_with_lxml, etree.fromstring(content).findall("*")))
    for document, wanted in zip(load(content).documents, expected, strict=True):
        document["passages"] = [passage["text"] for passage in document["passages"]]
        assert {key: document[key] for key in wanted} == wanted


def test_a_set_of_book_documents(load):
    generator = Generator(0)
    records = "".join(generator.record() for _ in range(20))
    books = re.findall("<BookDocument.*?</BookDocument>", records, re.DOTALL)
    deletion = "<DeleteDocument><PMID>9</PMID></DeleteDocument>"
    result = load(f"<BookDocumentSet>{''.join(books)}{deletion}</BookDocumentSet>")
    assert len(result.documents) == len(books) > 0 and result.deleted == [("9", 1)]
