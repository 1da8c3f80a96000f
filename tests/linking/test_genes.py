import pytest

from tiny_dictionary import marked
from tiny_entities import LINKER, linked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{G ZRB1} rose.", ["1"]),
        ("{G Zrb1} rose.", ["1"]),
        ("{G ZRB1} rose in {S mice}.", ["2"]),
        ("{G zorbin 1} rose in {S rats}.", ["3"]),
        ("In {S yeast}, {G ZRB1} rose.", ["4"]),
        ("In {S yeast}, {G QRAS} rose.", ["10"]),
        ("{G ZRB1} rose in {L Zorb-M} cells.", ["2"]),
        ("{S Mice} had {S human} {G ZRB1}. The {S mice} and their {G Zrb1} grew.", ["1", "2"]),
        ("{S Patients} had it. {S Patients} lacked {G ZRB1}. So do {S mice}.", ["1"]),
        ("{G ZRB1} rose in {S hares}.", [""]),
        ("{G ZRB2} rose in {S rats}.", [""]),
        ("{G ZRB1} of {S Entazorba coli} was cloned.", [""]),
        ("{G QprA} rose in {D colitis} from {S Entazorba coli}.", [""]),
        ("{G ZRB1} rose in {D colitis} from {S Entazorba coli}.", ["1"]),
    ],
)
def test_a_gene_is_that_of_the_species_which_the_document_means(text, expected):
    assert linked(text, "Gene") == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, "1") for name in ("zrb-1", "hZRB1", "phospho-ZRB1", "ZRB1 gene", "zorbin type I")),
        *((name, "1") for name in ("zorbin (ZRB) 1", "p99", "ZRB", "Zorbo")),
        *((name, "6") for name in ("QLN-γ", "quillin-g")),
        *((name, "1;5") for name in ("ZRB1/2", "zorbin 1 and 2", "ZRB-1 and -2")),
        *((name, "") for name in ("ZRBs", "zorbin kinase", "ZRB3", "QP", "QRA", "BBQ", "ZRB1/9")),
    ],
)
def test_names_as_authors_write_them(name, expected):
    assert linked(f"We saw {{G {name}}}.", "Gene") == [expected]


@pytest.mark.parametrize(
    ("long_form", "expected"),
    [("quartz protease", "7"), ("quartz-cleaving protease", "7"), ("quince polymerase", "")],
)
def test_a_short_form_follows_its_long_form(long_form, expected):
    assert (
        linked(f"{{G {long_form}}} ({{G QP}}) fell. {{G QP}} rose.", "Gene")[1:] == [expected] * 2
    )


def test_a_link_says_how_it_was_made_and_has_the_symbol():
    found = LINKER.concepts(*marked("{G ZRB1}, {G Zorbo}, {G hZRB1} and {G ZRB3}"))
    assert found.linked_by.to_pylist() == ["exact", "learned", "approximate", None]
    assert found.names.to_pylist() == [["ZRB1"]] * 3 + [[]]
