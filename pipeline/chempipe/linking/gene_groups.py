"""Chooses which gene a name means, leaving its species open: a group of orthologues.

A match's weight is the logarithm of its gene's citations, plus the amounts below. They were chosen
on the training splits of BioRED, NLM-Gene and GNormPlus.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, offsets_of, ranges
from chempipe.dictionary import lexicon
from chempipe.dictionary.index import MISSING
from chempipe.dictionary.lexicon import best_of_each
from chempipe.linking.block import APPROXIMATE, EXACT, LEARNED
from chempipe.linking.gene_index import HUMAN, RAT, GeneIndex, Matches

_SYMBOL, _HUMAN_SYMBOL, _LEARNED, _CASED, _LOOSE, _SHORT = 2.2, 1.5, 3.0, 1.0, -1.0, -1.0
_NAMED_TAXON, _HUMAN, _RODENT, _OTHER_TAXON = 2.7, 1.5, -0.9, -6.5
_LONG_FORM, _LONG_FORMS_WORDS = 4.0, 4.0
_LEAST_WEIGHT, _LEAST_LEAD = 2.0, 0.3
_LEAST_SHARED = 0.34  # of a long form's words, with the names of its short form's gene
_OBSCURE = 4.0  # under this weight of citations, a bare acronym is more often something else
_NEARLY_AS_FAMOUS = 0.7
_PLURAL, _ACRONYM = r"[A-Z]s$|[a-z]{3}[^aisu]s$", r"^[A-Za-z]{1,5}$"


@dataclass(frozen=True, kw_only=True)
class Groups:
    """The choice for each query."""

    group: Array  # or MISSING, and then the rest means nothing
    linked_by: Array
    named_gene: Array  # [queries, taxa]: the group's gene there that has the name, or MISSING
    is_symbol: Array  # [queries, taxa]: whether the name is that gene's symbol, capitals and all


def choose_groups(
    index: GeneIndex, queries: pa.StringArray, long_texts: pa.StringArray, long: Array, taxa: Array
) -> Groups:
    """Choose a group for each of some folded names.

    `long` is each one's long form, as an index into `long_texts`, or MISSING. `taxa` is bool
    [queries, taxa]: those that its document names.
    """
    count = len(queries)
    encoded = pa.concat_arrays([queries, long_texts]).dictionary_encode()
    texts, text = encoded.dictionary, encoded.indices.to_numpy()
    matches = index.match(texts)

    # From here on, one item is one match of a query's own text or of its long form.
    defined = np.flatnonzero(long != MISSING)
    asked = np.append(text[:count], text[count + long[defined]])
    sizes = np.bincount(matches.text, minlength=len(texts))
    match = ranges(offsets_of(sizes)[asked], sizes[asked])
    query = np.repeat(np.append(np.arange(count), defined), sizes[asked])
    of_long = np.repeat(np.arange(len(asked)) >= count, sizes[asked])
    gene, kind = index.gene[matches.name[match]], index.kind[matches.name[match]]
    group, taxon = index.group[gene], index.taxon[gene]

    weight, doubtful = (array[match] for array in _weights(index, texts, matches))
    cases = taxa[query, taxon], taxon == HUMAN, taxon <= RAT
    weight += np.select(cases, (_NAMED_TAXON, _HUMAN, _RODENT), _OTHER_TAXON)
    weight[doubtful & (long[query] == MISSING)] = -np.inf
    # A long form outweighs its short form. If it is not listed, its words still tell.
    share = index.shared_words(long_texts, long[query], group)
    weight += _LONG_FORM * of_long + _LONG_FORMS_WORDS * (share - 1)
    weight[(share < _LEAST_SHARED) & (kind != lexicon.PREFERRED)] = -np.inf

    best = best_of_each(query, weight, count)
    winner, top = np.append(group, MISSING)[best], np.append(weight, -np.inf)[best]
    rivals = np.where(group == winner[query], -np.inf, weight)
    second = np.append(rivals, -np.inf)[best_of_each(query, rivals, count)]
    winner[(top < _LEAST_WEIGHT) | (top < second + _LEAST_LEAD)] = MISSING

    agreeing = np.flatnonzero(group == winner[query])
    agreeing = agreeing[np.argsort(weight[agreeing], kind="stable")]  # the best is assigned last
    listed, loose = agreeing[kind[agreeing] != lexicon.LEARNED], matches.loose[match]
    linked_by = np.full(count, APPROXIMATE, np.int8)
    linked_by[query[agreeing[~loose[agreeing]]]] = LEARNED
    linked_by[query[listed[~loose[listed]]]] = EXACT
    named_gene, is_symbol = np.full(taxa.shape, MISSING, np.int32), np.zeros_like(taxa)
    named_gene[query[listed], taxon[listed]] = gene[listed]
    symbols = listed[matches.cased[match[listed]] & (kind[listed] == lexicon.PREFERRED)]
    is_symbol[query[symbols], taxon[symbols]] = True
    return Groups(group=winner, linked_by=linked_by, named_gene=named_gene, is_symbol=is_symbol)


def _weights(index: GeneIndex, texts: pa.StringArray, matches: Matches) -> tuple[Array, Array]:
    """Return each match's weight by its text alone, and whether it needs a long form's support."""
    gene, kind = index.gene[matches.name], index.kind[matches.name]
    fame, symbol = index.fame[gene], kind == lexicon.PREFERRED
    plural, acronym, size, is_family = (
        np.asarray(test)[matches.text]
        for test in (
            pc.match_substring_regex(texts, _PLURAL),
            pc.match_substring_regex(texts, _ACRONYM),
            pc.binary_length(pc.replace_substring_regex(texts, r"\W", "")),
            index.is_family(texts),
        )
    )
    weight = fame + _CASED * matches.cased + _LOOSE * matches.loose
    weight += np.where(symbol, _SYMBOL, _SHORT * (size <= 3)) + _LEARNED * (kind == lexicon.LEARNED)
    weight += _HUMAN_SYMBOL * (symbol & matches.cased & (index.taxon[gene] == HUMAN))
    # NCBI lists a family's name for some of its members. It means at most the best known of them.
    foremost = index.family_fame[matches.name]
    lesser = (foremost >= 0) & (plural | (fame < foremost - _NEARLY_AS_FAMOUS)) & ~symbol
    weight[lesser | (is_family & ~(symbol & matches.cased))] = -np.inf
    doubtful = (matches.loose | acronym) & (fame < _OBSCURE) & (index.taxon[gene] <= RAT)
    return weight, (doubtful | (size <= 2)) & (kind == lexicon.SYNONYM)
