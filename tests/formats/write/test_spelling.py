"""Every profile spells every type, and a user's own types and ids stay as they are."""

import io
import json

import pyarrow as pa
import pytest

from chempipe.formats.write.options import Options
from chempipe.formats.write.writer import columns_for, write
from chempipe.schema import DOCUMENT, MENTION
from workbench import parse_pubtator

FORM = "tmVar:p|SUB|V|600|E"
FULL = [FORM, "HGVS:p.V600E", "CorrespondingGene:673", "RS#:113488022"]
# A stored type and ids; then the type and id under pubtator3, biorex and cdr.
TABLE = [
    ("Chemical", ["MESH:D006220"], "MESH:D006220", "ChemicalEntity D006220", "D006220"),
    ("Gene", ["NCBIGene:673", "NCBIGene:5"], "673;5", "GeneOrGeneProduct 673,5", None),
    ("Disease", ["MESH:D002375"], "MESH:D002375", "DiseaseOrPhenotypicFeature D002375", "D002375"),
    ("Species", ["NCBITaxon:9606"], "9606", "OrganismTaxon 9606", None),
    ("CellLine", ["CVCL:0030"], "CVCL:0030", "CellLine CVCL_0030", None),
    ("Variant", FULL, ";".join(FULL), "SequenceVariant rs113488022", None),
    ("Variant", FULL[:3], ";".join(FULL[:3]), "SequenceVariant p|SUB|V|600|E", None),
    ("Variant", [], "-", "SequenceVariant -", None),
    ("Gene", [], "-", "GeneOrGeneProduct -", None),
    ("Chemical", ["OUR-MESH:1"], "OUR-MESH:1", "ChemicalEntity OUR-MESH:1", "OUR-MESH:1"),
    ("Chemical", ["C123456"], "C123456", "ChemicalEntity C123456", "C123456"),
    ("Device", ["NCBIGene:1"], "NCBIGene:1", "Device NCBIGene:1", None),
]


def written(mentions, **options):
    options = Options(**options)
    place = {"passage": 0, "text": "x", "score": 0.5}
    mentions = [place | {"start": 2 * n, "end": 2 * n + 1} | m for n, m in enumerate(mentions)]
    document = {"id": "1", "infons": [], "passages": [(0, "title", "x " * 20 + ".", [])]}
    table = pa.Table.from_pylist([document], DOCUMENT).select(columns_for(options))
    table = table.append_column("mentions", pa.array([mentions], pa.list_(MENTION)))
    file = io.BytesIO()
    return write([table], file, options), file.getvalue().decode()


@pytest.mark.parametrize("profile", ["pubtator3", "biorex", "cdr"])
@pytest.mark.parametrize("format_", ["pubtator", "bioc-json"])
def test_the_table(profile, format_):
    expected = {
        "pubtator3": [f"{row[0]} {row[2]}" for row in TABLE],
        "biorex": [row[3] for row in TABLE],
        "cdr": [f"{row[0]} {row[4]}" for row in TABLE if row[4]],
    }[profile]
    mentions = [{"type": row[0], "concepts": row[1]} for row in TABLE]
    counts, content = written(mentions, profile=profile, format=format_)
    if format_ == "pubtator":
        found = [" ".join(row[3:]) for row in parse_pubtator(content)[0].rows]
    else:
        annotations = json.loads(content)["documents"][0]["passages"][0]["annotations"]
        found = [" ".join([*a["infons"].values()][:2]) for a in annotations]
    assert found == expected and counts.mentions == len(expected)


def test_a_profile_leaves_json_lines_alone():
    mentions = [{"type": row[0], "concepts": row[1]} for row in TABLE]
    found = json.loads(written(mentions, profile="cdr", format="jsonl")[1])["mentions"]
    assert [(m["type"], m["concepts"]) for m in found] == [row[:2] for row in TABLE]


def test_biocs_name_infon():
    names = [["Gout"], ["Neoplasms, Cystic", None, 'A "B"'], [None], []]
    mentions = [{"type": "Disease", "concepts": ["X"] * len(n), "names": n} for n in names]
    [document] = json.loads(written(mentions, format="bioc-json")[1])["documents"]
    found = [a["infons"].get("name") for a in document["passages"][0]["annotations"]]
    assert found == ["Gout", 'Neoplasms, Cystic;A "B"', None, None]
