"""The entity types, one module each. This imports Arrow and numba, so `--help` must not."""

from chempipe.entities.cell_line import CELL_LINE
from chempipe.entities.chemical import CHEMICAL
from chempipe.entities.description import EntityType
from chempipe.entities.disease import DISEASE
from chempipe.entities.gene import GENE
from chempipe.entities.species import SPECIES
from chempipe.entities.variant import VARIANT

# In the order in which they link: a gene needs its document's species, and a variant its genes.
ENTITY_TYPES: tuple[EntityType, ...] = (CHEMICAL, DISEASE, SPECIES, CELL_LINE, GENE, VARIANT)

BY_NAME = {type_.name: type_ for type_ in ENTITY_TYPES}
# Our name for each type, by the names that corpora and profiles give it.
OUR_NAMES = {other: t.name for t in ENTITY_TYPES for other in (t.biorex, *t.spellings)}
