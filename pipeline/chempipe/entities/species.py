"""Species, linked to NCBI Taxonomy."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.concepts import column
from chempipe.dictionary.store import Dictionary
from chempipe.entities.description import EntityType, IdSpace
from chempipe.features.dictionary import Graded
from chempipe.linking.species import TABLE, SpeciesLinker, with_short_forms

_FAMOUS = 5  # citations
_LATIN = r"^[A-Z][a-z]{3,} [a-z]{3,}(a|ae|i|is|us|um|ens|ans|ense|es|or|er|ex|on)$"


def _graded_names(dictionary: Dictionary) -> Graded:
    """Grade genera and higher taxa 0, species 1, and those that are often written about 2."""
    table = dictionary.table(TABLE)
    names = with_short_forms(table)
    species = np.asarray(pc.match_substring(column(table, "name"), " "))
    grades = species * (1 + (table["citations"].to_numpy() >= _FAMOUS))
    return Graded(names=names, grades=grades[names.concept])


def _certain(texts: pa.StringArray, grades: Array) -> Array:
    """A listed Latin binomial is a species. A common name may be a food, a place or a verb."""
    return np.asarray((grades > 0) & np.asarray(pc.match_substring_regex(texts, _LATIN)))


SPECIES = EntityType(
    name="Species",
    biorex="OrganismTaxon",
    ids=IdSpace(
        prefix="NCBITaxon:",
        accession=r"\d+",
        url="https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?id={}",
    ),
    table=TABLE,
    linker=SpeciesLinker,
    graded_names=_graded_names,
    certain=_certain,
)
