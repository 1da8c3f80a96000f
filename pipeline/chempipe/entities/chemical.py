"""Chemicals and drugs, linked to MeSH."""

from functools import partial

from chempipe.entities.description import EntityType, IdSpace
from chempipe.linking.mesh import MeshLinker

MESH = IdSpace(
    prefix="MESH:",
    accession=r"[CD]\d{6}(?:\d{3})?",
    pubtator3="MESH:",
    url="https://meshb.nlm.nih.gov/record/ui?ui={}",
)

CHEMICAL = EntityType(
    name="Chemical",
    biorex="ChemicalEntity",
    ids=MESH,
    table="mesh",
    linker=partial(MeshLinker, "Chemical"),
)
