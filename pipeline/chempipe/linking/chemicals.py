"""Approximate matching of chemical names.

One letter or locant can make another substance, so nothing is matched by mere likeness. Only what
leaves the MeSH concept as it is may differ: spelling, a salt, a stereo prefix, an isotope label.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.names import NameTable, Rank
from chempipe.linking.spelling import spelling_keys

_SHORTEST = 6  # shorter names that sound alike are different things
_RESPELT, _BARE = 0.65, 0.6  # the trust in each kind of match

# These patterns read normal forms.
_SALT = (
    "(di)?(hydrochloride|hcl|hydrobromide|sulfate|sulphate|sodium)|potassium|calcium|bromide|"
    "mesylate|besylate|maleate|(bi)?tartrate|citrate|fumarate|succinate|(mono|di|tri)?hydrate"
)
_PREFIX = r"l|d|dl|r|s|rs|\+|racemic|oral|sodium|(2|3) h|1[134] c|18 f|15 n|35 s|1(23|25|31) i"
_QUALIFIERS = rf"^(({_PREFIX}) )+|( ({_SALT}|salt|ion|(\d )?\+))+$"


class ChemicalMatcher:
    def __init__(self, dictionary: NameTable, rows: Array) -> None:
        """Match against these rows, given with the most trusted first."""
        # MeSH heads many drugs by their salt alone, as in Tiapride Hydrochloride.
        headings = rows[dictionary.numbers("rank")[rows] == Rank.HEADING]
        bases = pc.replace_substring_regex(dictionary.normal.take(headings), f" ({_SALT})$", "")
        keys = np.concatenate([spelling_keys(dictionary.normal), spelling_keys(bases)])
        self._index = Index(keys, np.append(rows, len(dictionary) + np.arange(len(headings))))
        self._rows = np.concatenate(
            [np.arange(len(dictionary)), headings, [MISSING]], dtype=np.int32
        )

    def match(self, mentions: pa.StringArray) -> tuple[Array, Array]:
        """For each normal form, its row or MISSING, and the trust in that."""
        respelt = self._find(mentions)
        bare = self._find(pc.replace_substring_regex(mentions, _QUALIFIERS, ""))
        trust = np.select([respelt != MISSING, bare != MISSING], [_RESPELT, _BARE])
        return np.where(respelt != MISSING, respelt, bare), trust

    def _find(self, names: pa.StringArray) -> Array:
        rows = self._rows[self._index.find(spelling_keys(names))]
        return np.where(pc.binary_length(names).to_numpy() < _SHORTEST, MISSING, rows)
