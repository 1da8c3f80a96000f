"""From distinct mention strings to concepts, by ever looser matching."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import folded, hash_names, normalise
from chempipe.dictionary.store import CHEMICAL, DISEASE, Dictionary, Rank
from chempipe.linking import composites
from chempipe.linking.diseases import DiseaseMatcher
from chempipe.linking.spelling import spelling_keys

_SHORTEST_VARIANT = 6  # shorter names differ by a letter and mean something else

# What may be said of a substance without making it another MeSH concept.
_QUALIFIERS = (
    r"^((l|d|dl|r|s|rs|\+|racemic|oral|\d+ (h|c|i|f|n|p|s)) )+|"
    r"( (di)?(hydrochloride|h cl|hcl|hydrobromide|sulfate|sulphate|mesylate|maleate|tartrate|citrate|"
    r"fumarate|succinate|acetate|sodium|potassium|calcium|(mono|di|tri)?hydrate|salt|ion|\d? ?\+))+$"
)


class Resolver:
    """Every answer depends on its own string alone."""

    def __init__(self, dictionary: Dictionary) -> None:
        self._concepts = dictionary.strings("concept")
        self._ranks = np.append(dictionary.numbers("rank"), np.int8(127))  # MISSING comes last
        types, cased = dictionary.numbers("type"), dictionary.numbers("cased")
        # A name with no id says that there is none only if a person has said so.
        known = pc.binary_length(self._concepts).to_numpy() > 0
        rows = dictionary.by_rank
        rows = rows[(known | (self._ranks[:-1] <= Rank.ANNOTATED))[rows]]
        diseased = types[rows] == DISEASE
        self._names = {
            CHEMICAL: Index(dictionary.keys, rows[~diseased]),
            DISEASE: Index(dictionary.keys, rows[diseased]),
        }
        plain = rows[(types[rows] == CHEMICAL) & ~cased[rows]]
        self._spellings = Index(spelling_keys(dictionary.normal), plain)
        self._disease_rows = rows[diseased & known[rows]]
        self._diseases = DiseaseMatcher(dictionary.normal.take(self._disease_rows))

    def resolve(self, mentions: pa.StringArray, type_: int) -> pa.StringArray:
        """Each mention's ids joined by `|`, or null."""
        mentions = folded(mentions)
        rows, shares = self._match(mentions, type_)
        concepts = self._concepts.take(pa.array(rows, mask=rows == MISSING))
        doubtful = np.flatnonzero(shares < 1)
        joined = pc.match_substring_regex(mentions.take(doubtful), composites.JOINER)
        doubtful = doubtful[joined.to_numpy(zero_copy_only=False)]
        if len(doubtful):
            members = self._members(mentions.take(doubtful).to_pylist(), type_)
            mask = np.zeros(len(rows), np.bool_)
            mask[doubtful] = True
            concepts = pc.replace_with_mask(
                concepts, mask, pc.coalesce(members, concepts.take(doubtful))
            )
        return pc.if_else(pc.equal(concepts, ""), None, concepts)

    def _match(self, mentions: pa.StringArray, type_: int) -> tuple[Array, Array]:
        """Each mention's row in the dictionary, and the share of the mention that it explains."""
        normal = normalise(mentions)
        rows = self._names[type_].find(hash_names(normal)[0])
        cased = self._names[type_].find(hash_names(normalise(mentions, keep_case=True))[0])
        rows = np.where(self._ranks[cased] <= self._ranks[rows], cased, rows)
        shares = (rows != MISSING).astype(np.float64)
        if type_ == DISEASE:
            left = np.flatnonzero(rows == MISSING)
            names, shares[left] = self._diseases.match(normal.take(left))
            rows[left] = np.append(self._disease_rows, MISSING)[names] if len(names) else names
            return rows, shares
        for share in (1.0, 0.9):
            left = np.flatnonzero(rows == MISSING)
            names = normal.take(left)
            if share < 1:
                names = pc.replace_substring_regex(names, _QUALIFIERS, "")
            found = self._spellings.find(spelling_keys(names))
            found[pc.binary_length(names).to_numpy() < _SHORTEST_VARIANT] = MISSING
            rows[left], shares[left] = found, share * (found != MISSING)
        return rows, shares

    def _members(self, mentions: list[str], type_: int) -> pa.StringArray:
        options = [composites.readings(mention) for mention in mentions]
        names = [name for members in options for member in members for name in member]
        rows, shares = self._match(pa.array(names, pa.string()), type_)
        concepts = self._concepts.take(pa.array(rows, mask=rows == MISSING)).to_pylist()
        answers = iter(zip(shares.tolist(), concepts, strict=True))
        joined = []
        for members in options:
            best = [
                max([next(answers) for _ in member], key=lambda a: a[0])[1] for member in members
            ]
            ids = dict.fromkeys(id_ for concept in best if concept for id_ in concept.split("|"))
            joined.append("|".join(ids) or None)
        return pa.array(joined, pa.string())
