"""All files here are invented."""

import gzip

import pytest

from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN
from chempipe.dictionary.sources import read_source
from chempipe.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(content, default_type=None):
        path = tmp_path / "source"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_source(path, default_type).records

    return read


def plain(records):
    return [(record.names, record.ids, record.type) for record in records]


def test_jochem(read):
    first, second = read(
        "VR 1.0\n--\nNS Voc\nID CHEMICAL\n--\nID 1\nNA shown only\nTM zorbol\t@match=ci\nTM ZBL\n"
        "TM zorbool\t@lang=nl;match=ci\nDB CAS_1-2-3\nDB MESH_C900001\n--\n# note\n\n"
        "ID 2\nTM quillates\t@match=no\nDB CHEB_Not available"
    )
    assert plain([first, second]) == [
        (["zorbol"], ["MESH:C900001"], CHEMICAL),
        (["quillates"], [], CHEMICAL),
    ]
    assert first.cased_names == ["ZBL"]


def test_ctd_columns_are_found_by_name(read):
    chemicals = (
        "# Fields:\n# ChemicalName,ChemicalID,TreeNumbers,MESHSynonyms,CTDCuratedSynonyms\n#\n"
        'zorbol,MESH:C900001,D02.1/C900001,"2,4-zorbol|ZBL",zorbex\nzorbase,D900002,D08.811.1,,\n'
    )
    assert plain(read(gzip.compress(chemicals.encode()))) == [
        (["zorbol", "2,4-zorbol", "ZBL", "zorbex"], ["MESH:C900001"], CHEMICAL),
        (["zorbase"], ["MESH:D900002"], PROTEIN),
    ]
    diseases = '# Fields:\n# DiseaseName\tDiseaseID\tSynonyms\n#\n"Quill" fever\tOMIM:9\t\n'
    assert plain(read(diseases)) == [(['"Quill" fever'], ["OMIM:9"], DISEASE)]


OBO = """format-version: 1.2

[Term]
id: MONDO:1
name: quill fever ! a comment
synonym: "\\"Q\\" ague" EXACT []
synonym: "fever" BROAD []
xref: MSH:D900003 {source="x"}

[Term]
id: MONDO:2
name: old fever
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""


def test_obo_modifiers_and_comments(read):
    [record] = read(
        '[Term]\nid: MONDO:3 ! three\nname: poly{zorb} pox {source="a ! b"} ! c\n'
        'xref: MESH:D900001 {source="MONDO:relatedTo"}\nxref: MESH:D900002 ! the same\n'
        'synonym: "zorb ! itch" EXACT [] {source="x"}\nsynonym: "old pox" EXACT DEPRECATED []\n'
        'synonym: "other pox" RELATED EXCLUDE []\n'
        "[Term]\nid: MONDO:4\nname: gone\nis_obsolete: true ! merged\n"
    )
    assert plain([record]) == [(["poly{zorb} pox", "zorb ! itch"], ["MESH:D900002"], DISEASE)]
    assert record.loose_names == ["old pox"]


def test_obo(read):
    [record] = read(OBO)
    assert plain([record]) == [(["quill fever", '"Q" ague'], ["MESH:D900003"], DISEASE)]
    assert record.loose_names == ["fever"]
    with pytest.raises(InputError, match="--type"):
        read(OBO.replace("MONDO", "OURS"))
    assert read(OBO.replace("MONDO", "OURS"), "Chemical")[0].type == CHEMICAL


@pytest.mark.parametrize(
    "content",
    [
        'name,id,type\n"2,4-zorbol",MSH:D900001,Chemical\nquill fever,,Disease\n',
        "2,4-zorbol\tMESH:D900001\tChemical\nquill fever\t-\tDisease",
        "\ufeffOur list;;;\r\n\r\nType;N;Name;MeSH ID\r\nchemical;x; 2,4-zorbol ;mesh:d900001\r\n"
        ";;;\r\nDISEASE;;quill\xa0fever\r\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(read, content):
    assert plain(read(content)) == [
        (["2,4-zorbol"], ["MESH:D900001"], CHEMICAL),
        (["quill fever"], [], DISEASE),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Dear reader", "not recognised"),
        (b"PK\x03\x04", "workbook"),
        ("name,id,type\ncafé,,Chemical".encode("cp1252"), "not UTF-8"),
        ("<collection/>", "root element collection"),
        ("<DescriptorRecordSet><DescriptorRecord>", "truncated"),
        ("name,id,type\n", "no chemicals or diseases"),
        ("name,id,type\n2,4-zorbol,D900001,Chemical", "line 2: 4 cells"),
        ("name,id,type\nzorbol,D900001,Two words", "line 2: .*'Two words'"),
        ("D900001,zorbol,Chemical", "line 1: .*is an id"),
        ("name,id\nzorbol,D900001", "line 2: .*--type"),
        ("name,id,type\nzorbol,1.2E+11,Chemical", "line 2: .*spreadsheet"),
        ("name,id,type\nzorbol,A:1,Chemical\nzorbol,A:2,Chemical", "line 3: .*line 2"),
        ('name,id,type\n"zorbol,A:1,Chemical\n', "line 2: a quoted cell"),
    ],
)
def test_bad_sources_are_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"source: .*{cause}"):
        read(content)
