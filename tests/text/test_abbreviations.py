import pyarrow as pa
import pytest

from chempipe.text.abbreviations import find_abbreviations
from chempipe.text.spans import span_texts
from chempipe.text.tokens import tokenise_texts


def uses(*documents):
    tokens = tokenise_texts(pa.array(documents, pa.string()))
    found = find_abbreviations(tokens)
    longs = span_texts(tokens, found.long_first, found.long_stop).take(found.definition)
    shorts = span_texts(tokens, found.first, found.stop)
    return list(zip(shorts.to_pylist(), longs.to_pylist(), strict=True))


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("Rats had acute renal failure (ARF) later.", "ARF", "acute renal failure"),
        ("We gave cisplatin (CP; 5 mg/kg).", "CP", "cisplatin"),
        ("We gave 5-fluorouracil (5-FU, i.v.).", "5-FU", "5-fluorouracil"),
        ("We made poly(ethylene glycol) (PEG).", "PEG", "poly(ethylene glycol)"),
        ("Two drugs (valproic acid (VPA) and another).", "VPA", "valproic acid"),
        ("Two drugs (valproic acid [VPA]).", "VPA", "valproic acid"),
        ("We gave γ-aminobutyric acid (GABA).", "GABA", "γ-aminobutyric acid"),
        ("We gave DOX (doxorubicin) daily.", "DOX", "doxorubicin"),
        ("They took oral contraceptives (OCs).", "OCs", "oral contraceptives"),
    ],
)
def test_definitions(text, short, long):
    assert uses(text) == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "The pressure fell (P < 0.05).",
        "It was acute. Renal failure (ARF) followed.",
        "One group (acute renal) failure (ARF).",
        "We gave cisplatin (XYZ).",
        "We gave cisplatin (CP",
        "(CP) ((( )))",
        "",
    ],
)
def test_other_brackets_define_nothing(text):
    assert uses(text) == []


def test_uses_are_whole_words_of_the_same_document_in_either_number():
    text = "OC risks. Oral contraceptives (OCs), not OCT, pOC or OC2; OC-induced."
    assert [short for short, _ in uses(text, "OC")] == ["OC", "OCs", "OC"]


def test_a_second_definition_holds_from_there_on():
    longs = [long for _, long in uses("CP. Cisplatin (CP) or CP. Chest pain (CP) or CP.")]
    assert longs == ["Cisplatin"] * 3 + ["Chest pain"] * 2
