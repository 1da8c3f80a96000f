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
