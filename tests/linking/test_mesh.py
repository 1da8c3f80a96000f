"""An id never says more than the text does. A concept's id here is its heading."""

import pytest

from chempipe import bundles
from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN, Rank
from chempipe.dictionary.store import load_dictionary
from chempipe.linking.linker import Linker
from chempipe.linking.vitamins import mark_vitamins
from tiny_dictionary import dictionary, marked, markup

CHEMICALS = "Zinc;Zorbic Acid;Vitamin Z;4-quillol;4'-quillol;3'-zorbone;Cisplatin;Thymidine"
DISEASES = (
    "Hepatitis;Hepatitis A;Toxic Hepatitis;Muscle Neoplasms;Depression;Stroke;Pain;Pain Disorder;"
    "Small Cell Quilloma;Quilloma;Heart Failure;Heart Failure with Quills;Ataxia 13;Hives;"
    "Disease Progression"
)
NAMES = dictionary(
    *((name, name, CHEMICAL) for name in CHEMICALS.split(";")),
    *((name, name, DISEASE) for name in DISEASES.split(";")),
    ("Zorbase Inhibitors", "Zorbase Inhibitors", PROTEIN),
    ("Antiquill Agents", "Antiquill Agents", PROTEIN),
    ("Zn", "Zinc", CHEMICAL, Rank.ONTOLOGY),
    ("ZnI", "Zinc Iodide", CHEMICAL, Rank.ONTOLOGY),
    ("Zrb-A", "MESH:C900003", PROTEIN, Rank.SUPPLEMENT_TERM),
    ("Paine syndrome", "MESH:C900001", DISEASE, Rank.SUPPLEMENT),
    ("QZB", "MESH:C900002", CHEMICAL, Rank.SUPPLEMENT_TERM),
    ("hepatitis", "Toxic Hepatitis", DISEASE, Rank.HABIT),
    ("quill ache", "Pain", DISEASE, Rank.REVIEWED),
    ("quilloblastoma", "Quilloma", DISEASE, Rank.BROADER),
)
LINKER = Linker(NAMES)


def ids(*documents, linker=LINKER):
    return ["|".join(found) for found in linker.concepts(*marked(*documents)).ids.to_pylist()]


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("{C 4'-quillol}", "4'-quillol"),
        ("{C 4-quillol}", "4-quillol"),
        ("{C 3-zorbone}", ""),
        ("{C Zn(II)}", "Zinc"),
        ("{C Zn(2+)}", "Zinc"),
        ("{C Zn(I)}", "Zinc"),
        ("{C ZRB-A}", ""),
        ("{C zorbate}", "Zorbic Acid"),
        ("{C vit. Z}", "Vitamin Z"),
        ("{C vit. S}", ""),
        ("{C Cisplatin®}", "Cisplatin"),
        ("{C selective oral zorbase inhibitor}", "Zorbase Inhibitors"),
        ("{C non-zorbase inhibitors}", ""),
        ("{C antiquill drugs}", "Antiquill Agents"),
        ("{C QZB}", ""),
        ("{D acute hepatitis}", "Hepatitis"),
        ("{D acute hepatitis A}", "Hepatitis A"),
        ("{D stroke episodes}", "Stroke"),
        ("{D stroke-like episodes}", ""),
        ("{D muscle stiffness}", ""),
        ("{D stroke volume}", ""),
        ("{D synaptic depression}", ""),
        ("{D pain syndrome}", "Pain"),
        ("{D hepatitis disease pain}", "Pain"),
        ("{D ataxia 22}", ""),
        ("{D HIV}", ""),
        ("{D progressive quill disorder}", ""),
    ],
)
def test_a_mention_gets_its_own_concept_or_a_broader_one(mention, expected):
    assert ids(mention) == [expected]


def test_a_negated_word_is_not_matched():
    assert ids("{D non-small cell quilloma}") in (["Quilloma"], [""])


def test_only_bc5cdr_has_its_annotators_habits():
    assert ids("{D hepatitis}") == ["Hepatitis"]
    assert ids("{D hepatitis}", linker=Linker(NAMES, "chemdner")) == ["Hepatitis"]
    assert ids("{D hepatitis}", linker=Linker(NAMES, "bc5cdr")) == ["Toxic Hepatitis"]


def test_a_link_says_how_it_was_made():
    text = "{D stroke}, {D quill ache} ({D QA}), {D mild pain}, {D quilloblastoma}, {D zorbosis}"
    methods = LINKER.concepts(*marked(text)).linked_by.to_pylist()
    assert methods == ["exact", "learned", "learned", "approximate", "approximate", None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{C cisplatin} ({C Acmeco})", ["Cisplatin", ""]),
        ("a {C platinating drug} ({C cisplatin})", ["", "Cisplatin"]),
        ("{C cisplatin} ({C XQ-123})", ["Cisplatin", "Cisplatin"]),
        ("{D heart failure} and {D HF}", ["Heart Failure"] * 2),
        ("{D heart failure} and {D HR}", ["Heart Failure", ""]),
        ("{C zinc} or {C thymidine} and {C TD}", ["Zinc", "Thymidine", ""]),
        ("{C hydrogen zinc} and {C [3H]thymidine}", ["", "Thymidine"]),
    ],
)
def test_only_a_sure_alias_takes_its_neighbours_id(text, expected):
    assert ids(text) == expected


def test_a_short_form_is_more_than_the_tagged_end_of_its_long_form():
    assert ids("Diets to stop {D stroke} ({D DSS})") == ["Stroke", ""]
    assert ids("{D Pain and heart failure} ({D HF})")[1] == "Heart Failure"


def test_a_listed_long_form_that_is_tagged_in_pieces_is_one_mention():
    tokens, spans = marked("{D Heart failure} with {D quills} (HFQ) is rare. HFQ hurts.")
    block = LINKER.repair(tokens, spans)
    spans, concepts = block.spans, LINKER.link(block)
    whole = "{D Heart failure with quills} ({D HFQ}) is rare. {D HFQ} hurts."
    assert markup(tokens, spans) == [whole]
    assert concepts.ids.to_pylist() == [["Heart Failure with Quills"]] * 3


def test_the_bundled_names():
    expected = {
        "{C Opdivo}": "Nivolumab",
        "{C Xarelto}": "Rivaroxaban",
        "{C AZD9291}": "osimertinib",
        "{C Spikevax}": "2019-nCoV Vaccine mRNA-1273",
        "{C SGLT2 inhibitors}": "Sodium-Glucose Transporter 2 Inhibitors",
        "{C MgSO4}": "Magnesium Sulfate",
        "{C tricyclic}": "",
        "{C naphthylamine}": "",
        "{D dementia with Lewy bodies}": "Lewy Body Disease",
        "{D ischemic stroke}": "Ischemic Stroke",
        "{D apathy}": "Apathy",
        "{D K. pneumoniae infections}": "Klebsiella Infections",
        "{D kidney failure, chronic}": "Kidney Failure, Chronic",
    }
    names = Linker(load_dictionary(bundles.DICTIONARY)).concepts(*marked(*expected)).names
    assert ["|".join(found) for found in names.to_pylist()] == list(expected.values())


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("Low vit. B12 or {C Vit} D.", "Low {C vit. B12} or {C Vit D}."),
        ("With vit-K 2 mg", "With {C vit-K} 2 mg"),
        ("In {D vit D deficiency}.", "In {D vit D deficiency}."),
        ("The vit gene, or vit", "The vit gene, or vit"),
    ],
)
def test_an_abbreviated_vitamin_is_one_mention(given, expected):
    assert markup(*mark_vitamins(*marked(given))) == [expected]
