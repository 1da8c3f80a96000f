"""All records here are invented."""

EXPORT = """
PMID- 21
STAT- MEDLINE
DP  - 2003 Jan-Feb
TI  - Aspirin in
      asthma.
LID - 10.5555/x [doi]
AB  - AIM: One
      TI  - two.
LA  - eng
PT  - Journal Article
JT  - Invented Journal
MH  - *Aspirin/adverse effects
PMC - PMC9
SO  - Invented J. 2003.

PMID- 22
STAT- MEDLINE
TT  - Titre.
OAB - Non.
OABL- fre
OAB - Yes.
OABL- eng
SO  - Invented J. 2003.
"""


def test_fields(load):
    result = load(EXPORT)
    assert (result.format, result.keyed, result.rejected) == ("nbib", True, [])
    assert result.texts == [
        ("21", "Aspirin in asthma.", "AIM: One TI - two."),
        ("22", "Titre.", "Yes."),
    ]
    first = result.documents[0]
    assert (first["year"], first["doi"], first["pmcid"]) == (2003, "10.5555/x", "PMC9")
    assert first["mesh_headings"] == [{"id": None, "name": "Aspirin"}]


def test_damage(load, refusal):
    assert load(EXPORT.replace("PMID- 21\n", "")).rejected == ["line 1: it has no PMID"]
    assert "PMID line is missing" in refusal(EXPORT.replace("PMID- 22\n", ""))
    assert "truncated" in refusal(EXPORT[: EXPORT.index("Non.")])
    assert "line 5, 'TI  – Aspirin" in load(EXPORT.replace("TI  - A", "TI  – A")).rejected[0]
