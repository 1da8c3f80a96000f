"""Genes, their products and their families, linked to NCBI Gene."""

from functools import partial

from chempipe.entities.description import EntityType, IdSpace
from chempipe.features.dictionary import graded_by_citations
from chempipe.linking.by_name import NameLinker

GENE = EntityType(
    name="Gene",
    biorex="GeneOrGeneProduct",
    spellings=("FamilyName",),
    ids=IdSpace(prefix="NCBIGene:", accession=r"\d+", url="https://www.ncbi.nlm.nih.gov/gene/{}"),
    table="genes",
    linker=partial(NameLinker, "genes"),
    graded_names=partial(graded_by_citations, known=10, famous=150),
)
