import pyarrow as pa
import pytest

from chempipe.entities.variant import VARIANT
from chempipe.linking.variant_forms import read_form
from chempipe.text.spans import span_texts
from tiny_dictionary import marked, markup
from tiny_entities import LINKER, linked


@pytest.mark.parametrize(
    ("text", "form", "hgvs"),
    [
        *((t, "p|SUB|V|60|E", "p.V60E") for t in ("V60E", "p.(Val60Glu)", "Val-60-->Glu", "60V>E")),
        ("valine to glutamic acid at codon 60", "p|SUB|V|60|E", "p.V60E"),
        ("glutamate for valine (Val) at position 60", "p|SUB|V|60|E", "p.V60E"),
        *((t, "p|SUB|R|71|X", "p.R71X") for t in ("R71*", "p.Arg71Ter", "R71stop")),
        *((t, "c|SUB|C|88|T", "c.88C>T") for t in ("c.88C>T", "C88T", "88 C --> T", "c. 88C/T")),
        ("-308G/A", "c|SUB|G|-308|A", "c.-308G>A"),
        ("c.93-21G>A", "c|SUB|G|93-21|A", "c.93-21G>A"),
        *((t, "c|SUB|C|IVS3+18|T", None) for t in ("IVS3 + 18C > T", "IVS-III+18c->t")),
        ("intron 3, +18C-->T", "c|SUB|C|IVS3+18|T", None),
        ("codon 26, GAG-->GCG", "p|SUB|E|26|A", "p.E26A"),
        ("-308 GA", "c|Allele|GA|-308", None),
        ("mt.3001A>G", "m|SUB|A|3001|G", "m.3001A>G"),
        ("G to C in exon 4 at base 31", "c|SUB|G|31|C", "c.31G>C"),
        ("c.74_76delTAC", "c|DEL|74_76|TAC", "c.74_76delTAC"),
        ("118-119insA", "c|INS|118_119|A", "c.118_119insA"),
        ("c.89dupC", "c|DUP|89|C|", "c.89dupC"),
        ("DeltaF50", "p|DEL|50|F", "p.F50del"),
        ("p.Gly20ValfsX17", "p|FS|G|20|V|17", "p.G20VfsX17"),
        ("32-bp deletion", "c|DEL||32", None),
        ("(CAG)12", "c|DUP||CAG|12", None),
        ("Tyr-175", "p|Allele|Y|175", None),
    ],
)
def test_forms(text, form, hgvs):
    read = read_form(text)
    assert (str(read), read.hgvs()) == (form, hgvs)


@pytest.mark.parametrize("text", ["His52/Thr34", "frameshift", "", "-", "p."])
def test_what_says_too_little_has_no_form(text):
    assert read_form(text) is None


C179 = "tmVar:c|SUB|T|179|A;HGVS:c.179T>A"
V60E = "tmVar:p|SUB|V|60|E;HGVS:p.V60E"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{V V60E} was seen.", [V60E]),
        (
            "{G ZRB2} and {G ZRB1} vary. We saw {V V60E}.",
            [f"{V60E};CorrespondingGene:1;RS#:900001"],
        ),
        ("{G ZRB1} binds {G ZRB2} {V V60E}.", [f"{V60E};CorrespondingGene:5"]),
        ("{G ZRB2} and {G QRAS} vary. We saw {V V60E}.", [V60E]),
        ("We typed {V rs900001}.", ["CorrespondingGene:1;RS#:900001"]),
        ("{V V60E} ({V rs77})", [f"{V60E};RS#:77", "RS#:77"]),
        (
            "{G ZRB1} had {V V60E}. That is {V c.179T>A}.",
            [
                f"{V60E};CorrespondingGene:1;RS#:900001",
                "tmVar:c|SUB|T|179|A;HGVS:c.179T>A;CorrespondingGene:1;RS#:900001",
            ],
        ),
        ("{G ZRB1} {V c.179T>A}", [f"{C179};CorrespondingGene:1;RS#:900001"]),
        ("{G ZRB1} {V c.179T>G}", ["tmVar:c|SUB|T|179|G;HGVS:c.179T>G;CorrespondingGene:1"]),
        ("{G QRAS} {V G12C}", ["tmVar:p|SUB|G|12|C;HGVS:p.G12C;CorrespondingGene:10;RS#:900002"]),
    ],
)
def test_a_variant_gets_its_gene_and_number_from_its_document(text, expected):
    assert linked(text, "Variant") == expected


def test_each_part_has_its_name():
    names = LINKER.concepts(*marked("{G ZRB1} {V V60E}")).names.to_pylist()
    assert names[1] == [None, "p.V60E", "ZRB1", "rs900001"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("é QRASG12C, {G QRASG12D}", "é {G QRAS}{V G12C}, {G QRAS}{V G12D}"),
        ("{V ZRB1V60E} and QrasG12D", "{G ZRB1}{V V60E} and {G Qras}{V G12D}"),
        ("{G TMEQ106A}, ABCDG12C", "{G TMEQ106A}, ABCDG12C"),
        ("{D QRASG12C}, {C QRASG12C blocker}", "{G QRAS}{V G12C}, {C QRASG12C blocker}"),
        ("{V pNZ8048}, {V HiBiT}, {V delT9x}", "pNZ8048, HiBiT, {V delT9x}"),
        ("rs123456 in 24 hrs48", "{V rs123456} in 24 hrs48"),
    ],
)
def test_a_gene_that_runs_into_its_variant_is_two_mentions(before, after):
    block = LINKER.repair(*marked(before, "{G ZRB2} too"))
    assert markup(block.tokens, block.spans) == [after, "{G ZRB2} too"]
    assert span_texts(block.tokens, block.spans.first, block.spans.stop)[-1].as_py() == "ZRB2"


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (f"{V60E};VariantGroup:0;RS#:7", ["RS#:7"]),
        (f"{V60E};CorrespondingGene:1", ["tmVar:p|SUB|V|60|E"]),
        ("c|SUB|G|87+1|A,T", ["tmVar:c|SUB|G|87+1|A,T"]),
        ("rs7,rs8", ["RS#:7", "RS#:8"]),
        ("-", []),
    ],
)
def test_files_ids_are_scored_by_number_or_else_by_form(field, expected):
    assert VARIANT.ids.identity(VARIANT.ids.read(field)) == expected


@pytest.mark.parametrize("text", ["rs77C>T", "rs77T", "rs77 C/T", "rs77-T"])
def test_an_rs_number_with_its_alleles_is_no_position(text):
    assert linked(f"We typed {{V {text}}}.", "Variant") == ["RS#:77"]


@pytest.mark.parametrize("between", [" and ", " or ", ", ", "; "])
def test_the_next_item_of_a_list_is_another_variant(between):
    text = "{V R72P} ({V rs77})" + between + "{V P47S}"
    assert linked(text, "Variant")[2] == "tmVar:p|SUB|P|47|S;HGVS:p.P47S"
    numbers = [ids.rpartition(":")[2] for ids in linked(text + " ({V rs88})", "Variant")]
    assert numbers == ["77", "77", "88", "88"]


@pytest.mark.parametrize("text", ["A" * 50_000 + "G12C", "c.1-" + "1" * 5000 + "del"], ids=len)
def test_an_endless_mention_has_no_form(text):
    assert read_form(text) is None


def test_the_variant_of_a_gene_without_an_id_gets_no_other_gene():
    text = "{G ZRB2} mattered. {G NOSUCH} {V Y93H} and {G ZRB2} varied. We saw {V Y93H}."
    assert linked(text, "Variant") == ["tmVar:p|SUB|Y|93|H;HGVS:p.Y93H"] * 2


def test_a_users_own_ids_for_a_variant_are_all_written():
    ids = pa.array([["OUR:1", "RS#:2"], ["CorrespondingGene:1", "RS#:3"], []])
    assert VARIANT.ids.spell(ids, "biorex", ",").to_pylist() == ["OUR:1,rs2", "rs3", ""]
