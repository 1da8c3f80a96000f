"""The words of disease names, as stems under which inflections and synonyms meet."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, list_offsets
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import hash_names, normalise
from chempipe.linking.spelling import spelling_keys

_SUFFIX = (
    r"^(.{4,}?)(ically|ical|ity|tic|sis|sy|ic|ia|al|ous|us|ive|ion|ing|ed|ism|um|ar|y|a|e|i|o)$"
)
_SHORTEST_RESPELT = 5
_MIXER = np.uint64(0xBF58476D1CE4E5B9)
# Pairs that mean something else when parted are made one word: non-small, stroke-like, grade 3.
_BOUND_TO_NEXT = r"\b(non|not|no|without|pseudo|pre|anti|para|peri|stage|grade|class|phase) "
_BOUND_TO_LAST = r" (like|negative|free|independent)\b"
_LETTER_AND_NUMBER = r"\b([a-z]) (\d+)"  # C2 is not C
_CELL_DEATH = r"\b(cell) (death)"
_ARTICLE = r"(^|\b(?:of|in|on|to|with|by) )(?:a|an|the) "  # but the A of hepatitis A stays
_EMPTY_WORDS = "by in of on the to type with"
_SAME_WORDS = (
    "disease disorder",
    "neoplasm tumor tumour cancer malignancy neoplasia",
    "hemorrhage bleeding bleed hemorrhagic",
    "kidney renal",
    "liver hepatic",
    "heart cardiac",
    "lung pulmonary",
    "brain cerebral",
    "stomach gastric",
    "skin cutaneous dermal dermatologic",
    "eye ocular",
    "muscle muscular",
    "vision visual",
    "hearing auditory",
    "breast mammary",
    "ovary ovarian",
    "vein venous",
    "artery arterial",
    "mouth oral",
    "blood hematologic",
    "mental psychiatric",
    "joint articular",
    "intestine intestinal bowel",
    "uterus uterine",
    "spleen splenic",
    "thymus thymic",
    "nose nasal",
    "tooth teeth dental",
    "spine spinal",
    "pancreas pancreatic",
    "testis testicular",
    "larynx laryngeal",
    "pharynx pharyngeal",
    "abdomen abdominal",
    "cognition cognitive",
    "diabetes diabetic",
    "metastasis metastases",
    "abscess abscesses",
    "fistula fistulae",
    "femur femoral",
    "apnea apnoea",
    "dyspnea dyspnoea",
    "diarrhea diarrhoea",
    "leukemia leucemia",
    "familial hereditary inherited",
    "1 i",
    "2 ii",
    "3 iii",
    "4 iv",
    "arrhythmia dysrhythmia",
    "abnormality anomaly malformation",
    "deficiency deficient",
    "decrease reduction reduce decline lower",
    "increase elevation elevate rise raise",
    "nervous neurologic",
)


def _plain_stems(words: pa.StringArray) -> Array:
    words = pc.replace_substring_regex(words, r"[ao]e(\w\w)", r"e\1")  # haem, oedema
    stems = pc.replace_substring_regex(words, _SUFFIX, r"\1", max_replacements=1)
    # Short words that sound alike are different things: HIV and hives.
    short = pc.binary_length(stems).to_numpy() < _SHORTEST_RESPELT
    keys = np.where(short, hash_names(stems)[0], spelling_keys(stems))
    # A bag's key is a sum, so these must be mixed: 1 and 3 must not add up to 2 and 2.
    return np.asarray((keys ^ keys >> np.uint64(31)) * _MIXER ^ keys >> np.uint64(17))


def _split(words: str) -> pa.StringArray:
    return normalise(pa.array(words.split()))


class Stemmer:
    """A stem is a 64-bit hash, or 0 for a word that says nothing."""

    def __init__(self) -> None:
        groups = [_plain_stems(_split(group)) for group in _SAME_WORDS]
        empty = _plain_stems(_split(_EMPTY_WORDS))
        variants = np.concatenate([*groups, empty])
        self._variants = Index(variants, np.arange(len(variants)))
        self._standard = np.concatenate([*(np.full_like(g, g[0]) for g in groups), 0 * empty])

    def stems(self, words: pa.StringArray) -> Array:
        stems = _plain_stems(words)
        variant = self._variants.find(stems)
        return np.where(variant == MISSING, stems, self._standard[variant])

    def listed(self, words: str) -> Array:
        """The stems of words that are parted by spaces."""
        return self.stems(_split(words))


def split_words(names: pa.StringArray) -> tuple[Array, Array, pa.StringArray]:
    """Split normal forms. Return where each name's words start, their numbers, and the words."""
    for pattern in _ARTICLE, _BOUND_TO_NEXT, _BOUND_TO_LAST:
        names = pc.replace_substring_regex(names, pattern, r"\1")
    for pattern in _LETTER_AND_NUMBER, _CELL_DEATH:
        names = pc.replace_substring_regex(names, pattern, r"\1\2")
    lists = pc.split_pattern(names, " ")
    words = lists.flatten().dictionary_encode()
    return list_offsets(lists), words.indices.to_numpy(), words.dictionary
