"""NCBI Taxonomy's `names.dmp`."""

import re

_PROPER_NAME = re.compile(r"(Candidatus )?[A-Z][a-z]+( [a-z-]{3,})?")
_VIRUS = re.compile(r"(?!.*(\d{3}|[(/]| sp\.|uncultured|unclassified)).*(virus|viroid)\b.{0,12}")


def is_written(name: str) -> bool:
    """Whether authors write this scientific name: most taxa are isolates, or `Genus sp. 123`."""
    return bool(_PROPER_NAME.fullmatch(name) or ("vir" in name and _VIRUS.fullmatch(name)))
