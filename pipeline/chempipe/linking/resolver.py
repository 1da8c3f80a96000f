"""From distinct mention strings to MeSH concepts, by ever looser matching."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import folded, hash_names, normalise, plural_marks, punctuation_marks
from chempipe.dictionary.names import (
    CHEMICAL,
    DISEASE,
    HABITS,
    LEARNED,
    PROTEIN,
    NameTable,
    Rank,
)
from chempipe.linking import block, composites
from chempipe.linking.chemicals import ChemicalMatcher, elements_of_ions
from chempipe.linking.diseases import DiseaseMatcher

# How far an exact match is trusted, on the matchers' scale: a better approximate one displaces it.
TRUSTED, _BEST_APPROXIMATION = 0.95, 0.94
_TRUST = np.ones(128)
_TRUST[[Rank.RARE_HABIT, Rank.ONTOLOGY]] = TRUSTED
_TRUST[[Rank.ANNOTATED, Rank.LOOSE, Rank.BROADER, MISSING]] = 0.9, 0.8, 0.6, 0
_TRADE_MARK = r" ?(\(?[®™]\)?|\((R|TM)\)$)"
_FIRST_OXIDATION_STATE = r"^([A-Z][a-z]?) ?\(I\)$", r"\1(+)"  # Cu(I) is not CuI
_LONGEST_SYMBOL = 6  # characters
_NEAR_CHEMICAL = 0.5  # the trust in an approximate match of a chemical
_METHODS = np.full(128, block.EXACT, np.int8)
_METHODS[Rank.OWN], _METHODS[list(LEARNED)] = block.OWN, block.LEARNED
_METHODS[Rank.BROADER] = block.APPROXIMATE


class Answers(NamedTuple):
    """One item for each string."""

    concepts: pa.StringArray  # ids joined by |, or empty
    methods: Array  # how each was linked
    trust: Array  # at least TRUSTED for a listed name, and 0 for an unknown one


def _are_symbols(names: NameTable) -> Array:
    """Whether each name is a gene's symbol or a supplementary record's acronym.

    Text seldom means the record by one: PUFA is hardly ever the protein Puf-A.
    """
    ranks, cased = names.numbers("rank"), names.numbers("cased")
    supplementary = (ranks >= Rank.SUPPLEMENT) & ~np.isin(ranks, LEARNED)
    short = pc.binary_length(names.normal).to_numpy() <= _LONGEST_SYMBOL
    letters = np.asarray(pc.match_substring_regex(names.normal, "^[A-Za-z ]+$"))
    genes = (names.numbers("type") == PROTEIN) & supplementary & (cased | short)
    return np.asarray(genes | ((ranks == Rank.SUPPLEMENT_TERM) & cased & letters))


class Resolver:
    """Every answer depends on its own string alone."""

    def __init__(self, dictionary: NameTable, habits: bool = False) -> None:
        """With `habits`, names are linked as BC5CDR's annotators linked them."""
        self._concepts = dictionary.strings("concept")
        ranks, types, cased = map(dictionary.numbers, ("rank", "type", "cased"))
        self._ranks = np.append(ranks, np.int8(127))  # MISSING comes last
        known = pc.binary_length(self._concepts).to_numpy() > 0
        self._listed = np.append(known & (types != PROTEIN) & (_TRUST[ranks] >= TRUSTED), False)
        # A name with no id says that there is none only if someone has judged so.
        usable = known | np.isin(ranks, (Rank.HABIT, Rank.CORRECTED, Rank.REVIEWED))
        usable &= ~_are_symbols(dictionary)
        if not habits:
            usable &= ~np.isin(ranks, HABITS)

        def rows(wanted: Array) -> Array:
            chosen: Array = dictionary.by_rank[(usable & wanted)[dictionary.by_rank]]
            return chosen

        self._names = {
            CHEMICAL: Index(dictionary.exact_keys, rows(types != DISEASE)),
            DISEASE: Index(dictionary.exact_keys, rows(types == DISEASE)),
        }
        official = (types == CHEMICAL) & (ranks <= Rank.REVIEWED) & (ranks != Rank.RARE_HABIT)
        self._numbered = Index(dictionary.numbered_keys, rows(official))
        # A short word that is not MeSH's is mostly an acronym in lower case.
        long = pc.binary_length(dictionary.normal).to_numpy() > _LONGEST_SYMBOL
        wordy = ~cased & (long | (ranks <= Rank.REVIEWED))
        respelt = rows(wordy & (ranks != Rank.LOOSE) & (types != DISEASE))
        self._chemicals = ChemicalMatcher(dictionary, self._names[CHEMICAL], respelt)
        diseases = rows(known & wordy & (types == DISEASE))
        self._diseases = DiseaseMatcher(dictionary, diseases, _TRUST[ranks])

    def resolve(self, mentions: pa.StringArray, type_: int) -> Answers:
        """Link each mention as a whole or else, if it is a composite, by its members."""
        mentions = folded(pc.replace_substring_regex(mentions, _TRADE_MARK, ""))
        mentions = pc.replace_substring_regex(mentions, *_FIRST_OXIDATION_STATE)
        whole = self._match(mentions, type_)
        doubtful = np.flatnonzero(whole.trust < _BEST_APPROXIMATION)
        joined = pc.match_substring_regex(mentions.take(doubtful), composites.JOINER)
        doubtful = doubtful[np.asarray(joined)]
        if not len(doubtful):
            return whole
        members = self._members(mentions.take(doubtful).to_pylist(), type_)
        choice = np.arange(len(mentions))
        found = np.asarray(members.is_valid())
        choice[doubtful[found]] = len(mentions) + np.flatnonzero(found)
        whole.methods[doubtful[found]] = block.APPROXIMATE
        return whole._replace(concepts=pa.concat_arrays([whole.concepts, members]).take(choice))

    def listed(self, names: pa.StringArray) -> Array:
        """For each string that is a trusted name as it stands, CHEMICAL or DISEASE; or else -1."""
        names = folded(names)
        keys = hash_names(normalise(names))[0] + punctuation_marks(names)
        found = [self._listed[index.find(keys)] for index in self._names.values()]
        return np.select(found, list(self._names), -1)

    def _match(self, mentions: pa.StringArray, type_: int) -> Answers:
        rows = self._exact(mentions, type_)
        trust, methods = _TRUST[self._ranks[rows]], _METHODS[self._ranks[rows]]
        left = np.flatnonzero(trust < TRUSTED)
        near, shares = self._approximate(mentions.take(left), type_)
        better = shares > trust[left]
        left = left[better]
        rows[left], methods[left] = near[better], block.APPROXIMATE
        trust[left] = _BEST_APPROXIMATION * shares[better].round(3)
        concepts = self._concepts.take(pa.array(rows, mask=rows == MISSING)).fill_null("")
        return Answers(concepts, methods, trust)

    def _exact(self, mentions: pa.StringArray, type_: int) -> Array:
        marks, plurals = punctuation_marks(mentions), plural_marks(mentions)
        rows, cased = (
            self._find(hash_names(normalise(mentions, keep_case))[0] + marks, plurals, type_)
            for keep_case in (False, True)
        )
        return np.where(self._ranks[cased] <= self._ranks[rows], cased, rows)

    def _find(self, keys: Array, plurals: Array, type_: int) -> Array:
        rows = self._names[type_].find(keys)
        if type_ == DISEASE:
            return rows
        # MeSH has both coumarin and the coumarins. But a user's name wins in either number.
        numbered = self._numbered.find(keys + plurals)
        return np.where((numbered == MISSING) | (self._ranks[rows] == Rank.OWN), rows, numbered)

    def _approximate(self, mentions: pa.StringArray, type_: int) -> tuple[Array, Array]:
        """Each mention's row or MISSING, and the trust in that."""
        if type_ == DISEASE:
            return self._diseases.match(mentions)
        rows = self._exact(elements_of_ions(mentions), type_)
        near = self._chemicals.match(normalise(mentions), punctuation_marks(mentions))
        rows = np.where(rows == MISSING, near, rows)
        return rows, np.where(rows == MISSING, 0, _NEAR_CHEMICAL)

    def _members(self, mentions: list[str], type_: int) -> pa.StringArray:
        """The ids of each composite's members, or null if it is not one."""
        options = [composites.readings(mention) for mention in mentions]
        names = [name for members in options for member in members for name in member]
        concepts, _, trust = self._match(pa.array(names, pa.string()), type_)
        answers = zip(trust.tolist(), concepts.to_pylist(), strict=True)
        joined = []
        for members in options:
            best = [max((next(answers) for _ in names), key=lambda a: a[0]) for names in members]
            ids = dict.fromkeys(id_ for _, concept in best for id_ in concept.split("|") if id_)
            # Part of a chemical's name is seldom that chemical, so all members must be known.
            whole = type_ == DISEASE or all(concept for _, concept in best)
            joined.append("|".join(ids) if ids and whole else None)
        return pa.array(joined, pa.string())
