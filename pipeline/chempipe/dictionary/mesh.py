"""Which MeSH records are chemicals, diseases or proteins, and the entries that they give."""

import re
from collections.abc import Iterable, Iterator

from chempipe.dictionary.entries import Entry, uninvert
from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN, Rank

MESH_ID = re.compile(r"[CD]\d{6}(?:\d{3})?")

# BC5CDR's chemicals have a small, definite structure. The rest of tree D counts as Protein.
_MACROMOLECULES = ("D08.811", "D09.400", "D10.532", "D12.776", "D13.444")
_SMALL_MOLECULES = (
    *("D01", "D02", "D03", "D04", "D05.750", "D08.211", "D09", "D10"),
    *("D12.125", "D12.644.456", "D12.644.641", "D13.570", "D13.695"),
)
# Of the behaviours and feelings in tree F01, those that are symptoms.
_SYMPTOMS = (
    *("F01.145.126", "F01.145.527", "F01.700"),
    *("F01.470.047.110", "F01.470.132", "F01.470.137", "F01.470.315"),
)
_SPECIES_PROTEIN = re.compile(r"(.*) protein, (.*)")


def tree_type(tree_numbers: list[str]) -> int | None:
    """The type of a record at these places in MeSH's trees, if it has one."""

    def under(branches: tuple[str, ...]) -> bool:
        return any(number.startswith(branches) for number in tree_numbers)

    if under(("D",)):
        return CHEMICAL if under(_SMALL_MOLECULES) and not under(_MACROMOLECULES) else PROTEIN
    return DISEASE if under(("C", "F03", *_SYMPTOMS)) else None


def supplement_type(heading_types: Iterable[int | None]) -> int | None:
    """The type of a supplementary record, from those of the headings that it is mapped to."""
    return min((type_ for type_ in heading_types if type_ is not None), default=None)


def record_entries(id_: str, names: list[str], type_: int) -> Iterator[Entry]:
    """A record's entries. Its preferred name comes first in `names`."""
    descriptor = id_.startswith("D")
    rank = Rank.HEADING if descriptor else Rank.SUPPLEMENT
    if type_ == PROTEIN and not descriptor:
        # Nobody writes "TP53 protein, human", and other species' symbols clash with plain words.
        species = _SPECIES_PROTEIN.fullmatch(names[0])
        if species and species[2] != "human":
            return
        names = [name.removesuffix(", human").removesuffix(" protein") for name in names]
        names = [name for name in names if len(name) > 4 or not re.fullmatch(".?[a-z]*", name)]
    for name in names:
        for spelling in uninvert(name):
            yield Entry(spelling, f"MESH:{id_}", type_, rank)
        rank = Rank.ENTRY_TERM if descriptor else Rank.SUPPLEMENT_TERM
