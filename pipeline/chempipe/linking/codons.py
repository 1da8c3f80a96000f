"""The genetic code, and the changes of one base that lie behind a change of one residue."""

from functools import cache
from itertools import product
from typing import NamedTuple

BASES = "TCAG"
_RESIDUES = "FFLLSSSSYYXXCCXWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"  # X is a stop
RESIDUE_OF = dict(zip(map("".join, product(BASES, repeat=3)), _RESIDUES, strict=True))


class Change(NamedTuple):
    """One base of a codon replaced by another, and what that does to its residue."""

    offset: int  # in the codon, from 0
    old_base: str
    new_base: str
    old: str
    new: str


_CHANGES = sorted(
    {
        Change(
            offset,
            codon[offset],
            base,
            old,
            RESIDUE_OF[codon[:offset] + base + codon[offset + 1 :]],
        )
        for (codon, old), offset, base in product(RESIDUE_OF.items(), range(3), BASES)
        if base != codon[offset]
    }
)


@cache
def of_residues(old: str, new: str) -> list[Change]:
    """Return the changes that turn one residue into another."""
    return [change for change in _CHANGES if (change.old, change.new) == (old, new)]


@cache
def of_bases(offset: int, old: str, new: str) -> list[Change]:
    """Return the changes that turn one base into another at this offset of a codon."""
    return [change for change in _CHANGES if change[:3] == (offset, old, new)]
