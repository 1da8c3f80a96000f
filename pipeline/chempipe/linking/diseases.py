"""Approximate matching of disease names, as bags of word stems.

A mention may take a name made of some of its words: `severe renal failure` is a `kidney failure`.
A name with words that the mention lacks would be a narrower disease, so it is never taken.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, kernel, list_offsets
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import normalise
from chempipe.dictionary.names import NameTable
from chempipe.linking.spelling import spelling_keys

_LEAST_SHARE = 0.4  # of a mention's information that the name must hold
_HEAD = 1.2  # the last word's extra weight
_REREAD = 0.8  # what a word keeps of its weight when it is read as "disease"
_MOST_WORDS = 7  # the words before these last ones are left out of every subset
_SUFFIX = (
    r"^(.{4,}?)(ically|ical|ity|tic|sis|sy|ic|ia|al|ous|us|ive|ion|ing|ed|ism|um|ar|y|a|e|i|o)$"
)
_EMPTY_WORDS = "a an by in of on the to with"
_SAME_WORDS = (
    "disease disorder",
    "neoplasm tumor cancer malignancy neoplasia",
    "hemorrhage bleeding bleed hemorrhagic",
    "kidney renal",
    "liver hepatic",
    "heart cardiac",
    "lung pulmonary",
    "brain cerebral",
    "stomach gastric",
    "skin cutaneous dermal",
    "eye ocular",
    "muscle muscular",
    "vision visual",
    "hearing auditory",
    "breast mammary",
    "ovary ovarian",
    "vein venous",
    "artery arterial",
    "mouth oral",
    "cognition cognitive",
    "familial hereditary inherited",
    "1 i",
    "2 ii",
    "3 iii",
    "4 iv",
    "arrhythmia dysrhythmia",
    "decrease reduction reduce decline fall lower",
    "increase elevation elevate rise raise",
    "nervous neurologic",
)
# Each of these may also be read as "disease".
_AILMENTS = (
    "abnormality alteration change complication damage defect deficit deterioration disturbance "
    "dysfunction illness impaired impairment "
    "injury involvement lesion pathology problem symptom syndrome toxicity"
)


def _stems(words: pa.StringArray) -> Array:
    words = pc.replace_substring_regex(words, "[ao]e", "e")  # first, since short stems stay whole
    return spelling_keys(pc.replace_substring_regex(words, _SUFFIX, r"\1", max_replacements=1))


def _listed(words: str) -> Array:
    return _stems(normalise(pa.array(words.split())))


class DiseaseMatcher:
    def __init__(self, dictionary: NameTable, rows: Array, trust: Array) -> None:
        """Match against these rows, given with the most trusted first. `trust` is by row."""
        self._trust = np.append(trust[rows], 0)
        self._rows, names = np.append(rows, MISSING), dictionary.normal.take(rows)
        groups = [_listed(group) for group in _SAME_WORDS]
        empty = _listed(_EMPTY_WORDS)
        variants = np.concatenate([*groups, empty])
        self._variants = Index(variants, np.arange(len(variants)))
        self._standard = np.concatenate([*(np.full_like(g, g[0]) for g in groups), 0 * empty])
        self._disease, self._ailments = groups[0][0], _listed(_AILMENTS)

        offsets, word, stems = self._split(names)
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(stems[word])])
        self._names = Index(np.diff(sums[offsets]), np.arange(len(names)))
        self._stems = Index(stems, np.arange(len(stems)))
        counts = np.bincount(self._stems.find(stems)[word], minlength=len(stems))
        # The last weight is that of a word that no name has.
        self._weights = np.log((len(names) + 10) / (np.append(counts, 0) + 1))

    def match(self, mentions: pa.StringArray) -> tuple[Array, Array]:
        """For each normal form, its name or MISSING, and the share of it that the name holds."""
        offsets, word, stems = self._split(mentions)
        weights = self._weights[self._stems.find(stems)]
        ailing = np.isin(stems, self._ailments)
        owner, keys, shares = _subsets(offsets, word, stems, weights, ailing, self._disease)
        names = self._names.find(keys)
        shares *= self._trust[names]
        hits = np.flatnonzero(shares >= _LEAST_SHARE)
        hits = hits[np.argsort(shares[hits], kind="stable")]  # so the best is assigned last
        best, share = np.full(len(mentions), MISSING, np.int32), np.zeros(len(mentions))
        best[owner[hits]], share[owner[hits]] = names[hits], shares[hits]
        return self._rows[best], share

    def _split(self, names: pa.StringArray) -> tuple[Array, Array, Array]:
        """Where each name's words start, each word's number, and each number's stem (or 0)."""
        lists = pc.split_pattern(names, " ")
        words = lists.flatten().dictionary_encode()
        stems = _stems(words.dictionary)
        variant = self._variants.find(stems)
        stems = np.where(variant == MISSING, stems, self._standard[variant])
        return list_offsets(lists), words.indices.to_numpy(), stems


@kernel
def _subsets(
    offsets: Array,
    word: Array,
    stems: Array,
    weights: Array,
    ailing: Array,
    disease: np.uint64,
) -> tuple[Array, Array, Array]:
    """The mention, key and share of each subset of words that holds enough of its mention."""
    most = 0
    for mention in range(len(offsets) - 1):
        most += 2 << min(offsets[mention + 1] - offsets[mention], _MOST_WORDS)
    owner, keys, shares = np.empty(most, np.int32), np.empty(most, np.uint64), np.empty(most)
    count = 0
    for mention in range(len(offsets) - 1):
        origin, total, taken, reread = count, 0.0, 0, False
        keys[count], shares[count] = 0, 0.0
        count += 1
        for at in range(offsets[mention + 1] - 1, offsets[mention] - 1, -1):
            if not stems[word[at]]:
                continue
            weight = weights[word[at]] * (1.0 if taken else _HEAD)
            total += weight
            taken += 1
            if taken > _MOST_WORDS:
                continue
            size = count - origin
            for reading in range(2 if ailing[word[at]] and not reread else 1):
                for subset in range(origin, origin + size):
                    keys[count] = keys[subset] + (disease if reading else stems[word[at]])
                    shares[count] = shares[subset] + weight * (_REREAD if reading else 1.0)
                    count += 1
            reread |= ailing[word[at]]
        stop, count = count, origin
        for subset in range(origin + 1, stop):
            if shares[subset] >= _LEAST_SHARE * total and keys[subset] != disease:
                owner[count], keys[count] = mention, keys[subset]
                shares[count] = shares[subset] / total
                count += 1
    return owner[:count], keys[:count], shares[:count]
