"""All documents here are invented."""

import pytest

CLEAN = (
    "7|t|Aspirin | asthma.\n7|a|We noted PMID, title, DOI and β-carotene. \n"
    "7\t0\t7\tAspirin\tChemical\tD001241\n7\t48\t58\tβ-carotene\tChemical\n"
    "7\t10\t16\tasthma\tDisease\tD1|D2\ta|b\n7\tCID\tD001241\tD1\tNovel\n\n8|t|Second.\n8|a|\n\n"
)


def test_text_mentions_and_relations(load):
    result = load(CLEAN)
    assert result.texts == [
        ("7", "Aspirin | asthma.", "We noted PMID, title, DOI and β-carotene. "),
        ("8", "Second.", ""),
    ]
    first = result.documents[0]
    assert [
        (a["passage"], *a["locations"][0].values(), a["type"], a["concept"], a["infons"])
        for a in first["annotations"]
    ] == [
        (0, 0, 7, "Chemical", "D001241", []),
        (1, 48, 10, "Chemical", None, []),
        (0, 10, 6, "Disease", "D1|D2", [("extra", "a|b")]),
    ]
    assert [(r["type"], r["concepts"], r["infons"]) for r in first["relations"]] == [
        ("CID", ["D001241", "D1"], [("extra", "Novel")])
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n", "\n \n"),
        CLEAN.replace("8|a|\n", ""),
        CLEAN.replace("8|t|", "\ufeff8|t|"),
        CLEAN.replace("\tChemical\n", "\tChemical\t\n"),
        "## a comment\n" + CLEAN,
    ],
    ids=range(6),
)
def test_untidy_forms(load, content):
    result = load(content)
    assert (result.documents, result.rejected) == (load(CLEAN).documents, [])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("9|t|A title\nbroken in two.\n", "line 2, 'broken in two.'"),
        ("9|t|T\n6\t0\t1\tT\tChemical\n", "line 2"),
        ("9|t|T\n9\t0\tx\tT\tChemical\n", "end on line 2"),
        ("9|t|T\n9\t1\t0\tT\tChemical\n", "ends before it starts"),
        ("9|a|Its title is lost.\n9\t0\t1\tT\tChemical\n", "no ID|t|title line"),
    ],
)
def test_a_damaged_document_is_set_aside(load, damage, cause):
    result = load(damage + CLEAN)
    assert result.documents == load(CLEAN).documents
    assert len(result.rejected) == 1 and cause in result.rejected[0]
