"""Chemicals and drugs, linked to MeSH."""

from functools import partial

from chempipe.dictionary.drugs import drug_names
from chempipe.dictionary.store import Dictionary
from chempipe.entities.description import EntityType, IdSpace
from chempipe.features.dictionary import Graded
from chempipe.linking.mesh import MeshLinker
from chempipe.linking.vitamins import mark_vitamins

MESH = IdSpace(
    prefix="MESH:",
    accession=r"[CD]\d{6}(?:\d{3})?",
    pubtator3="MESH:",
    url="https://meshb.nlm.nih.gov/record/ui?ui={}",
)


def _graded_names(dictionary: Dictionary) -> Graded:
    """The `dictionary` feature has all chemicals. This one has the drugs among MeSH's proteins."""
    names, certain = drug_names(dictionary.mesh_names, dictionary.table("mesh"))
    return Graded(names=names, grades=2 * certain)


CHEMICAL = EntityType(
    name="Chemical",
    biorex="ChemicalEntity",
    ids=MESH,
    table="mesh",
    linker=partial(MeshLinker, "Chemical"),
    graded_names=_graded_names,
    repair=lambda dictionary: mark_vitamins,
    certain=lambda texts, grades: grades == 2,
)
