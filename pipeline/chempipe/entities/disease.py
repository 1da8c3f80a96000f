"""Diseases, signs and symptoms, linked to MeSH."""

from functools import partial

from chempipe.entities.chemical import MESH
from chempipe.entities.description import EntityType
from chempipe.linking.mesh import MeshLinker

DISEASE = EntityType(
    name="Disease",
    biorex="DiseaseOrPhenotypicFeature",
    ids=MESH,
    table="mesh",
    linker=partial(MeshLinker, "Disease"),
)
