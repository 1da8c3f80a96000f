"""Genes, their products and their families, linked to NCBI Gene."""

from functools import partial

from chempipe.entities.description import EntityType, IdSpace
from chempipe.features.dictionary import graded_by_citations
from chempipe.linking.gene_index import TABLE
from chempipe.linking.genes import GeneLinker

GENE = EntityType(
    name="Gene",
    biorex="GeneOrGeneProduct",
    spellings=("FamilyName",),
    ids=IdSpace(prefix="NCBIGene:", accession=r"\d+", url="https://www.ncbi.nlm.nih.gov/gene/{}"),
    table=TABLE,
    linker=GeneLinker,
    graded_names=partial(graded_by_citations, table=TABLE, known=10, famous=150),
)
