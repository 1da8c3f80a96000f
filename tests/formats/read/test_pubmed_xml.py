"""All records here are invented."""

import random
from xml.parsers import expat

import pytest

from chempipe.errors import InputError

FULL = """<PubmedArticle><MedlineCitation Status="MEDLINE"><PMID Version="2">11</PMID>
<DateRevised><Year>2024</Year></DateRevised><Article><Journal><JournalIssue>
<PubDate><Year>1999</Year><Month>12</Month></PubDate></JournalIssue><Title>Drugs &amp; Us</Title>
</Journal><ArticleTitle> <i>In vitro</i> H<sub>2</sub>O<sub>2</sub>&#x3b1;&#150;<?nihms ?>.
</ArticleTitle><Abstract><AbstractText Label="AIM &amp; DOSE > 1">Two
   doses,\u2009p &lt; 0.05.</AbstractText><AbstractText Label="EMPTY"/>
<AbstractText NlmCategory="X" Label='UNLABELLED'>The <mml:math xmlns:mml="m"><mml:mi a="b>c">k\
</mml:mi></mml:math> rose.</AbstractText><CopyrightInformation>Mine.</CopyrightInformation>
</Abstract><Language>eng</Language><Language>fre</Language><PublicationTypeList>
<PublicationType UI="D016428">Journal Article</PublicationType><PublicationType>Review\
</PublicationType></PublicationTypeList></Article><MeshHeadingList><MeshHeading>
<DescriptorName UI="D001241">Aspirin</DescriptorName><QualifierName>toxicity</QualifierName>
</MeshHeading></MeshHeadingList></MedlineCitation><PubmedData><ArticleIdList>
<ArticleId IdType="doi">10.5555/a&lt;b</ArticleId><ArticleId IdType="pmc">PMC5</ArticleId>
</ArticleIdList></PubmedData></PubmedArticle>"""


def article(pmid, inside="<ArticleTitle>T.</ArticleTitle>", after="", data=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>{inside}</Article>{after}"
        f"</MedlineCitation>{data}</PubmedArticle>\n"
    )


def dump(*records, prolog='<?xml version="1.0" encoding="utf-8"?>\n'):
    return f"{prolog}<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>\n"


def test_text_rules_and_details(load):
    result = load(dump(FULL))
    assert (result.format, result.keyed) == ("pubmed-xml", True)
    abstract = "AIM & DOSE > 1: Two doses,\u2009p < 0.05. EMPTY: The k rose."
    assert result.texts == [("11", "In vitro H2O2α\x96.", abstract)]
    expected = {
        "pmid": "11",
        "pmcid": "PMC5",
        "version": 2,
        "year": 1999,
        "journal": "Drugs & Us",
        "language": "eng",
        "doi": "10.5555/a<b",
        "publication_types": ["Journal Article", "Review"],
        "mesh_headings": [{"id": "D001241", "name": "Aspirin"}],
    }
    assert {key: result.documents[0][key] for key in expected} == expected


@pytest.mark.parametrize(
    "content",
    [
        FULL,
        dump(FULL).encode("utf-8-sig"),
        dump(FULL, prolog='<?xml version="1.0" encoding="utf-16"?>').encode("utf-16"),
        dump(FULL, prolog='<?xml version="1.0" encoding="ISO-8859-1"?>').encode(
            "latin-1", "xmlcharrefreplace"
        ),
        dump(FULL).replace("\n", "\r\n"),
        dump(FULL).replace("</PubmedArticle>", "</PubmedArticle >"),
        dump(FULL).replace("</AbstractText>", "</AbstractText\n>"),
        dump(FULL).replace("<PubmedArticleSet>", '<PubmedArticleSet xmlns="urn:x">'),
        dump(FULL).replace("p &lt; 0.05", "<![CDATA[p < 0.05]]>"),
        dump(FULL).replace("<Journal>", "<!-- <ArticleTitle>No</ArticleTitle> --><Journal>"),
        dump(FULL).replace("<Journal>", "<?note <ArticleTitle>No</ArticleTitle> ?><Journal>"),
        dump(FULL.replace("Two", "&n;"), prolog='<!DOCTYPE x [<!ENTITY n "Two">]>'),
    ],
    ids=range(12),
)
def test_other_spellings_of_the_same_xml(load, content):
    assert load(content).documents == load(dump(FULL)).documents


def test_a_late_comment_neither_repeats_nor_loses_records(load):
    records = [article(n) for n in range(1, 2501)]
    records.insert(2000, f"<!-- {article(9999)} -->")
    result = load(dump(*records))
    assert [d["id"] for d in result.documents] == [str(n) for n in range(1, 2501)]
    assert result.sizes == [1000, 1000, 500]


def test_fallbacks_books_and_deletions(load):
    others = (
        '<OtherAbstract Language="fre"><AbstractText>Non.</AbstractText></OtherAbstract>'
        '<OtherAbstract Type="NASA"><AbstractText>Yes.</AbstractText></OtherAbstract>'
    )
    book = (
        "<PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>Book</BookTitle>"
        "<PubDate><MedlineDate>2001-2003</MedlineDate></PubDate></Book>"
        "<Abstract><AbstractText>A.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"
    )
    result = load(
        dump(
            article(1, "<ArticleTitle/><VernacularTitle>Titre.</VernacularTitle>", others),
            article(2, ""),
            book,
            '<DeleteCitation><PMID Version="3">7</PMID><PMID>8</PMID></DeleteCitation>',
        )
    )
    assert result.texts == [("1", "Titre.", "Yes."), ("2", "", ""), ("3", "Book", "A.")]
    assert result.documents[2]["year"] == 2001
    assert result.deleted == [("7", 3), ("8", 1)]


def test_the_older_root_and_an_update_with_no_records(load):
    old = dump(article(1)).replace("PubmedArticleSet", "MedlineCitationSet")
    old = old.replace("<PubmedArticle>", "").replace("</PubmedArticle>", "")
    assert load(old).texts == [("1", "T.", "")]
    assert load(dump()).sizes == [0]


def test_ids_of_other_papers_are_not_taken(load):
    cited = '<ArticleIdList><ArticleId IdType="doi">10.5555/no</ArticleId></ArticleIdList>'
    data = f"<PubmedData><ReferenceList><Reference>{cited}</Reference></ReferenceList></PubmedData>"
    comment = "<CommentsCorrections><PMID>999</PMID></CommentsCorrections>"
    no_pmid = article(2, after=comment).replace("<PMID>2</PMID>", "")
    result = load(dump(article(1, data=data), no_pmid, "<PubmedArticle/>", article("x")))
    assert [(d["id"], d["doi"]) for d in result.documents] == [("1", None)]
    assert result.rejected[:2] == ["record 2: it has no PMID", "record 3: it has no PMID"]
    assert "'x'" in result.rejected[2]


def test_malformed_xml_never_passes(load):
    """Damage anywhere, also in the parts that are not read. Expat is the judge."""
    authors = "<AuthorList><Author a='b'>Group</Author></AuthorList><Language>eng"
    whole = dump(FULL.replace("<Language>eng", authors), article(2)).encode()
    rng, refused = random.Random(0), 0
    for _ in range(600):
        at = rng.randrange(len(whole))
        patch = rng.choice([b"", b"<", b">", b"&", b'"', b"/", b"\0", b"\xff", b"&#0;", b"&x;"])
        damaged = whole[:at] + patch + rng.choice([b"", whole[at:], whole[at + 1 :]])
        try:
            expat.ParserCreate().Parse(damaged, True)
        except (expat.ExpatError, LookupError):
            with pytest.raises(InputError):
                load(damaged, "damaged.xml")
            refused += 1
    assert refused > 400


def test_nothing_is_read_from_outside_the_file(load, refusal, tmp_path):
    (tmp_path / "secret.txt").write_text("SECRET")
    (tmp_path / "secret.dtd").write_text('<!ENTITY e "SECRET">')
    (tmp_path / "broken.dtd").write_text("<!not a DTD")
    record = article(1, "<ArticleTitle>&e;</ArticleTitle>")
    for doctype in (
        f'[<!ENTITY e SYSTEM "{tmp_path}/secret.txt">]',
        f'SYSTEM "{tmp_path}/secret.dtd"',
        f'[<!ENTITY % p SYSTEM "{tmp_path}/secret.dtd"> %p;]',
    ):
        message = refusal(dump(record, prolog=f"<!DOCTYPE PubmedArticleSet {doctype}>"))
        assert "outside the file" in message and "SECRET" not in message
    unread = f'<!DOCTYPE PubmedArticleSet SYSTEM "{tmp_path}/broken.dtd">'
    for filler in "", "<!-- this takes the other path -->":
        assert load(dump(filler, article(1), prolog=unread)).texts == [("1", "T.", "")]


def test_entity_bombs(refusal):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    for entities, use in (
        (f'<!ENTITY e0 "ha">{nested}', "&e10;"),
        (f'<!ENTITY e "{"a" * 100_000}">', "&e;" * 100_000),
    ):
        record = article(1, f"<ArticleTitle>{use}</ArticleTitle>")
        assert "entity bomb" in refusal(dump(record, prolog=f"<!DOCTYPE x [{entities}]>"))
