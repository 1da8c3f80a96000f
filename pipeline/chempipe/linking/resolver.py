"""From distinct mention strings to concepts, by ever looser matching."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import folded, hash_names, normalise, plural_marks
from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN, NameTable, Rank
from chempipe.linking import composites
from chempipe.linking.chemicals import ChemicalMatcher
from chempipe.linking.diseases import DiseaseMatcher

# How far an exact match is trusted, on the matchers' scale: a better approximate one displaces it.
_TRUST = np.ones(128)
_TRUST[[Rank.SELDOM, Rank.PREDICTED, Rank.ONTOLOGY, Rank.LOOSE, MISSING]] = 0.95, 0.9, 0.9, 0.8, 0


class Resolver:
    """Every answer depends on its own string alone."""

    def __init__(self, dictionary: NameTable) -> None:
        self._concepts = dictionary.strings("concept")
        ranks, types, cased = map(dictionary.numbers, ("rank", "type", "cased"))
        self._ranks = np.append(ranks, np.int8(127))  # MISSING comes last
        known = pc.binary_length(self._concepts).to_numpy() > 0
        self._listed = np.append(known & (types != PROTEIN) & (_TRUST[ranks] == 1), False)
        # A name with no id says that there is none only if annotators have said so.
        usable = known | (ranks == Rank.ANNOTATED)
        usable &= ~((types == PROTEIN) & cased & (ranks >= Rank.SUPPLEMENT))  # gene symbols

        def rows(wanted: Array) -> Array:
            chosen: Array = dictionary.by_rank[wanted[dictionary.by_rank]]
            return chosen

        self._names = {
            CHEMICAL: Index(dictionary.keys, rows(usable & (types != DISEASE))),
            DISEASE: Index(dictionary.keys, rows(usable & (types == DISEASE))),
        }
        official = known & (types == CHEMICAL) & (ranks <= Rank.VOCABULARY)
        self._numbered = Index(dictionary.numbered_keys, rows(official))
        caseless = known & ~cased
        self._matchers: dict[int, ChemicalMatcher | DiseaseMatcher] = {
            CHEMICAL: ChemicalMatcher(dictionary, rows(caseless & (types != DISEASE))),
            DISEASE: DiseaseMatcher(dictionary, rows(caseless & (types == DISEASE)), _TRUST[ranks]),
        }

    def resolve(self, mentions: pa.StringArray, type_: int) -> tuple[pa.StringArray, Array]:
        """Each mention's ids joined by `|` or an empty string, and whether it is a listed name."""
        mentions = folded(mentions)
        concepts, trust = self._match(mentions, type_)
        doubtful = np.flatnonzero(trust < 1)
        joined = pc.match_substring_regex(mentions.take(doubtful), composites.JOINER)
        doubtful = doubtful[joined.to_numpy(zero_copy_only=False)]
        if not len(doubtful):
            return concepts, trust == 1
        members = self._members(mentions.take(doubtful).to_pylist(), type_)
        choice = np.arange(len(mentions))
        found = members.is_valid().to_numpy(zero_copy_only=False)
        choice[doubtful[found]] = len(mentions) + np.flatnonzero(found)
        return pa.concat_arrays([concepts, members]).take(choice), trust == 1

    def listed(self, names: pa.StringArray) -> Array:
        """Whether each string, as it stands, is a fully trusted name of a chemical or a disease."""
        keys = hash_names(normalise(folded(names)))[0]
        substance, disease = (index.find(keys) for index in self._names.values())
        return np.asarray(self._listed[substance] | self._listed[disease])

    def _match(self, mentions: pa.StringArray, type_: int) -> tuple[pa.StringArray, Array]:
        normal = normalise(mentions)
        rows, cased = (
            self._find(hash_names(spelling)[0], plural_marks(mentions), type_)
            for spelling in (normal, normalise(mentions, keep_case=True))
        )
        rows = np.where(self._ranks[cased] <= self._ranks[rows], cased, rows)
        trust = _TRUST[self._ranks[rows]]
        left = np.flatnonzero(trust < 1)
        near, shares = self._matchers[type_].match(normal.take(left))
        better = shares > trust[left]
        rows[left[better]], trust[left[better]] = near[better], shares[better]
        return self._concepts.take(pa.array(rows, mask=rows == MISSING)).fill_null(""), trust

    def _find(self, keys: Array, marks: Array, type_: int) -> Array:
        rows = self._names[type_].find(keys)
        if type_ == DISEASE:
            return rows
        # MeSH has both coumarin and the coumarins. But a user's name wins in either number.
        numbered = self._numbered.find(keys + marks)
        return np.where((numbered == MISSING) | (self._ranks[rows] == Rank.OWN), rows, numbered)

    def _members(self, mentions: list[str], type_: int) -> pa.StringArray:
        """The ids of each composite's members, or null if it is not one."""
        options = [composites.readings(mention) for mention in mentions]
        names = [name for members in options for member in members for name in member]
        concepts, trust = self._match(pa.array(names, pa.string()), type_)
        answers = zip(trust.tolist(), concepts.to_pylist(), strict=True)
        joined = []
        for members in options:
            best = [max((next(answers) for _ in names), key=lambda a: a[0]) for names in members]
            ids = dict.fromkeys(id_ for _, concept in best for id_ in concept.split("|") if id_)
            # Part of a chemical's name is seldom that chemical, so all members must be known.
            whole = type_ == DISEASE or all(concept for _, concept in best)
            joined.append("|".join(ids) if ids and whole else None)
        return pa.array(joined, pa.string())
