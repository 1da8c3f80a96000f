"""`chempipe evaluate --html`."""

from pathlib import Path

import lxml.html

from workbench import write

TITLE = "Aspirin <b>&amp; \u202e renal failure"
ABSTRACT = "lead " * 40 + "and tremor, in rats" + " on zinc" * 20
TEXT = f"{TITLE} {ABSTRACT}"


def pubtator(path, *mentions):
    rows = (
        f"1<i>\t{TEXT.index(text)}\t{TEXT.index(text) + len(text)}\t{text}\t{type_}\t{id_}\n"
        for text, type_, id_ in mentions
    )
    return write(path, f"1<i>|t|{TITLE}\n1<i>|a|{ABSTRACT}\n{''.join(rows)}\n")


def mistakes(bench, gold, found):
    bench.run("evaluate", gold, "--predictions", found, "--html", "page.html")
    tree = lxml.html.fromstring(Path("page.html").read_text("utf-8"))
    assert len(tree.findall(".//script")) == 1
    return tree.find_class("mistake")


def marks(row):
    return row.get("data-kind"), *(mark.text for mark in row.iter("mark"))


def test_each_kind_is_shown_in_its_context(bench):
    odd, right = '"><script>', ("Aspirin", "Chemical", "D001241")
    gold = pubtator(
        "gold.pubtator",
        right,
        ("renal failure", "Disease", "D051437"),
        ("tremor", odd, "javascript:a()"),
        ("zinc", "Chemical", "-1"),
    )
    found = pubtator(
        "found.pubtator",
        right,
        ("failure", "Disease", "-"),
        ("rats", "Disease", "-"),
        ("zinc", odd, "-"),
    )
    rows = mistakes(bench, gold, found)
    assert list(map(marks, rows)) == [
        ("Wrong borders", "renal failure", "failure"),
        ("Miss", "tremor"),
        ("False hit", "rats"),
        ("Wrong type", "zinc", "zinc"),
    ]
    assert rows[0].find(".//p").text == r"Aspirin <b>&amp; \u202e "
    assert (
        rows[1].find(".//p").text_content()
        == "lead " * 13 + "and tremor, in rats" + " on zinc" * 7 + " on"
    )
    assert all(text in rows[1].text_content() for text in ("1<i>", odd, "javascript:a()"))
    assert rows[0].xpath("//@href") == ["https://meshb.nlm.nih.gov/record/ui?ui=D051437"]
    assert not mistakes(bench, gold, gold)


def test_nested_spans_and_those_that_leave_their_passage(bench):
    gold = pubtator("gold.pubtator", ("failure lead", "Disease", "-"), ("ilu", "Disease", "-"))
    found = write("found.pubtator", "1<i>|t|x\n1<i>|a|y\n1<i>\t900\t903\tabc\tDisease\t-\n\n")
    across, outside = mistakes(bench, gold, found)
    assert marks(across) == ("Miss", "failure lead")
    assert "outside the text" in outside.text_content()
