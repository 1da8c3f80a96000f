"""`dictionary build` from NCBI's and Cellosaurus's files, and `dictionary concepts`.

All records here are invented.
"""

import gzip

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from chempipe.cli import main
from chempipe.dictionary.store import load_dictionary, save_dictionary
from chempipe.linking.linker import Linker
from tiny_entities import DICTIONARY, linked


def gene(taxon, number, symbol, synonyms, description):
    cells = [taxon, number, symbol, "-", synonyms, "-", "1", "-", description, *"-------"]
    return "\t".join(map(str, cells)) + "\n"


GENES = (
    "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tchromosome\tmap_location\tdescription\t"
    "type_of_gene\tSymbol_from\tFull_name\tNomenclature_status\tOther_designations\tDate\tFeature\n"
    + gene(9606, 1, "ZRB1", "NEWZ|FLJ12345", "zorbin 1")
    + gene(900, 20, "ZRB1", "-", "zorbin 1")
)
TAXA = "".join(
    f"{taxon}\t|\t{name}\t|\t\t|\t{kind}\t|\n"
    for taxon, name, kind in [
        (910, "Quillus major", "scientific name"),
        (910, "great quill", "genbank common name"),
        (910, "lesser quill", "includes"),
        (911, "Quillus sp. 4711", "scientific name"),
    ]
)
LINES = "Notes\nID   Identifier\n\nID   Zorb-R\nAC   CVCL_Q009\nSY   ZR; Zorb rat\n"
LINES += "OX   NCBI_TaxID=10116; ! Rattus norvegicus\n//\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_dictionary(DICTIONARY, tmp_path / "base")
    return lambda *arguments: CliRunner().invoke(main, ["dictionary", *arguments])


@pytest.fixture
def built(run, tmp_path):
    def built(content):
        (tmp_path / "source").write_bytes(gzip.compress(content.encode()))
        result = run("build", "source", "--base", "base", "--out", "new")
        assert result.exit_code == 0, result.output
        return Linker(load_dictionary(tmp_path / "new"))

    return built


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_gene_info_revises_genes_and_adds_an_organism(built, newline):
    linker = built(GENES.replace("\n", newline))
    assert linked("{G NEWZ}, {G Zorbo}, {G ZRB}, {G ZRB2}", "Gene", linker) == ["1", "1", "", "5"]
    assert linked("{G NEWZ} in {S mice}", "Gene", linker) == ["2"]
    assert linked("{G ZRB1} and {G NEWZ} in {S hares}", "Gene", linker) == ["20", "20"]


def test_names_dmp_adds_taxa(built):
    text = "{S great quills}, {S Q. major}, {S lesser quill}, {S mice}"
    assert linked(text, "Species", built(TAXA)) == ["910", "910", "", "10090"]


def test_cellosaurus_adds_lines_with_their_species(built):
    linker = built(LINES)
    assert linked("{L Zorb rat} and {L Quil-7}", "CellLine", linker) == ["CVCL:Q009", "CVCL:Q001"]
    assert linked("{G ZRB1} in {L Zorb-R}", "Gene", linker) == ["3"]


def test_the_summary_spells_a_type_in_words(run, tmp_path):
    (tmp_path / "source").write_text(LINES)
    assert " cell line names" in run("build", "source", "--alone", "--out", "new").output


@pytest.mark.parametrize("content", [GENES[:-30], TAXA[:-25], LINES[:-3]])
def test_a_file_that_is_cut_short_is_refused(run, tmp_path, content):
    (tmp_path / "source").write_text(content)
    result = run("build", "source", "--base", "base", "--out", "new")
    assert result.exit_code == 1 and "Download the file again" in result.stderr
    assert not (tmp_path / "new").exists()


def test_concepts_lists_every_id_and_replaces_no_other_file(run, built, tmp_path):
    built("name,id,type\nballoon,C123456,Device\nairbag,C123456,Device\nzorbine,NCBIGene:1,gene\n")
    for _ in range(2):
        assert run("concepts", "--dictionary", "new", "--out", "all.parquet").exit_code == 0
    rows = {row.pop("id"): row for row in pq.read_table(tmp_path / "all.parquet").to_pylist()}
    assert rows["C123456"] == {"type": "Device", "name": "balloon", "parents": []}
    assert rows["NCBIGene:1"] == {"type": "Gene", "name": "ZRB1", "parents": ["NCBITaxon:9606"]}
    assert len(rows) == 30
    result = run("concepts", "--dictionary", "new", "--out", "base")
    assert result.exit_code == 2 and load_dictionary(tmp_path / "base").files
