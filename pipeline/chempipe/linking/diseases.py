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
from chempipe.linking.spelling import spelling_keys

LEAST_SHARE = 0.4  # of a mention's information that the name must hold
_MOST_WORDS = 7  # the words before these last ones are left out of every subset
_SUFFIX = r"^(.{4,}?)(ically|ical|ities|ity|tic|sis|ses|sy|ic|ia|al|ous|us|ive|ion|ing|ed|ism|um|ar|y|a|e|i|o)$"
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
)
# Each of these may also be read as "disease".
_AILMENTS = (
    "abnormality alteration change complication damage defect deficit deterioration disturbance "
    "dysfunction impairment injury involvement lesion pathology problem symptom syndrome toxicity"
)


def _stems(words: pa.StringArray) -> Array:
    return spelling_keys(pc.replace_substring_regex(words, _SUFFIX, r"\1", max_replacements=1))


def _listed(words: str) -> Array:
    return _stems(normalise(pa.array(words.split())))


class DiseaseMatcher:
    def __init__(self, names: pa.StringArray) -> None:
        """`names` are normal forms, the most trusted first."""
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
        self._weights = np.log((len(names) + 10) / (np.append(counts, UNSEEN) + 1))

    def match(self, mentions: pa.StringArray) -> tuple[Array, Array]:
        """For each normal form, its name or MISSING, and the share of it that the name holds."""
        offsets, word, stems = self._split(mentions)
        weights = self._weights[self._stems.find(stems)]
        ailing = np.isin(stems, self._ailments)
        owner, keys, shares = _subsets(
            offsets, word, stems, weights, ailing, self._disease, LEAST_SHARE, HEAD, AIL
        )
        names = self._names.find(keys)
        hits = np.flatnonzero(names != MISSING)
        hits = hits[np.argsort(shares[hits], kind="stable")]  # so the best is assigned last
        best, share = np.full(len(mentions), MISSING, np.int32), np.zeros(len(mentions))
        best[owner[hits]], share[owner[hits]] = names[hits], shares[hits]
        return best, share

    def _split(self, names: pa.StringArray) -> tuple[Array, Array, Array]:
        """Where each name's words start, each word's number, and each number's stem (or 0)."""
        lists = pc.split_pattern(names, " ")
        words = lists.flatten().dictionary_encode()
        stems = _stems(words.dictionary)
        variant = self._variants.find(stems)
        stems = np.where(variant == MISSING, stems, self._standard[variant])
        return list_offsets(lists), words.indices.to_numpy(), stems


UNSEEN = 20
HEAD = 1.5
AIL = 0.8


@kernel
def _subsets(
    offsets: Array,
    word: Array,
    stems: Array,
    weights: Array,
    ailing: Array,
    disease: np.uint64,
    least: float,
    head: float,
    ail: float,
) -> tuple[Array, Array, Array]:
    """The mention, key and share of each subset of words that holds enough of its mention."""
    most = 0
    for mention in range(len(offsets) - 1):
        most += 2 << min(offsets[mention + 1] - offsets[mention], _MOST_WORDS)
    owner, keys, shares = np.empty(most, np.int32), np.empty(most, np.uint64), np.empty(most)
    count = 0
    for mention in range(len(offsets) - 1):
        origin, total, taken = count, 0.0, 0
        keys[count], shares[count] = 0, 0.0
        count += 1
        for at in range(offsets[mention + 1] - 1, offsets[mention] - 1, -1):
            if not stems[word[at]]:
                continue
            weight = weights[word[at]] * (1.0 if taken else head)
            total += weight
            taken += 1
            if taken > _MOST_WORDS:
                continue
            size = count - origin
            for reading in range(2 if taken == 1 and ailing[word[at]] else 1):
                for subset in range(origin, origin + size):
                    keys[count] = keys[subset] + (disease if reading else stems[word[at]])
                    shares[count] = shares[subset] + weight * (ail if reading else 1.0)
                    count += 1
        stop, count = count, origin
        for subset in range(origin + 1, stop):
            if shares[subset] >= least * total and keys[subset] != disease:
                owner[count], keys[count] = mention, keys[subset]
                shares[count] = shares[subset] / total
                count += 1
    return owner[:count], keys[:count], shares[:count]
