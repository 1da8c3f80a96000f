"""The article here is invented."""

import pytest

ARTICLE = """<article xmlns="urn:jats"><front><article-meta>
<article-id pub-id-type="pmc">55</article-id><article-id pub-id-type="pmid">66</article-id>
<title-group><article-title>H<sub>2</sub>O<break/>now</article-title></title-group>
<permissions><license><p>Free.</p></license></permissions>
<abstract><sec><title>Methods</title><p>Brief.</p></sec></abstract></article-meta></front>
<body><sec><title>Materials and methods</title><p>Before<table-wrap><caption><title>Doses</title>
</caption><table><tr><td><p>Cell</p></td></tr></table></table-wrap>after <xref>1</xref>.</p>
<list><list-item><p>Item.</p></list-item></list></sec></body>
<back><ref-list><title>References</title><ref>Cited</ref></ref-list></back></article>"""


@pytest.mark.parametrize(
    "wrapper",
    ["{}", "<pmc-articleset>{}</pmc-articleset>", '<OAI-PMH xmlns="urn:o"><r>{}</r></OAI-PMH>'],
)
def test_passages(load, wrapper):
    (document,) = load(wrapper.format(ARTICLE)).documents
    assert (document["id"], document["pmid"], document["pmcid"]) == ("66", "66", "PMC55")
    assert [
        (p["offset"], p["section"], dict(p["infons"])["section_type"], p["text"])
        for p in document["passages"]
    ] == [
        (0, "title", "TITLE", "H2O now"),
        (8, "heading", "ABSTRACT", "Methods"),
        (16, "abstract", "ABSTRACT", "Brief."),
        (23, "heading", "METHODS", "Materials and methods"),
        (45, "paragraph", "METHODS", "Before after 1."),
        (61, "caption", "TABLE", "Doses"),
        (67, "paragraph", "METHODS", "Item."),
    ]


def test_what_is_not_an_article(refusal):
    assert "no documents" in refusal("<OAI-PMH><error code='idDoesNotExist'/></OAI-PMH>")
    assert "<front>" in refusal("<article><p>A web page.</p></article>")
    assert "nested" in refusal(ARTICLE.replace("Item.", "<b>" * 1500 + "</b>" * 1500))
