"""A small dictionary of genes, species, cell lines and variants. All its ids are invented."""

import pyarrow as pa

from chempipe.dictionary.concepts import concept_table
from chempipe.dictionary.store import Dictionary
from chempipe.linking.gene_index import FAMILIES_SCHEMA
from chempipe.linking.linker import Linker
from tiny_dictionary import marked

HUMAN, MOUSE, RAT, YEAST, STRAIN = (f"NCBITaxon:{n}" for n in (9606, 10090, 10116, 901, 902))


def _taxon(id_, name, *synonyms, parent=None, citations=0):
    parents = [parent] if parent else []
    return {
        "id": id_,
        "name": name,
        "synonyms": synonyms,
        "parents": parents,
        "citations": citations,
    }


def _gene(number, taxon, symbol, *synonyms, human=None, citations=500, learned=()):
    human = human and f"NCBIGene:{human}"
    row = _taxon(f"NCBIGene:{number}", symbol, *synonyms, parent=taxon, citations=citations)
    return row | {"human": human, "learned": learned}


VERTEBRATES = "NCBITaxon:7742"
TABLES = {
    "species": [
        _taxon(VERTEBRATES, "Vertebrata"),
        _taxon(HUMAN, "Homo sapiens", "human", "patients", parent=VERTEBRATES),
        _taxon(MOUSE, "Mus musculus", "mice", "mouse", parent=VERTEBRATES),
        _taxon(RAT, "Rattus norvegicus", "rats", parent=VERTEBRATES),
        _taxon("NCBITaxon:900", "Lepus quillus", "hares", parent=VERTEBRATES),
        _taxon(YEAST, "Zorbomyces quilli", "yeast"),
        _taxon(STRAIN, "Zorbomyces quilli Q1", parent=YEAST),
        _taxon("NCBITaxon:903", "Escherzorbia coli", citations=500),
        _taxon("NCBITaxon:904", "Entazorba coli"),
        _taxon("NCBITaxon:905", "Entazorba"),
        _taxon("NCBITaxon:906", "Azorba nana"),
        _taxon("NCBITaxon:907", "Aquilla nana"),
    ],
    "genes": [
        _gene(1, HUMAN, "ZRB1", "zorbin 1", "ZRB", "p99", "zorbin kinase", learned=["Zorbo"]),
        _gene(2, MOUSE, "Zrb1", human=1),
        _gene(3, RAT, "Zrb1", human=1),
        _gene(4, STRAIN, "ZRB1", human=1, citations=0),
        _gene(5, HUMAN, "ZRB2", "zorbin 2", citations=200),
        _gene(6, HUMAN, "QLNG", "quillin gamma", "QP", citations=300),
        _gene(7, HUMAN, "QPR", "quartz protease", "QP", "QPRA", "p99", citations=60),
        _gene(8, HUMAN, "TMEQ106A"),
        _gene(9, HUMAN, "TME"),
        _gene(10, HUMAN, "QRAS"),
        _gene(11, HUMAN, "OBSC7", "BBQ", citations=3),
        _gene(12, MOUSE, "Qras", human=10),
    ],
    "cell-lines": [
        _taxon("CVCL:Q001", "Quil-7", citations=30),
        _taxon("CVCL:Q002", "QUIL7 clone", "Quil7"),
        _taxon("CVCL:Q003", "Zorb-M", parent=MOUSE),
    ],
    "variants": [
        _taxon("RS#:900001", "rs900001", "p|SUB|V|60|E", parent="NCBIGene:1"),
        _taxon("RS#:900002", "rs900002", "p|SUB|G|12|C", parent="NCBIGene:10"),
    ],
}
DICTIONARY = Dictionary(files={}).with_tables(
    {name: concept_table(rows) for name, rows in TABLES.items()}
    | {"gene-families": pa.table([["zorbin kinase"]], FAMILIES_SCHEMA)}
)
LINKER = Linker(DICTIONARY)


def linked(text, type_name, linker=LINKER):
    """The ids of a marked text's mentions of one type, joined and without NCBI's prefixes."""
    tokens, spans = marked(text)
    found = zip(spans.type, linker.concepts(tokens, spans).ids.to_pylist(), strict=True)
    joined = (";".join(ids) for type_, ids in found if spans.types[type_] == type_name)
    return [ids.replace("NCBIGene:", "").replace("NCBITaxon:", "") for ids in joined]
