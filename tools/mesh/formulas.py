"""Salts' formulas as people write them. PubChem's are in alphabetical order: CCaO3 for CaCO3."""

import re
from collections import Counter
from collections.abc import Iterator

_ANIONS = (
    "OH CO3 HCO3 SO4 SO3 HSO4 HSO3 S2O3 NO3 NO2 PO4 HPO4 H2PO4 ClO ClO3 ClO4 BrO3 IO3 IO4 CN SCN "
    "N3 MnO4 CrO4 Cr2O7 SeO3 SeO4 AsO2 VO4 MoO4 WO4 BH4 O S F Cl Br I"
)
_ELEMENT = re.compile(r"([A-Z][a-z]?)(\d*)")
_MOST_GROUPS = 3


def _atoms(formula: str, times: int = 1) -> Counter[str]:
    atoms: Counter[str] = Counter()
    for element, count in _ELEMENT.findall(formula):
        atoms[element] += int(count or 1) * times
    return atoms


_GROUPS = [
    (f"({anion}){n}" if n > 1 and len(_atoms(anion)) > 1 else f"{anion}{n}", _atoms(anion, n))
    if n > 1
    else (anion, _atoms(anion))
    for anion in _ANIONS.split()
    for n in range(1, _MOST_GROUPS + 1)
]


def salt_formulas(formula: str) -> Iterator[str]:
    """Each way to write a formula as one kind of cation and then one kind of anion."""
    atoms = _atoms(formula)
    for anions, group in _GROUPS:
        if not group <= atoms or not formula.isalnum():
            continue
        rest = atoms - group
        if rest == _atoms("NH4"):
            yield f"NH4{anions}"
        elif len(rest) == 1:
            [(element, count)] = rest.items()
            if element in ("H", "K") or (len(element) == 2 and element not in _ANIONS.split()):
                yield f"{element}{count if count > 1 else ''}{anions}"
