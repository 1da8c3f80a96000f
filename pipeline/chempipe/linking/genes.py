"""Links genes to NCBI Gene: to a group of orthologues by name, then to one species' member.

An organism's weight is the logarithm of how often the document names it, plus the amounts below.
They were chosen on the training splits of BioRED, NLM-Gene and GNormPlus.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, offsets_of, ranges
from chempipe.dictionary.index import MISSING
from chempipe.dictionary.keys import folded
from chempipe.dictionary.lexicon import best_of_each
from chempipe.dictionary.store import Dictionary
from chempipe.linking import gene_names
from chempipe.linking.block import Block, Links
from chempipe.linking.gene_groups import Groups, choose_groups
from chempipe.linking.gene_index import HUMAN, RAT, TABLE, GeneIndex
from chempipe.linking.organisms import OTHER, OTHER_VERTEBRATE, Named, Organisms

_HUMAN_MOUSE_RAT, _OTHER_LISTED, _OTHER_VERTEBRATE = (0.0, -0.4, -0.1), -0.5, -1.0
_UNNAMED = -1.6  # in place of the logarithm, for humans in a document that does not name them
_OTHER_WITH_HOST, _OTHER_ALONE = -3.3, -1.3  # the whole weight of a microbe or a plant
_OTHERS_SPELLING, _BACTERIAL = 3.0, r"^[A-Za-z][a-z]{2}[A-Z]$"  # likewise, for LipC or lipC
_FAMOUS = 5.3  # in the logarithm of citations: RhoA is not bacterial
_SAME_SENTENCE, _OWN_SYMBOL, _DOCUMENTS_SYMBOLS, _NOT_LISTED = 0.5, 1.4, 1.0, -1.0


class GeneLinker:
    def __init__(self, dictionary: Dictionary, guidelines: str) -> None:
        self._index = index = GeneIndex.load(dictionary)
        tables = "species", "cell-lines"
        self._organisms = dictionary.compiled(
            "organisms",
            [TABLE, *tables],
            lambda: Organisms(index.taxa, *map(dictionary.table, tables)),
        )

    def link(self, block: Block, rows: Array) -> Links:
        """Link the spans' queries: a span's text, or each member of a series such as `ERK1/2`."""
        named = self._organisms.named(block)
        owner, queries = self._queries(folded(block.texts.take(rows)))
        shortened, _, long_texts = block.long_forms(rows)
        long = np.full(len(rows), MISSING)
        long[shortened] = np.arange(len(shortened))
        long[np.bincount(owner) > 1] = MISSING
        taxa = (named.counts > 0)[block.document[rows[owner]]]
        groups = choose_groups(self._index, queries, folded(long_texts), long[owner], taxa)
        bacterial = np.asarray(pc.match_substring_regex(queries, _BACTERIAL))
        gene = self._in_species(groups, bacterial, block, rows[owner], named)

        linked = gene != MISSING
        linked[1:] &= (gene[1:] != gene[:-1]) | (owner[1:] != owner[:-1])
        borders = offsets_of(np.bincount(owner[linked], minlength=len(rows)))
        linked_by = np.zeros(len(rows), np.int8)
        np.maximum.at(linked_by, owner[linked], groups.linked_by[linked])
        ids = pa.ListArray.from_arrays(borders, self._index.ids.take(gene[linked]))
        return Links(concepts=ids, linked_by=linked_by)

    def _queries(self, texts: pa.StringArray) -> tuple[Array, pa.StringArray]:
        """Return each query's span and text. A series counts only if all its members are known."""
        joined = np.flatnonzero(pc.match_substring_regex(texts, gene_names.SERIES_SIGN))
        series = [*map(gene_names.members, gene_names.trimmed(texts.take(joined)).to_pylist())]
        names = pa.array([name for members in series for name in members], pa.string())
        sizes = np.array([*map(len, series)], np.int32)
        known = np.bincount(self._index.match(names).text, minlength=len(names)) > 0
        kept = (sizes > 0) & (np.diff(offsets_of(known)[offsets_of(sizes)]) == sizes)
        first, counts = np.arange(len(texts)), np.ones(len(texts), np.int32)
        first[joined[kept]] = len(texts) + offsets_of(sizes)[:-1][kept]
        counts[joined[kept]] = sizes[kept]
        queries = pa.concat_arrays([texts, names]).take(ranges(first, counts))
        return np.repeat(np.arange(len(texts)), counts), queries

    def _in_species(
        self, groups: Groups, bacterial: Array, block: Block, spans: Array, named: Named
    ) -> Array:
        """Return each query's gene in the organism that its document means, or MISSING.

        `bacterial` says which are spelled as bacteria's genes are, and `spans` whose they are.
        """
        found, organisms = np.flatnonzero(groups.group != MISSING), named.counts.shape[1]
        candidates = named.counts[block.document[spans[found]]] > 0
        candidates[:, HUMAN] = True

        # From here on, one item is one organism for one query.
        place, organism = np.nonzero(candidates)
        query = found[place]
        span, group = spans[query], groups.group[query]
        document, gene = block.document[span], groups.named_gene[query, organism]
        gene = np.where(gene == MISSING, self._index.member(group, organism), gene)

        counts = named.counts[document, organism]
        weight = np.log(counts, out=np.full(len(counts), _UNNAMED), where=counts > 0)
        priors = np.full(organisms, _OTHER_LISTED)
        priors[: RAT + 1], priors[OTHER_VERTEBRATE] = _HUMAN_MOUSE_RAT, _OTHER_VERTEBRATE
        pairs = block.sentence[span] * organisms + organism
        near = np.isin(pairs, named.sentence * organisms + named.organism)
        weight += priors[organism] + _SAME_SENTENCE * near
        # Human symbols are in capitals, as proteins of any species are, so they tell nothing.
        symbol = groups.is_symbol[query, organism] & (organism != HUMAN)
        weight += _OWN_SYMBOL * symbol
        weight += _DOCUMENTS_SYMBOLS * _means(symbol, document * organisms + organism)
        weight = _means(weight, (document << 24 | group) * organisms + organism)

        # A microbe or a plant keeps the genes only where nothing points to a host.
        clinical = block.document[
            np.append(block.spans.rows_of("Disease"), block.spans.rows_of("CellLine"))
        ]
        other = organism == organisms + OTHER
        weight[other] = np.where(np.isin(document[other], clinical), _OTHER_WITH_HOST, _OTHER_ALONE)
        weight[other & bacterial[query] & (self._index.fame[group] < _FAMOUS)] = _OTHERS_SPELLING
        # A mammal surely has the gene, even if it is not listed. A fly or a yeast may well not.
        absent = (gene == MISSING) & (organism < organisms + OTHER_VERTEBRATE)
        weight[absent] += np.where(organism[absent] <= RAT, _NOT_LISTED, -np.inf)
        weight[organism == named.qualifier[span]] = np.inf
        genes = np.full(len(spans), MISSING, np.int32)
        genes[found] = gene[best_of_each(place, weight, len(found))]
        return genes


def _means(values: Array, keys: Array) -> Array:
    """Return for each value the mean of all that have its key."""
    same = np.unique(keys, return_inverse=True)[1]
    means: Array = (np.bincount(same, values) / np.bincount(same))[same]
    return means
