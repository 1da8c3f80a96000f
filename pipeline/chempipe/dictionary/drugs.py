"""The names of drugs that annotated corpora seldom mark: classes, vaccines and antibodies."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary import lexicon
from chempipe.dictionary.concepts import column, descendants
from chempipe.dictionary.names import DISEASE, HABITS, MESH_RANKS, NameTable, Rank

_CLASSES = "D27.505"  # MeSH's pharmacologic actions
_VACCINES = "MESH:D014612"
_NAMES_A_CLASS = (
    r"(?i).+[ -](agent|drug|inhibitor|blocker|antagonist|agonist|modulator|antibiotic|analgesic|"
    r"anesthetic|diuretic|relaxant|stimulant|antidepressant|antipsychotic|contraceptive|vaccine)s?$"
)
_VAGUE = r"(?i)^\S+ (agent|drug)s?$"  # annotators mostly pass over "anticancer drugs"
_ANTIBODY = r"^[A-Za-z]{5,}mab( [a-z]+)?$"


def drug_names(names: NameTable, concepts: pa.Table) -> tuple[lexicon.Names, Array]:
    """Return the names, and whether each means a drug wherever it stands.

    One word alone may not: "antioxidants" are drugs, but "antioxidant activity" is none.
    """
    lists = column(concepts, "parents")
    places = pc.starts_with(lists.flatten(), _CLASSES)
    classes = column(concepts, "id").take(pc.list_parent_indices(lists).filter(places))
    vaccines = pa.array(descendants(concepts, _VACCINES), pa.string())
    text, ranks = names.strings("name"), names.numbers("rank")
    listed = np.isin(ranks, [*MESH_RANKS, Rank.REVIEWED])
    listed &= np.asarray(pc.is_in(names.strings("concept"), pa.concat_arrays([classes, vaccines])))
    certain = listed & np.asarray(pc.match_substring_regex(text, _NAMES_A_CLASS))
    certain |= (ranks == Rank.DRUG_NAME) | np.asarray(pc.match_substring_regex(text, _ANTIBODY))
    certain &= ~np.asarray(pc.match_substring_regex(text, _VAGUE))
    usable = (names.numbers("type") != DISEASE) & ~np.isin(ranks, HABITS)
    rows = np.flatnonzero((listed | certain | (ranks == Rank.DRUG_NAME)) & usable)
    kind = np.full(len(rows), lexicon.SYNONYM, np.int8)
    return lexicon.Names(text=text.take(rows), concept=rows, kind=kind), certain[rows]
