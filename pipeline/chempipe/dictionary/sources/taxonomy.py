"""NCBI Taxonomy's `names.dmp`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from chempipe.dictionary.sources.ncbi import lines
from chempipe.entities.species import SPECIES

SIGN = re.compile(r"\A\s*\d+\t\|\t[^\t]*\t\|\t[^\t]*\t\|\t[a-z -]+\t\|")
TABLE = SPECIES.table

_PROPER_NAME = re.compile(r"(Candidatus )?[A-Z][a-z]+( [a-z-]{3,})?")
_VIRUS = re.compile(r"(?!.*(\d{3}|[(/]| sp\.|uncultured|unclassified)).*(virus|viroid)\b.{0,12}")
# The other classes are citations, specimens, and names of something narrower or broader.
_SAME_TAXON = re.compile(r"(genbank )?(synonym|common name|acronym)|equivalent name|misspelling")


def is_written(name: str) -> bool:
    """Whether authors write this scientific name: most taxa are isolates, or `Genus sp. 123`."""
    return bool(_PROPER_NAME.fullmatch(name) or ("vir" in name and _VIRUS.fullmatch(name)))


def concepts(path: Path) -> Iterator[dict[str, object]]:
    """Yield a row of `concepts.SCHEMA` for each taxon with a name that authors write."""
    scientific, synonyms, named = {}, defaultdict(list), set()
    for taxon, name, _, kind, *_ in lines(path, "\t|\t", 4):
        kind = kind.rstrip("\t| ")
        if kind == "scientific name":
            scientific[taxon] = name
        elif _SAME_TAXON.fullmatch(kind):
            synonyms[taxon].append(name)
            if "common" in kind or "acronym" in kind:
                named.add(taxon)
    for taxon, name in scientific.items():
        if taxon in named or is_written(name):
            yield {
                "id": SPECIES.ids.prefix + taxon,
                "name": name,
                "synonyms": synonyms.get(taxon, []),
            }
