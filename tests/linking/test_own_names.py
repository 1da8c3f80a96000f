import pytest

from chempipe.dictionary import own
from chempipe.linking.linker import Linker
from chempipe.text.spans import span_texts
from tiny_dictionary import marked
from tiny_entities import DICTIONARY

NAMES = [
    ("sedation", ["OUR:1"], "Disease"),
    ("1,2-quillol", ["OUR:2"], "Chemical"),
    ("12-quillol", ["OUR:3"], "Chemical"),
    ("balloon catheter", ["OUR:4"], "Device"),
    ("catheter", ["OUR:5"], "Device"),
    ("(+)-zorbol, sodium salt", [], "Chemical"),
    ("NO", ["OUR:6"], "Chemical"),
    ("cold", ["OUR:7"], "Disease"),
    ("cold", ["OUR:8"], "Gene"),
    ("β-zorbin", ["NCBIGene:5"], "Gene"),
    ("Z", ["OUR:9"], "Chemical"),
    ("зорбамин", ["OUR:10"], "Chemical"),
    ("QRASG12C", ["OUR:11"], "Target"),
    ("ACMEK", ["OUR:12"], "Gene"),
]
LINKER = Linker(DICTIONARY.with_tables({own.TABLE: own.own_table(NAMES)}))


def found(*texts):
    block = LINKER.repair(*marked(*texts))
    spans, concepts = block.spans, LINKER.link(block)
    words = span_texts(block.tokens, spans.first, spans.stop).to_pylist()
    rows = zip(words, spans.type, concepts.ids.to_pylist(), strict=True)
    return [(text, spans.types[type_], "|".join(ids)) for text, type_, ids in rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sedation ended", [("Sedation", "Disease", "OUR:1")]),
        ("1,2-quillol", [("1,2-quillol", "Chemical", "OUR:2")]),
        ("12 quillol or 1-2 quillol", [("12 quillol", "Chemical", "OUR:3")]),
        ("two balloon-catheters", [("balloon-catheters", "Device", "OUR:4")]),
        ("(+)-zorbol, sodium salt.", [("(+)-zorbol, sodium salt", "Chemical", "")]),
        ("no NO, Z", [("NO", "Chemical", "OUR:6"), ("Z", "Chemical", "OUR:9")]),
        ("presedation, NO2 and sedation9", []),
        ("Зорбамин", [("Зорбамин", "Chemical", "OUR:10")]),
        ("{G QRASG12C} grew", [("QRASG12C", "Target", "OUR:11")]),
        ("{C sedation}", [("sedation", "Disease", "OUR:1")]),
        ("{D deep sedation}", [("deep sedation", "Disease", "OUR:1")]),
        ("{C red balloon} catheter", [("balloon catheter", "Device", "OUR:4")]),
        ("{G cold} or cold", [("cold", "Gene", "OUR:8"), ("cold", "Disease", "OUR:7")]),
    ],
)
def test_an_own_name_is_a_mention_wherever_it_stands_as_whole_words(text, expected):
    assert found(text) == expected


def test_a_name_stays_in_its_passage():
    assert found("a balloon", "catheter") == [("catheter", "Device", "OUR:5")]


def test_a_short_form_is_what_its_own_long_form_is():
    assert (
        found("A balloon catheter (BC) burst. The BC was old.")[1:]
        == [("BC", "Device", "OUR:4")] * 2
    )


def test_an_id_has_its_vocabularys_name_or_else_the_tables():
    concepts = LINKER.link(LINKER.repair(*marked("beta-zorbin and sedation")))
    assert concepts.names.to_pylist() == [["ZRB2"], ["sedation"]]
    assert concepts.linked_by.to_pylist() == ["own", "own"]


def test_an_own_genes_variant_is_not_given_to_another_gene():
    variant = found("{G ZRB1} is known. We saw ACMEK {V V60E}.")[-1]
    assert variant == ("V60E", "Variant", "tmVar:p|SUB|V|60|E|HGVS:p.V60E")
