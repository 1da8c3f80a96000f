"""Approximate matching of disease names, as bags of word stems.

A mention may take a name made of some of its words, its head among them: `severe renal failure` is
a `kidney failure`. A name with a word that the mention lacks would be a narrower disease, and one
without the head would be another thing (`muscle stiffness` is no `muscle tumour`).
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, kernel
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import normalise
from chempipe.dictionary.names import NameTable
from chempipe.linking.disease_words import Stemmer, split_words

_LEAST_SHARE = 0.3  # of a mention's information that the name must hold
# Rare syndromes are named by common words. So a supplementary record's name must hold more, and
# have over two words: `pain syndrome` is not Paine syndrome.
_LEAST_RARE_SHARE = 0.7
_REREAD = 0.8  # what a word keeps of its weight when it is read as a broader one
_MOST_WORDS = 7  # the words farther than these from the end are left out of every subset
_BROADER_WORDS = {
    "disease": (
        "abnormality alteration change complication condition damage defect deficit deterioration "
        "disturbance dysfunction illness impaired impairment injury involvement lesion "
        "manifestation pathology problem symptom syndrome toxicity"
    ),
    "neoplasm": "adenocarcinoma carcinoma carcinogenesis tumorigenesis",
}
# After one of these, the word before it may serve as the head: `psychotic episodes`.
_LIGHT_HEADS = (
    "activity affected associated attack behavior carrier case cell complication condition crisis "
    "development disease disorder effect episode event feature formation illness induced infected "
    "lesion manifestation model patient phenotype positive progression reaction recurrence related "
    "response sign spectrum state status symptom symptomatology syndrome tissue trait"
)
_PREPOSITIONS = "after by caused due during following from in of on to with"
# These say little of what the disease is, however few names have them.
_MINOR_WORDS = (
    "acute autoimmune autosomal chronic congenital dominant dominantly familial inflammatory "
    "invasive linked metastatic recessive x"
)
_MINOR = 0.4  # what they keep of their weight
_TRAILER = r"^(\d+|[a-z]|[ivx]+|type|subtype|(stage|grade|class).*)$"  # as in `ataxia type 2`
# Alone these name a disease, but their modifiers mostly make them something else.
_SHIFTING = (
    "abnormality,arrest,block,claudication,deformity,dependence,depression,diathesis,disease,"
    "hyperactivity,hypersensitivity,injury,mania,shock,stress,syndrome,tension,wasting syndrome,"
    "acute disease,chronic disease,development disease,motor disease,pain disease,"
    "progressive disease"
)
_ORDINARY, _LIGHT, _TRAILING, _PREPOSITION = range(4)


class DiseaseMatcher:
    def __init__(self, dictionary: NameTable, rows: Array, trust: Array) -> None:
        """Match against these rows, given with the most trusted first. `trust` is by row."""
        self._trust = np.append(trust[rows], 0)
        self._rows = np.append(rows, MISSING)
        self._stemmer = stemmer = Stemmer()
        self._light = stemmer.listed(_LIGHT_HEADS)
        self._shifting = np.array([stemmer.listed(name).sum() for name in _SHIFTING.split(",")])
        self._broader = [(stemmer.listed(v), stemmer.listed(k)) for k, v in _BROADER_WORDS.items()]
        self._minor, [self._disease] = stemmer.listed(_MINOR_WORDS), stemmer.listed("disease")
        self._prepositions = pa.array(_PREPOSITIONS.split())

        offsets, word, words = split_words(dictionary.normal.take(rows))
        rare = pc.starts_with(dictionary.strings("concept").take(rows), "MESH:C")
        least = np.where(np.diff(offsets) > 2, _LEAST_RARE_SHARE, np.inf)
        self._least = np.append(np.where(rare, least, _LEAST_SHARE), np.inf)
        stems = stemmer.stems(words)
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(stems[word])])
        self._names = Index(np.diff(sums[offsets]), np.arange(len(rows)))
        self._stems = Index(stems, np.arange(len(stems)))
        counts = np.bincount(self._stems.find(stems)[word], minlength=len(stems))
        # The last weight is that of a word that no name has.
        self._weights = np.log((len(rows) + 10) / (np.append(counts, 0) + 1))

    def match(self, mentions: pa.StringArray) -> tuple[Array, Array]:
        """For each folded mention, its row or MISSING, and the share of it that the name holds."""
        offsets, word, words = split_words(normalise(mentions))
        stems = self._stemmer.stems(words)
        broader = np.zeros_like(stems)
        for narrow, broad in self._broader:
            broader[np.isin(stems, narrow)] = broad
        roles = np.select(
            [
                np.asarray(pc.is_in(words, self._prepositions)),
                np.asarray(pc.match_substring_regex(words, _TRAILER)),
                np.isin(stems, self._light),
            ],
            [_PREPOSITION, _TRAILING, _LIGHT],
        )
        weights = self._weights[self._stems.find(stems)]
        heads = _heads(offsets, roles[word])
        weights[np.isin(stems, self._minor)] *= _MINOR
        # In `sickle cell disease pain`, that word cannot make a pain disorder.
        usable = np.where((stems[word] == self._disease) & ~heads, np.uint64(0), stems[word])
        owner, keys, shares = _subsets(offsets, usable, broader[word], weights[word], heads)
        names = self._names.find(keys)
        shares *= self._trust[names]
        hits = np.flatnonzero((shares >= self._least[names]) & ~np.isin(keys, self._shifting))
        hits = hits[np.argsort(shares[hits], kind="stable")]  # so the best is assigned last
        best, share = np.full(len(mentions), MISSING, np.int32), np.zeros(len(mentions))
        best[owner[hits]], share[owner[hits]] = names[hits], shares[hits]
        return self._rows[best], share


@kernel
def _heads(offsets: Array, roles: Array) -> Array:
    """Whether each word may serve as its mention's head: the last before any preposition."""
    heads = np.zeros(len(roles), np.bool_)
    for mention in range(len(offsets) - 1):
        origin, stop = offsets[mention], offsets[mention + 1]
        at = origin
        while at + 1 < stop and roles[at + 1] != _PREPOSITION:
            at += 1
        while at >= origin:
            heads[at] = roles[at] != _TRAILING or at == origin
            if roles[at] == _ORDINARY:
                break
            at -= 1
    return heads


@kernel
def _subsets(
    offsets: Array, stems: Array, broader: Array, weights: Array, heads: Array
) -> tuple[Array, Array, Array]:
    """The mention, key and share of each subset of words that has a head and holds enough."""
    most = 0
    for mention in range(len(offsets) - 1):
        most += 2 << min(offsets[mention + 1] - offsets[mention], _MOST_WORDS)
    owner, keys, shares = np.empty(most, np.int32), np.empty(most, np.uint64), np.empty(most)
    headed = np.empty(most, np.bool_)
    count = 0
    for mention in range(len(offsets) - 1):
        origin, total, taken, reread = count, 0.0, 0, False
        keys[count], shares[count], headed[count] = 0, 0.0, False
        count += 1
        for at in range(offsets[mention + 1] - 1, offsets[mention] - 1, -1):
            if not stems[at]:
                continue
            total += weights[at]
            taken += 1
            if taken > _MOST_WORDS:
                continue
            size, twofold = count - origin, broader[at] != 0 and not reread
            for reading in range(2 if twofold else 1):
                for subset in range(origin, origin + size):
                    keys[count] = keys[subset] + (broader[at] if reading else stems[at])
                    shares[count] = shares[subset] + weights[at] * (_REREAD if reading else 1.0)
                    headed[count] = headed[subset] or heads[at]
                    count += 1
            reread |= twofold
        stop, count = count, origin
        for subset in range(origin + 1, stop):
            if headed[subset] and shares[subset] >= _LEAST_SHARE * total:
                owner[count], keys[count] = mention, keys[subset]
                shares[count] = shares[subset] / total
                count += 1
    return owner[:count], keys[:count], shares[:count]
