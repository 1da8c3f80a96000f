"""From the ways in which authors write a gene's name to the names that NCBI Gene lists."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, list_offsets, offsets_of
from chempipe.dictionary.keys import hash_names, normalise
from chempipe.linking.by_name import name_keys

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu sigma"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii"
_FILLERS = "protein gene type subunit member family of the for isoform subtype chain and"
_SAME_WORDS = {
    **dict(zip(_GREEK.split(), "abgdezhqiklms", strict=True)),
    **{numeral: str(number) for number, numeral in enumerate(_ROMAN.split(), 1)},
    **dict.fromkeys(_FILLERS.split(), ""),
    "tumour": "tumor",
    "oestrogen": "estrogen",
    "haem": "heme",
    "signalling": "signaling",
    "adrenoceptor": "adrenergic receptor",
}
_WORDS, _REPLACEMENTS = pa.array(_SAME_WORDS), pa.array(_SAME_WORDS.values())

# Each takes away something that leaves the gene the same. They apply one on top of another.
_TRIMS = (
    (r"^(micro|mi)-?RNA", "miR"),
    (r"^(?:hsa-|mmu-|rno-)?(mi[rR].*?)(?:-[35]p)?$", r"\1"),
    (r" ?\([^()]*[A-Za-z][^()]*\)", " "),
    (
        r"(?i)^((human|mouse|murine|rat|recombinant|phospho|phosphorylated|anti|cleaved|soluble|"
        r"mutant|serum|plasma|total|wild-type|lncRNA|p)[ -]+)+|[ -]+(genes?|proteins?|mRNAs?)$",
        "",
    ),
)
_PREFIX = r"^(?:rh|hs|sh|si|[hmrps])-?([A-Z][A-Za-z0-9].*)"  # hOGG1, pAKT, sICAM-1
_MEMBER = r"(?:\d{1,2}[A-Za-z]?|[IVX]{2,4}|[A-Z]\d?|alpha|beta|gamma|delta)"
_AND = r"(?:, |/|,? and |,? or )-?"
# The lookahead keeps the K of CDK4/6 in the stem.
_SERIES = re.compile(rf"(.{{2,}}?)((?![A-Z]\d+{_AND}\d){_MEMBER})((?:{_AND}{_MEMBER})+)")
SERIES_SIGN = r"/|, | and | or "


def trimmed(texts: pa.StringArray) -> pa.StringArray:
    """Take from folded names the species, modifications, brackets and words such as "gene"."""
    for pattern, replacement in _TRIMS:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def unprefixed(texts: pa.StringArray) -> pa.StringArray:
    """Take away a small letter before a symbol, which stands for a species or a form."""
    return pc.replace_substring_regex(texts, _PREFIX, r"\1")


def _singular(texts: pa.StringArray) -> pa.StringArray:
    """Capitalise the last letter of symbols such as Kras, so that it is not taken for a plural."""
    return pc.replace_substring_regex(texts, r"^([A-Za-z][a-z]{2,3})s$", r"\1S")


def exact_keys(texts: pa.StringArray) -> tuple[Array, Array]:
    """Hash folded names of genes as `name_keys` does: in lower case, and as written."""
    return name_keys(_singular(texts))


def loose_keys(texts: pa.StringArray) -> tuple[Array, Array]:
    """Hash folded names so that `IFN-gamma` meets `IFNG`, and `collagen type II` `collagen 2`.

    The second hash also ignores the words' order, where there are three or more.
    """
    lists = pc.split_pattern(pc.ascii_lower(normalise(_singular(texts), keep_case=True)), " ")
    words, borders = lists.flatten().dictionary_encode(), list_offsets(lists)
    same = _REPLACEMENTS.take(pc.index_in(words.dictionary, _WORDS))
    spelt, word = pc.coalesce(same, words.dictionary), words.indices.to_numpy()
    joined = pc.binary_join(pa.ListArray.from_arrays(borders, spelt.take(word)), "")
    ordered, hashes = hash_names(joined)[0], hash_names(spelt)[0]
    hashes *= hashes >> np.uint64(29)  # or sums of different words would meet
    sums = np.append(np.uint64(0), np.cumsum(hashes[word]))
    counts = np.diff(offsets_of(hashes[word] != 0)[borders])
    return ordered, np.where(counts >= 3, np.diff(sums[borders]), ordered)


def telling_words(texts: pa.StringArray) -> tuple[Array, Array]:
    """Return, for each longer word of some folded names, its name and a hash of its start."""
    lists = pc.split_pattern(normalise(texts), " ")
    words = lists.flatten().dictionary_encode()
    stems, word = pc.utf8_slice_codeunits(words.dictionary, 0, 5), words.indices.to_numpy()
    telling = np.asarray(pc.binary_length(stems)) >= 4
    telling = (telling & ~np.asarray(pc.is_in(words.dictionary, _WORDS)))[word]
    return pc.list_parent_indices(lists).to_numpy()[telling], hash_names(stems)[0][word[telling]]


def members(text: str) -> list[str]:
    """Return the names in a series such as `ERK1/2` or `MMP-2 and -9`, or else none."""
    if not (match := _SERIES.fullmatch(text)):
        return []
    stem, first, others = match.groups()
    return [stem + member for member in (first, *re.findall(_MEMBER, others))]
