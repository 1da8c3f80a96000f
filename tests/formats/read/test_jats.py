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


def article(body="", meta="", after="", attributes=""):
    front = f"<front><article-meta>{meta}</article-meta></front>"
    return f"<article {attributes}>{front}<body>{body}</body>{after}</article>"


def cite(text, kind="bibr"):
    return f'<xref ref-type="{kind}">{text}</xref>'


def tex(source):
    return f"<inline-formula><tex-math>{source}</tex-math></inline-formula>"


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (f"vitamin B<sup>{cite(6)}</sup> helps", "vitamin B helps"),
        (f"SO{cite('<sup>2</sup>')}<sup>,</sup>{cite('<sup>4</sup>')}, too", "SO, too"),
        (f"gout{cite(1)}–{cite(3)}.{cite(4)}Zinc {cite(5)}.", "gout. Zinc."),
        (f"Mg<sup>2+{cite(7)}</sup> and Mg<sup>2+</sup>", "Mg2+ and Mg2+"),
        (f"vitamin B({cite(6)},{cite(7)}) or zinc [{cite(8)}]", "vitamin B (6,7) or zinc [8]"),
        (f"zinc{cite('[9]')}helps (Roe, {cite(2031)})", "zinc [9] helps (Roe, 2031)"),
        (f"zinc ({cite(1)} {cite('–')} {cite(3)})", "zinc (1 – 3)"),
        (f"as in ref. {cite(3)} and Fig. {cite(1, 'fig')}A", "as in ref. 3 and Fig. 1A"),
        (f"hepatitis{cite('a', 'table-fn')} only", "hepatitis only"),
        ("zinc<disp-formula><label>(1)</label>a=b</disp-formula>where", "zinc a=b where"),
        ("zinc<index-term><term>metal</term></index-term> helps", "zinc helps"),
        (tex(r"\documentclass{x}\begin{document}$$\upgamma$$\end{document}") + "-GT", "γ-GT"),
        (
            "NO" + tex("$_{2}$") + ", " + tex(r"\mathrm {Fe}^{3+} \text{ or }\Lambda"),
            "NO2, Fe3+ or Λ",
        ),
        ("zinc" + tex(r"\frac{a}{b}") + "is", "zinc is"),
        (
            "C<alternatives>\n<tex-math>x</tex-math><textual-form>y</textual-form>"
            "<math>\n<mi>O</mi>\n<mn>2</mn><annotation>z</annotation></math>\n</alternatives>.",
            "CO2.",
        ),
    ],
)
def test_running_text(load, given, read):
    assert load(article(f"<p>{given}</p>")).texts[0][2:] == (read,)


def test_english_translations_are_read(load):
    meta = (
        f"<title-group><article-title>Gicht{cite('*', 'fn')}</article-title>"
        '<trans-title-group xml:lang="fr"><trans-title>Goutte</trans-title></trans-title-group>'
        '<trans-title-group xml:lang="en"><trans-title>Gout</trans-title></trans-title-group>'
        "</title-group><abstract><p>Kurz.</p></abstract>"
        '<trans-abstract xml:lang="EN"><p>Brief.</p></trans-abstract>'
        '<trans-abstract xml:lang="fr"><p>Bref.</p></trans-abstract>'
    )
    result = load(article(meta=meta, attributes='xml:lang="de"'))
    assert result.texts[0][1:] == ("Gicht", "Gout", "Kurz.", "Brief.")
    assert result.documents[0]["language"] == "ger"


def test_sub_articles_are_read_unless_they_review_the_article(load):
    parts = [
        ("referee-report", "Round 1"),
        ("article-commentary", "Decision letter"),
        ("reply", "To all"),
        ("abstract", "Poster 1"),
    ]
    after = "".join(
        f'<sub-article article-type="{kind}"><front-stub><title-group><article-title>{title}'
        f"</article-title></title-group></front-stub><body><p>{kind}</p></body></sub-article>"
        for kind, title in parts
    )
    assert load(article("<p>Own</p>", after=after)).texts[0][2:] == ("Own", "Poster 1", "abstract")


def test_the_year_is_that_of_publication(load):
    date = '<pub-date pub-type="{}"><year>{}</year></pub-date>'.format
    content = article(meta=date("pmc-release", 2032) + date("epub", 2031))
    assert [d["year"] for d in load(f"<articles>{content * 2}</articles>").documents] == [2031] * 2
