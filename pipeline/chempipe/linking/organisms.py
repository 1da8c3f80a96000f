"""Whose genes a document speaks of: its species and cell lines, by how often it names them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.concepts import PreferredNames, column
from chempipe.dictionary.index import MISSING
from chempipe.linking.block import Block

# An organism is an index into the taxa that have genes, or one of two more, counted from the end.
OTHER_VERTEBRATE, OTHER = -2, -1
_VERTEBRATES = "NCBITaxon:7742"
_DEEPEST = 64  # levels of the taxonomy

_IN_TITLE, _CELL_LINE = 1.3, 0.4  # what a mention counts as
_CLINICAL_WORDS = r"(?i)patient|^(wo)?m[ae]n$"  # these qualify nothing
# One of these may stand between a species and the gene that it qualifies.
_QUALIFIERS = "gene protein homolog homologue ortholog orthologue mutant recombinant"


@dataclass(frozen=True, kw_only=True)
class Named:
    """The organisms that a block's documents name."""

    counts: Array  # [documents, organisms]
    sentence: Array  # one item a species' mention
    organism: Array
    qualifier: Array  # for each span, the organism just before it ("mouse Il6"), or MISSING


class Organisms:
    """Maps any taxon or cell line to the taxon under which NCBI Gene lists its genes."""

    def __init__(self, taxa: pa.StringArray, species: pa.Table, lines: pa.Table) -> None:
        """Take the ids of the taxa that have genes, and the tables of species and cell lines."""
        self._count = len(taxa) + 2
        self._species, self._lines = PreferredNames(species), PreferredNames(lines)
        parent, names = self._parents(species), column(species, "name")
        organism = np.full(len(parent), MISSING, np.int16)
        organism[self._species.rows(pa.array([_VERTEBRATES]))] = self._count + OTHER_VERTEBRATE
        for number, row in reversed(list(enumerate(self._species.rows(taxa).tolist()))):
            # Genes are listed under a strain or a subspecies, where authors name the species.
            while row != MISSING:
                organism[row] = number
                above = names[parent[row]].as_py() if parent[row] != MISSING else ""
                same_species = " " in above and names[row].as_py().startswith(above)
                row = parent[row] if same_species else MISSING
        organism[MISSING] = self._count + OTHER
        for _ in range(_DEEPEST):
            organism = np.where(organism == MISSING, organism[parent], organism)
        self._of_species = np.where(organism == MISSING, self._count + OTHER, organism)
        # Most lines are human, so that is assumed of one whose species is not given.
        source = self._parents(lines)
        self._of_line = np.where(source == MISSING, 0, self._of_species[source])

    def _parents(self, table: pa.Table) -> Array:
        """Return each row's parent among the species, or MISSING. An item for MISSING is last."""
        lists, parents = column(table, "parents"), np.full(len(table) + 1, MISSING, np.int32)
        parents[pc.list_parent_indices(lists)] = self._species.rows(lists.flatten())
        return parents

    def named(self, block: Block) -> Named:
        """Count the block's species and cell lines, which must have been linked already."""
        spans, tokens = block.spans, block.tokens
        rows, ids = block.linked("Species")
        organism, document = self._of_species[self._species.rows(ids)], block.document[rows]
        clinical = np.asarray(pc.match_substring_regex(block.texts.take(rows), _CLINICAL_WORDS))
        titled = spans.first[rows] < tokens.passages[tokens.document_passages[document] + 1]
        counts = np.zeros((len(tokens.documents) - 1, self._count))
        np.add.at(counts, (document, organism), np.where(titled, _IN_TITLE, 1))
        lines, line_ids = block.linked("CellLine")
        of_line = self._of_line[self._lines.rows(line_ids)]
        np.add.at(counts, (block.document[lines], of_line), _CELL_LINE)

        following = np.minimum(rows + 1, len(spans) - 1)
        gap = spans.first[following] - spans.stop[rows]
        between = tokens.words.take(tokens.word.take(spans.stop[rows], mode="clip"))
        bridged = np.asarray(pc.is_in(between, pa.array(_QUALIFIERS.split())))
        qualifies = ((gap == 0) | ((gap == 1) & bridged)) & ~clinical
        qualifies &= block.sentence[rows] == block.sentence[following]
        qualifier = np.full(len(spans), MISSING, np.int16)
        qualifier[following[qualifies]] = organism[qualifies]
        sentence = block.sentence[rows]
        return Named(counts=counts, sentence=sentence, organism=organism, qualifier=qualifier)
