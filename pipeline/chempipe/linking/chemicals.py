"""Approximate matching of chemical names.

One letter or locant can make another substance, so nothing is matched by mere likeness. A mention
may differ from a name in spelling, or say more than it: a salt, a stereo prefix, an isotope label,
a charge, a dosage form, or which drugs of a class.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import hash_names
from chempipe.dictionary.names import NameTable
from chempipe.linking.spelling import spelling_keys

_SHORTEST = 6  # shorter names that sound alike are different things

# These patterns read normal forms.
SALT = (
    "(di|tri)?(hydrochloride|hcl|hydrobromide|sulfate|sulphate|sodium)|potassium|calcium|bromide|"
    "(di)?mesylate|besylate|(di)?tosylate|maleate|(bi)?tartrate|citrate|fumarate|succinate|"
    "(mono|di|tri|hemi)?hydrate"
)
_PREFIX = (
    r"l|d|dl|r|s|rs|\+|racemic|sodium|(2|3) h|1[134] c|18 f|15 n|35 s|32 p|1(23|25|31) i|"
    r"oral|inhaled|topical|intravenous|liposomal|pegylated|recombinant|human|dietary|total|free"
)
_FORM = (
    r"salt|ion|cation|anion|(\d )?\+|nanoparticle|np|tablet|capsule|patch|injection|solution|gel"
)
_QUALIFIERS = rf"^(({_PREFIX}) )+|( ({SALT}|{_FORM}))+$"
_AGENT = "drug|medication|medicine|compound|therapy|treatment|substance"
_CLASS = "agent|agonist|antagonist|antibiotic|blocker|inhibitor|vaccine|steroid|fatty acid"
_FIRST_OF_CLASS = (rf"^(?:(?:non|anti) )?\S+ ((?:\S+ )*(?:{_CLASS}))$", r"\1")
# Each step rewrites what is still unknown, and the result is looked up. A step that `lasts` is
# what the later ones start from.
_STEPS = (
    (r"\bvit\b", "vitamin", True),
    (r"ate$", "ic acid", False),
    (r"^(.{8,})$", r"\1 agent", False),
    *[(rf" ({SALT}|{_FORM})$", "", True)] * 2,  # dextran sulfate sodium is not dextran
    (_QUALIFIERS, "", True),
    (r"ate$", "ic acid", False),
    (rf" ({_AGENT})$", " agent", True),
    (r"^(anti.*) agent$", r"\1", False),
    (r" receptor (ant)?agonist$", r" \1agonist", False),
    (r" (ant)?agonist$", r" receptor \1agonist", False),
    *[(*_FIRST_OF_CLASS, True)] * 4,
)
# Authors often leave the primes off a nucleoside's sugar, which has no other such locants.
_NUCLEOSIDE = r"(osine|uridine|idine)\b.*phosph|deoxy ?(adenos|guanos|urid|cytid|thymid|inos)"


class ChemicalMatcher:
    def __init__(self, dictionary: NameTable, exact: Index, rows: Array) -> None:
        """Match the names of an `exact` index, and the spellings of `rows`, most trusted first."""
        self._exact = exact
        keys = spelling_keys(dictionary.normal)
        self._index = Index(keys + dictionary.marks, rows)
        marked = rows[dictionary.marks[rows] != 0]
        sugars = pc.match_substring_regex(dictionary.normal.take(marked), _NUCLEOSIDE)
        self._nucleosides = Index(keys, marked[np.asarray(sugars)])

    def match(self, mentions: pa.StringArray, marks: Array) -> Array:
        """The row of each normal form, or MISSING. `marks` are its `punctuation_marks`."""
        rows = self._find(mentions, marks)
        rows = np.where(rows == MISSING, self._nucleosides.find(spelling_keys(mentions)), rows)
        for pattern, replacement, lasts in _STEPS:
            rewritten = pc.replace_substring_regex(mentions, pattern, replacement)
            rows = np.where(rows == MISSING, self._find(rewritten, marks), rows)
            mentions = rewritten if lasts else mentions
        return rows

    def _find(self, names: pa.StringArray, marks: Array) -> Array:
        rows = self._exact.find(hash_names(names)[0] + marks)
        rows = np.where(rows == MISSING, self._index.find(spelling_keys(names) + marks), rows)
        return np.where(pc.binary_length(names).to_numpy() < _SHORTEST, MISSING, rows)


_CHARGE = r"[(\[](?:I{1,3}|IV|VI{0,2}|0)[)\]]|[(\[]?(?:\d?\++|\+\d)[)\]]?"
_ION = rf"^(?:[(\[]?\d+[)\]]?)?([A-Z][a-z]?|[A-Za-z][a-z]{{2,}}) ?(?:{_CHARGE})(?: ions?)?$"


def elements_of_ions(mentions: pa.StringArray) -> pa.StringArray:
    """Folded mentions with each cation as its element: `Zn(II)` as `Zn`, `iron(III)` as `iron`."""
    return pc.replace_substring_regex(mentions, _ION, r"\1")
