from dataclasses import replace

import pytest

from chempipe import bundles
from chempipe.dictionary.names import CHEMICAL, DISEASE, Rank
from chempipe.dictionary.store import load_dictionary
from chempipe.linking.linker import Linker
from tiny_dictionary import dictionary, marked

CHEMICALS = "Cisplatin;Cyclophosphamide;Sulfazorbine;Quillapride Hydrochloride;Coumarin;Coumarins"
DISEASES = "Breast Neoplasms;Ovarian Neoplasms;Kidney Diseases;Liver Failure;Anemia;Hepatitis B"
LINKER = Linker(
    dictionary(
        *((name, name, CHEMICAL) for name in [*CHEMICALS.split(";"), "Buprenorphine", "NO"]),
        *(
            (name, name, DISEASE)
            for name in [*DISEASES.split(";"), "Hepatitis", "Acute Gout", "Fecal Impaction"]
        ),
        ("1,2-zorbanediol", "Zorbanediol", CHEMICAL),
        ("CP", "Cisplatin", CHEMICAL, Rank.REVIEWED),
        ("renal anemia", "", DISEASE, Rank.REVIEWED),
        ("cisplatin", "Wrong", CHEMICAL, Rank.ANNOTATED),
    )
)


def concepts(*documents, linker=LINKER):
    return ["|".join(ids) for ids in linker.concepts(*marked(*documents)).ids.to_pylist()]


@pytest.mark.parametrize(
    ("mention", "expected"),
    [
        ("{C CIS-PLATIN}", "Cisplatin"),
        ("{C sulphazorbin}", "Sulfazorbine"),
        ("{C L-sulfazorbine sodium}", "Sulfazorbine"),
        ("{C coumarin}", "Coumarin"),
        ("{C coumarins}", "Coumarins"),
        ("{C cisplatin/cyclophosphamide}", "Cisplatin|Cyclophosphamide"),
        ("{D faecal impaction}", "Fecal Impaction"),
        ("{D anaemic}", "Anemia"),
        ("{D failure of the liver}", "Liver Failure"),
        ("{D severe hepatic failure}", "Liver Failure"),
        ("{D renal damage}", "Kidney Diseases"),
        ("{D breast and ovarian cancer}", "Breast Neoplasms|Ovarian Neoplasms"),
        ("{D tumours of the breast or ovary}", "Breast Neoplasms|Ovarian Neoplasms"),
    ],
)
def test_variants_find_their_concept(mention, expected):
    assert concepts(mention) == [expected]


@pytest.mark.parametrize(
    "mention",
    [
        "{C 1,3-zorbanediol}",
        "{C no}",
        "{C quillapride}",  # the dictionary has only a salt
        "{C cisplatin/zorbyl}",
        "{C anemia}",
        "{D gout}",  # the dictionary's is narrower
        "{D renal anemia}",  # annotators found no id
        "{D left temporal zorbic quill anemia spells}",
        "{D (-)}",
        "{G cisplatin}",
    ],
)
def test_doubt_gives_no_id(mention):
    assert concepts(mention) == [""]


def test_a_short_form_means_what_its_own_document_says():
    documents = ["{C Cyclophosphamide} ({C CP}). {C CP}", "{C Carbopex} ({C CP})", "{C CP}"]
    expected = [["Cyclophosphamide"] * 3, [""] * 2, ["Cisplatin"]]
    assert [concepts(document) for document in documents] == expected
    assert concepts(*documents) == [concept for part in expected for concept in part]


def test_a_short_form_is_spelt_out_inside_a_mention_that_is_no_name():
    assert concepts("The liver (LV) in {D LV failure}") == ["Liver Failure"]
    assert concepts("{C Buprenorphine} (B) in {D hepatitis B}") == ["Buprenorphine", "Hepatitis B"]


def test_an_unknown_name_takes_the_id_of_its_alias_in_the_same_document():
    assert concepts("{C Cisplatin} ({C XQ-123}). {C XQ-123}", "{C XQ-123}") == ["Cisplatin"] * 3 + [
        ""
    ]
    assert concepts("{C CYP} is {C cyclophosphamide}") == ["Cyclophosphamide"] * 2
    assert concepts("{C CYP} is not {C cisplatin}") == ["", "Cisplatin"]


@pytest.mark.parametrize("documents", [[], [""], ["Cisplatin (CP) only."]])
def test_no_spans(documents):
    block = LINKER.repair(*marked(*documents))
    assert (len(block.spans), LINKER.link(block).ids.to_pylist()) == (0, [])


def test_a_model_or_a_dictionary_may_lack_a_type():
    tokens, spans = marked("{G cisplatin}")
    only_chemicals = replace(spans, types=("Chemical",))
    assert LINKER.concepts(tokens, only_chemicals).ids.to_pylist() == [["Cisplatin"]]
    assert (
        concepts("{C cisplatin} {D breast or liver pain}", linker=Linker(dictionary())) == [""] * 2
    )


def test_the_bundled_dictionary_gives_current_mesh_ids():
    linker = Linker(load_dictionary(bundles.DICTIONARY))
    text = "{C Adriamycin}, {C gemcitabine}, {C α-tocopherol}, {D COVID-19}, {D renal failure}"
    ids = ["D004317", "D000093542", "D024502", "D000086382", "D051437"]
    assert concepts(text, linker=linker) == [f"MESH:{id_}" for id_ in ids]
