import pytest


@pytest.mark.parametrize(
    "first", ["[A title]", "We took the PMID, title, abstract and the year of each", "<5 mg"]
)
def test_paragraphs_keep_their_offsets(load, first):
    text = f"\n{first}\n \n\n  Aspirin, β\nand more. \n"
    (document,) = load(text, "note.v2.txt").documents
    assert document["id"] == "note.v2"
    assert [(p["offset"], p["text"]) for p in document["passages"]] == [
        (1, first),
        (text.index("Aspirin"), "Aspirin, β\nand more."),
    ]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (bytes(range(256)), "a.txt", "binary"),
        (b"PK\x03\x04", "a.xlsx", "archive"),
        ("Service unavailable", "a.xml", "unrecognised"),
        ("<html><body>Not found</body></html>", "a.xml", "<html>"),
        ("of it.</AbstractText></Abstract>", "a.txt", "XML"),
        ('le": "T", "abstract": "A"}', "a.txt", "JSON"),
        ("TY  - JOUR\nTI  - A title\n", "a.txt", "citation export"),
        ("7\t0\t7\tAspirin\tChemical\n", "a.txt", "PubTator"),
        ("number,heading\n1,A title\n", "a.txt", "header"),
    ],
    ids=range(9),
)
def test_other_things_do_not_pass_for_prose(refusal, content, name, cause):
    assert cause in refusal(content, name)


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("\n1. J Inv. 2031;1:2.\n\nA title.\n\nRoe B.\n\nText.\n\nPMID: 9\n", 'format "PubMed"'),
        ("1: Roe B. A title. J Inv. 2031;1:2. PMID:\n9.\n", 'format "PubMed"'),
        ("J Inv.\n\nAuthor information:\n(1)Nowhere.\n\nText.\n\nPMID: 9\n", 'format "PubMed"'),
        ("FN Web of Science\nVR 1.0\nPT J\nTI A title\nER\n", "as CSV"),
        ("% A list\n@Article{roe31,\n title = {A title}\n}\n", "as CSV"),
        ("%0 Journal Article\n%T A title\n", "as CSV"),
        ("Scopus\nEXPORT DATE: 1 May 2031\n\nRoe B.\n", "as CSV"),
    ],
    ids=range(7),
)
def test_a_list_of_citations_is_refused_with_the_way_to_export_it(refusal, content, remedy):
    assert remedy in refusal(content, "list.txt")


def test_prose_may_cite_pmids(load):
    assert load("Notes\n\nIt helps.\n\n1. Roe B. J Inv. 2031.\nPMID: 9\n", "a.txt").format == "text"
