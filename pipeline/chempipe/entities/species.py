"""Species, linked to NCBI Taxonomy."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.concepts import column
from chempipe.dictionary.lexicon import PREFERRED, Names, all_names
from chempipe.entities.description import EntityType, IdSpace
from chempipe.features.dictionary import Graded
from chempipe.linking.by_name import NameLinker

_FAMOUS = 5  # citations
_BINOMIAL = r"^([A-Z])[a-z]+( [a-z]{3,})$"


def shortened_binomials(names: Names) -> Names:
    """Return `E. coli` for each name such as `Escherichia coli`."""
    binomials = names.take(np.flatnonzero(pc.match_substring_regex(names.text, _BINOMIAL)))
    text = pc.replace_substring_regex(binomials.text, _BINOMIAL, r"\1.\2")
    return Names(text=text, concept=binomials.concept, kind=binomials.kind)


def _graded_names(table: pa.Table) -> Graded:
    """Grade genera and higher taxa 0, species 1, and those that are often written about 2."""
    names = all_names(table)
    short = shortened_binomials(names.take(np.flatnonzero(names.kind == PREFERRED)))
    species = np.asarray(pc.match_substring(column(table, "name"), " "))
    grades = species * (1 + (table["citations"].to_numpy() >= _FAMOUS))
    names += short
    return Graded(names=names, grades=grades[names.concept])


SPECIES = EntityType(
    name="Species",
    biorex="OrganismTaxon",
    ids=IdSpace(
        prefix="NCBITaxon:",
        accession=r"\d+",
        url="https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?id={}",
    ),
    table="species",
    linker=partial(NameLinker, "species"),
    graded_names=_graded_names,
)
