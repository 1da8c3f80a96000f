"""NCBI Gene's names, looked up in any species, and each gene's orthologues."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array, offsets_of, ranges
from chempipe.dictionary.concepts import PreferredNames, column
from chempipe.dictionary.index import MISSING, Index
from chempipe.dictionary.keys import folded
from chempipe.dictionary.lexicon import LEARNED, Lexicon, Names, all_names
from chempipe.dictionary.store import Dictionary
from chempipe.linking import gene_names
from chempipe.linking.gene_names import exact_keys

TABLE, FAMILIES = "genes", "gene-families"
FAMILIES_SCHEMA = pa.schema([("name", pa.string())])  # names that mean no one gene
HUMAN, MOUSE, RAT = range(3)  # the first of `GeneIndex.taxa`
_FIRST_TAXA = "NCBITaxon:9606", "NCBITaxon:10090", "NCBITaxon:10116"
_NUMBERED = r"[ -]?(\d{1,3}[A-Za-z]?\d?)$"
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, kw_only=True)
class Matches:
    """The listed names that some texts match, one item a match, in the texts' order."""

    text: Array
    name: Array
    cased: Array  # whether the capitals agree too
    loose: Array  # whether the text had to be trimmed or respelt


class GeneIndex:
    """A gene is a row of the table. Its group is its human orthologue, or else itself."""

    def __init__(self, table: pa.Table, families: pa.Table) -> None:
        """Index a table of `concepts.SCHEMA`, and one of FAMILIES_SCHEMA."""
        self._family_keys = exact_keys(folded(column(families, "name")))[0]
        self.ids, genes = column(table, "id"), np.arange(len(table), dtype=np.int32)
        taxa = pc.list_element(column(table, "parents"), 0) if len(table) else self.ids
        self.taxa = pc.unique(pa.concat_arrays([pa.array(_FIRST_TAXA), taxa]))
        self.taxon = pc.index_in(taxa, self.taxa).to_numpy()
        self._by_id = PreferredNames(table)
        human = self._by_id.rows(column(table, "human").fill_null(""))
        self.group = np.where(human == MISSING, genes, human)
        self.fame = np.log1p(table["citations"].to_numpy()[self.group]).astype(np.float32)

        names = all_names(table)
        self.gene, self.kind = names.concept, names.kind  # one item a name
        plain, self._cased = exact_keys(names.text)
        self._plain = Lexicon(plain, np.arange(len(plain)))
        common = np.flatnonzero(self.taxon[self.gene] <= RAT)  # others' are reached through these
        ordered, unordered = gene_names.loose_keys(names.text.take(common))
        differs = unordered != ordered
        self.family_fame, stems, only = self._families(names, plain)
        self._loose = Lexicon(
            np.concatenate([ordered, unordered[differs], stems]),
            np.concatenate([common, common[differs], only]),
        )
        phrases = np.flatnonzero(pc.match_substring_regex(names.text, "[a-z]{5}"))
        phrase, stems = gene_names.telling_words(names.text.take(phrases))
        words = np.unique(stems + _pair_keys(self.group[self.gene[phrases[phrase]]], 0))
        self._words = Index(words, np.arange(len(words)))

        # Of several orthologues in one species, only a namesake is certain.
        keys = _pair_keys(self.group, self.taxon)
        _, pair, counts = np.unique(keys, return_inverse=True, return_counts=True)
        certain = (counts[pair] == 1) | (plain[genes] == plain[self.group])
        self._members = Index(keys, np.flatnonzero(certain))

    def _families(self, names: Names, plain: Array) -> tuple[Array, Array, Array]:
        """Find the stems of numbered names: MMP of MMP9, or "focal adhesion kinase" of its 1.

        Return for each name the fame of the best known gene that numbers it, or -1 unless several
        do. Then the keys of the stems that only a first member has, and its names.
        """
        human = np.flatnonzero((self.taxon[self.gene] == HUMAN) & (self.kind != LEARNED))
        numbered = human[np.asarray(pc.match_substring_regex(names.text.take(human), _NUMBERED))]
        stems = exact_keys(pc.replace_substring_regex(names.text.take(numbered), _NUMBERED, ""))[0]
        keys, stem = np.unique(stems, return_inverse=True)
        fame = np.full(len(keys) + 1, -1, np.float32)
        np.maximum.at(fame, stem, self.fame[self.gene[numbered]])
        members = np.unique(stem << 32 | self.gene[numbered]) >> 32
        fame[np.bincount(members, minlength=len(fame)) < 2] = -1
        first = np.asarray(pc.match_substring_regex(names.text.take(numbered), "[a-z]{5} ?1$"))
        only = first & (fame[stem] < 0)
        return fame[Index(keys, np.arange(len(keys))).find(plain)], stems[only], numbered[only]

    @classmethod
    def load(cls, dictionary: Dictionary) -> "GeneIndex":
        return dictionary.compiled(
            TABLE,
            [TABLE, FAMILIES],
            lambda: cls(dictionary.table(TABLE), dictionary.table(FAMILIES, FAMILIES_SCHEMA)),
        )

    def human(self, ids: pa.StringArray) -> pa.StringArray:
        """Return the id of each gene's group, or null for an id that is not listed."""
        rows = self._by_id.rows(ids)
        return self.ids.take(pa.array(np.append(self.group, 0)[rows], mask=rows == MISSING))

    def member(self, group: Array, taxon: Array) -> Array:
        """Return each group's gene in a taxon, given as an index into `taxa`, or MISSING."""
        return self._members.find(_pair_keys(group, taxon))

    def shared_words(self, texts: pa.StringArray, text: Array, group: Array) -> Array:
        """For pairs of a text and a group, return the share of its words in the group's names.

        It is 1 where `text` is MISSING, or has no telling word.
        """
        owner, stems = gene_names.telling_words(texts)
        sizes = np.bincount(owner, minlength=len(texts) + 1)
        pair = np.repeat(np.arange(len(text)), sizes[text])
        keys = stems[ranges(offsets_of(sizes)[:-1][text], sizes[text])] + _pair_keys(group[pair], 0)
        lacking = np.bincount(pair, self._words.find(keys) == MISSING, len(text))
        shares: Array = 1 - lacking / np.maximum(sizes[text], 1)
        return shares

    def exact(self, texts: pa.StringArray) -> Matches:
        """Match folded texts as they are, but for case, hyphens and spaces."""
        plain, cased = exact_keys(texts)
        text, name = self._plain.find(plain)
        same = cased[text] == self._cased[name]
        return Matches(text=text, name=name, cased=same, loose=np.zeros(len(text), np.bool_))

    def match(self, texts: pa.StringArray) -> Matches:
        """Match folded texts ever more loosely, until each meets a human or a rodent's name."""
        found, left = [self.exact(texts)], np.arange(len(texts))
        trimmed = texts
        for step in range(4):
            settled = found[-1].text[self.taxon[self.gene[found[-1].name]] <= RAT]
            unsettled = np.flatnonzero(~np.isin(left, settled))
            left, trimmed = left[unsettled], trimmed.take(unsettled)
            if not len(left):
                break
            if step in (0, 2):
                trimmed = (gene_names.unprefixed if step else gene_names.trimmed)(trimmed)
                text, name = self._plain.find(exact_keys(trimmed)[0])
            else:
                text, name = self._loose.find(np.concatenate(gene_names.loose_keys(trimmed)))
                text %= len(left)
            loose = np.ones(len(text), np.bool_)
            found.append(Matches(text=left[text], name=name, cased=~loose, loose=loose))
        text = np.concatenate([matches.text for matches in found])
        order = np.argsort(text, kind="stable")
        return Matches(
            **{key: np.concatenate([vars(m)[key] for m in found])[order] for key in vars(found[0])}
        )

    def is_family(self, texts: pa.StringArray) -> Array:
        """Whether each folded text is listed as meaning no one gene."""
        spellings = texts, gene_names.trimmed(texts)
        found: Array = np.any([np.isin(exact_keys(t)[0], self._family_keys) for t in spellings], 0)
        return found

    def fame_of(self, texts: pa.StringArray) -> Array:
        """Return the fame of the best known gene that each folded text names, or -1."""
        matches, fame = self.exact(texts), np.full(len(texts), -1, np.float32)
        listed = self.kind[matches.name] != LEARNED
        np.maximum.at(fame, matches.text[listed], self.fame[self.gene[matches.name[listed]]])
        return fame


def _pair_keys(group: Array, taxon: Array | int) -> Array:
    keys: Array = (
        group.astype(np.uint64) << np.uint64(24) | np.asarray(taxon, np.uint64)
    ) * _SPREAD
    return keys
