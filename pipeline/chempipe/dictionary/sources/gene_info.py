"""NCBI Gene's `gene_info`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.concepts import column
from chempipe.dictionary.sources.ncbi import lines
from chempipe.entities.gene import GENE
from chempipe.entities.species import SPECIES

SIGN = re.compile(r'\A\s*"?#?(Format: )?tax_id"?\s+"?GeneID"?\s+"?Symbol')
TABLE = GENE.table

_SYMBOL, _SYNONYMS, _DESCRIPTION, _OFFICIAL_SYMBOL, _OFFICIAL_NAME, _OTHERS = 2, 4, 8, 10, 11, 13
# Clone names, accessions and placeholders, which no author writes.
_UNWRITTEN = re.compile(
    r"-$|\w+:|anon-|Dmel|l\(\d|(LOC|MGC|FLJ|DKFZp?|AI|AA|AW|AU|BB|BC|ECK|JW)\d{4}|NEWENTRY|"
    r"uncharacterized|hypothetical|predicted|novel|RIKEN|expressed sequence|cDNA seq|DNA seg"
)
_LONGEST_NAME = 80
_HUMAN = "NCBITaxon:9606"


def written(names: Iterable[str]) -> list[str]:
    """Return those of a gene's names that authors may write, once each."""
    return [
        n for n in dict.fromkeys(names) if 0 < len(n) <= _LONGEST_NAME and not _UNWRITTEN.match(n)
    ]


def concepts(path: Path) -> Iterator[dict[str, object]]:
    """Yield a row of `concepts.SCHEMA` for each gene that has a name."""
    for cells in lines(path, "\t", _OTHERS + 1):
        places = _SYMBOL, _DESCRIPTION, _SYNONYMS, _OFFICIAL_SYMBOL, _OFFICIAL_NAME, _OTHERS
        names = written(name for place in places for name in cells[place].split("|"))
        if cells[1].isdecimal() and names and cells[_SYMBOL] != "NEWENTRY":
            yield {
                "id": GENE.ids.prefix + cells[1],
                "name": cells[_SYMBOL],
                "synonyms": [name for name in names if name != cells[_SYMBOL]],
                "parents": [SPECIES.ids.prefix + cells[0]],
            }


def with_orthologues(genes: pa.Table) -> pa.Table:
    """Give each gene of a newly added organism the human gene with its symbol, if there is one."""
    taxa = pc.list_element(genes["parents"], 0).combine_chunks()
    humans = genes.filter(pc.equal(taxa, _HUMAN))
    namesake = pc.index_in(pc.utf8_upper(genes["name"]), pc.utf8_upper(column(humans, "name")))
    known = pa.concat_arrays([taxa.filter(column(genes, "human").is_valid()), pa.array([_HUMAN])])
    human = pc.if_else(pc.is_in(taxa, known), genes["human"], humans["id"].take(namesake))
    return genes.set_column(genes.schema.get_field_index("human"), "human", human)
