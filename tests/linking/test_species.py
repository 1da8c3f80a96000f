import pytest

from tiny_entities import linked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{S PATIENTS} and {S transgenic mice}", ["9606", "10090"]),
        ("{S Escherzorbia coli K-12} and {S Entazorba spp.}", ["903", "905"]),
        ("{S E. coli} grew.", ["903"]),
        ("{S Entazorba coli} grew. {S E. coli} died.", ["904", "904"]),
        ("{S Entazorba} grew. {S E.coli} died.", ["905", "904"]),
        ("{S Erwinzorba coli} grew. {S E. coli} died.", ["", ""]),
        ("{S A. nana} grew.", [""]),
        ("{S Aquilla nana} ({S AN}) grew. {S A. nana} and {S AN} died.", ["907"] * 4),
    ],
)
def test_species_are_resolved_from_their_document(text, expected):
    assert linked(text, "Species") == expected


def test_a_cell_line_is_the_most_cited_of_its_name():
    assert linked("{L QUIL7}, {L Zorb M} and {L Quil-8}", "CellLine") == [
        "CVCL:Q001",
        "CVCL:Q003",
        "",
    ]
