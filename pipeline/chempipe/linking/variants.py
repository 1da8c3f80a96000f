"""Describes each variant, and finds its gene and rs number with the help of its document."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.concepts import PreferredNames, column
from chempipe.dictionary.index import MISSING
from chempipe.dictionary.keys import folded, hash_names
from chempipe.dictionary.lexicon import Lexicon
from chempipe.dictionary.store import Dictionary
from chempipe.linking import codons
from chempipe.linking.block import EXACT, Block, Links
from chempipe.linking.gene_index import GeneIndex
from chempipe.linking.variant_forms import Form, read_form, rs_number
from chempipe.text.tokens import Tokens

TABLE = "variants"
FORM, HGVS, OF_GENE, RS = "tmVar:", "HGVS:", "CorrespondingGene:", "RS#:"
_BESIDE = 2  # tokens, at most, between two descriptions of one variant: "V600E (rs113488022)"
_CONJUNCTIONS = "and", "or", "vs"
_NCBI = "NCBIGene:"
_NEAR = 7  # by `_distance`: how close a gene must be where the sentence has several
_MOST_COMPARED = 200  # variants of a document that are compared with each other


class _Gene(NamedTuple):
    id: str
    human: str  # its human orthologue's id, or its own
    first: int  # token
    stop: int
    sentence: int


@dataclass(kw_only=True)
class _Variant:
    first: int  # token
    stop: int
    sentence: int
    items: tuple[int, int]  # how many of `_list_marks` come before its start, and before its end
    form: Form | None
    rs: str | None
    follows_gene: bool = False  # whether a gene, linked or not, stands right before it
    gene: str | None = None

    def ids(self) -> list[str]:
        gene = self.gene[len(_NCBI) :] if self.gene and self.gene.startswith(_NCBI) else None
        described = self.form and str(self.form), self.form and self.form.hgvs()
        parts = zip((FORM, HGVS, OF_GENE, RS), (*described, gene, self.rs), strict=True)
        return [prefix + part for prefix, part in parts if part] if self.form or self.rs else []


class _Genes:
    """A document's genes, indexed so that thousands of variants need not each look at all."""

    def __init__(self, genes: list[_Gene]) -> None:
        self.by_stop = {gene.stop: gene for gene in genes}
        self.by_human: dict[str, list[_Gene]] = {}
        self.by_sentence: dict[int, list[_Gene]] = {}
        for gene in genes:
            self.by_human.setdefault(gene.human, []).append(gene)
            self.by_sentence.setdefault(gene.sentence, []).append(gene)
        self.only = genes[0].id if len(self.by_human) == 1 else None

    def nearest(self, variant: _Variant, humans: Iterable[str]) -> str | None:
        """Return that one of these human genes which the document names closest to a variant."""
        genes = [gene for human in humans for gene in self.by_human.get(human, [])]
        gene = min(genes, key=lambda gene: (_distance(variant, gene), gene.first), default=None)
        return gene.human if gene else None


class _Numbers:
    """The table of rs numbers, by form and by number."""

    def __init__(self, table: pa.Table) -> None:
        forms = column(table, "synonyms")
        self._rows = Lexicon(_keys(forms.flatten()), pc.list_parent_indices(forms).to_numpy())
        self._table, self._by_id = table.select(["id", "parents"]), PreferredNames(table)

    def of_forms(self, forms: list[str]) -> dict[str, dict[str, str]]:
        """Map each of these forms to the genes that have it, and those to its number there."""
        asked, rows = self._rows.find(_keys(pa.array(forms, pa.string())))
        found = zip(asked.tolist(), *self._table.take(rows).to_pydict().values(), strict=True)
        numbers: dict[str, dict[str, str]] = {form: {} for form in forms}
        for n, id_, genes in found:
            numbers[forms[n]] |= dict.fromkeys(genes, id_[len(RS) :])
        return numbers

    def genes(self, numbers: list[str]) -> dict[str, list[str]]:
        """Map each of these numbers that is listed to its genes."""
        rows = self._by_id.rows(pa.array([RS + number for number in numbers], pa.string()))
        found = self._table.take(rows[rows != MISSING]).to_pylist()
        return {row["id"][len(RS) :]: row["parents"] for row in found}


class VariantLinker:
    """Variants are few, so unlike the other types they are linked one by one."""

    def __init__(self, dictionary: Dictionary, guidelines: str) -> None:
        self._numbers = dictionary.compiled(
            TABLE, [TABLE], lambda: _Numbers(dictionary.table(TABLE))
        )
        self._genes = GeneIndex.load(dictionary)

    def link(self, block: Block, rows: Array) -> Links:
        texts = folded(block.texts.take(rows)).to_pylist()
        read = {t: (None, rs) if (rs := rs_number(t)) else (read_form(t), None) for t in set(texts)}
        ends = np.stack([block.spans.first[rows], block.spans.stop[rows]], axis=1)
        items = map(tuple, np.searchsorted(_list_marks(block.tokens), ends).tolist())
        variants = [
            _Variant(first=first, stop=stop, sentence=sentence, items=item, form=form, rs=rs)
            for (form, rs), (first, stop, sentence), item in zip(
                map(read.__getitem__, texts), _places(block, rows), items, strict=True
            )
        ]
        after = np.isin(ends[:, 0], block.spans.stop[block.spans.rows_of("Gene")])
        for row in np.flatnonzero(after).tolist():
            variants[row].follows_gene = True
        forms = {spelling for form, _ in read.values() for spelling in _readings(form)}
        numbers = self._numbers.of_forms(list(forms))
        homes = self._numbers.genes([rs for _, rs in read.values() if rs])
        genes = self._genes_by_document(block, block.document[rows])
        pairs = zip(block.document[rows].tolist(), variants, strict=True)
        for document, group in groupby(pairs, key=lambda pair: pair[0]):
            own, named = [variant for _, variant in group], _Genes(genes.get(document, []))
            for variant in own:
                _look_up(variant, named, numbers, homes)
            _share(own)
            _settle_genes(own, named)
        concepts = pa.array([variant.ids() for variant in variants], pa.list_(pa.string()))
        return Links(concepts=concepts, linked_by=np.full(len(rows), EXACT))

    def _genes_by_document(self, block: Block, documents: Array) -> dict[int, list[_Gene]]:
        rows, ids = block.linked("Gene")
        wanted = np.flatnonzero(np.isin(block.document[rows], documents))
        rows, ids = rows[wanted], ids.take(wanted)
        genes: dict[int, list[_Gene]] = {}
        columns = block.document[rows].tolist(), ids.to_pylist(), self._genes.human(ids).to_pylist()
        for document, id_, human, place in zip(*columns, _places(block, rows), strict=True):
            # A user's own gene may have no orthologue, but still claims the variants beside it.
            genes.setdefault(document, []).append(_Gene(id_, human or id_, *place))
        return genes


def _keys(forms: pa.StringArray) -> Array:
    return hash_names(forms)[0]


def _places(block: Block, rows: Array) -> list[list[int]]:
    columns = block.spans.first[rows], block.spans.stop[rows], block.sentence[rows]
    places: list[list[int]] = np.stack(columns, axis=1).tolist()
    return places


def _list_marks(tokens: Tokens) -> Array:
    """Return the tokens that part a list's items: a conjunction, or a comma after a bracket."""
    conjunction, comma, bracket = (
        np.asarray(pc.is_in(tokens.words, pa.array(words)))[tokens.word]
        for words in (_CONJUNCTIONS, (",", ";"), (")", "]"))
    )
    return np.flatnonzero(conjunction | (comma & np.roll(bracket, 1)))


@lru_cache(maxsize=4096)
def _readings(form: Form | None) -> dict[str, Form]:
    """Map each spelling under which the table may have a form, likeliest first, to that form."""
    if not form or not form.place:
        return {}
    readings = [form._replace(sequence="p"), form] if form.ambiguous else [form]
    if form.kind == "SUB":  # authors often give a polymorphism's alleles in either order
        readings.append(form._replace(old=form.new, new=form.old))
    if form.sequence != "p":
        readings += [r._replace(sequence=s) for r in readings for s in ("c", "g", "")]
        readings += [r._replace(place=r.place.lstrip("+")) for r in readings]
    if form.kind == "SUB" and form.place.isdecimal() and len(form.place) < 7:
        readings += _at_the_other_level(form)
    return {str(reading): reading for reading in readings}


def _at_the_other_level(form: Form) -> list[Form]:
    """Return the coding changes that can make a residue's, or the residues' that a base's makes."""
    place = int(form.place)
    if form.sequence == "p":
        return [
            Form("c", "SUB", str(3 * place - 2 + change.offset), change.old_base, change.new_base)
            for change in codons.of_residues(form.old, form.new)
        ]
    changes = codons.of_bases((place - 1) % 3, form.old, form.new) if form.sequence == "c" else []
    return [Form("p", "SUB", str((place + 2) // 3), change.old, change.new) for change in changes]


def _distance(variant: _Variant, gene: _Gene) -> int:
    """A gene's name more often comes before its variant than after."""
    return (
        variant.first - gene.stop
        if gene.stop <= variant.first
        else 2 * (gene.first - variant.stop) + 1
    )


def _look_up(
    variant: _Variant,
    genes: _Genes,
    numbers: dict[str, dict[str, str]],
    homes: dict[str, list[str]],
) -> None:
    """Set a variant's gene if one stands right before it, or the table confirms one."""
    before = genes.by_stop.get(variant.first)

    def among(humans: Collection[str]) -> str | None:
        if before:
            return before.human if before.human in humans else None
        return genes.nearest(variant, humans)

    variant.gene = before.id if before else None
    if variant.rs in homes:
        variant.gene = among(homes[variant.rs]) or variant.gene or homes[variant.rs][0]
    if not variant.form:
        return
    for spelling, form in _readings(variant.form).items():
        if gene := among(numbers[spelling]):
            variant.gene, variant.rs = gene, numbers[spelling][gene]
            if form.ambiguous and form.sequence == "p" and form.old == variant.form.old:
                variant.form = form
            return


def _same(one: _Variant, other: _Variant) -> bool:
    """Whether two mentions of a document describe the same variant."""
    a, b = one.form, other.form
    if one.gene and other.gene and one.gene != other.gene:
        return False
    gap = max(one.first - other.stop, other.first - one.stop)
    listed = one.items[0] > other.items[1] or other.items[0] > one.items[1]
    beside = gap <= _BESIDE and one.sentence == other.sentence and not listed
    if not a or not b:
        return beside
    if (a.sequence == "p") != (b.sequence == "p"):
        dna, protein = (b, a) if a.sequence == "p" else (a, b)
        if beside and (one.first < other.first) == (dna is a):  # g.3426G>A (p.V37I)
            return True
        codon = dna.place.removeprefix("CODON")
        if dna.place.isdecimal():
            codon = str((int(dna.place) + 2) // 3)
        return bool(protein.place) and codon == protein.place and "Allele" not in (a.kind, b.kind)
    letters = [set(f.old) if f.kind == "Allele" else {f.old, f.new} - {""} for f in (a, b)]
    kinds = {"SUB" if form.kind == "Allele" else form.kind for form in (a, b)}
    return (
        len(kinds) == 1
        and letters[0] <= letters[1]
        and a.place.lstrip("+") in ("", b.place.lstrip("+"))
    )


def _share(variants: list[_Variant]) -> None:
    """Give a variant the rs number of its other descriptions, if they agree on one."""
    for _ in range(2):  # V600 learns from V600E, which learns from the rs number beside it
        numbered = [variant for variant in variants if variant.rs][:_MOST_COMPARED]
        for variant in (v for v in variants if v.form and not v.rs):
            same = [other for other in numbered if _same(variant, other)]
            if len({other.rs for other in same}) == 1:
                variant.rs, variant.gene = same[0].rs, variant.gene or same[0].gene


def _settle_genes(variants: list[_Variant], genes: _Genes) -> None:
    """Give the remaining variants the gene that their sentences, or else their document, name."""
    votes: dict[object, Counter[str]] = {}
    for variant in variants:
        near = genes.by_sentence.get(variant.sentence, [])
        if len({gene.human for gene in near}) > 1:
            near = [gene for gene in near if _distance(variant, gene) <= _NEAR]
        own = votes.setdefault(variant.rs or variant.form, Counter())
        if variant.gene:
            own[variant.gene] += len(variants)
        elif variant.follows_gene:  # which has no id, as NS5A in "NS5A Y93H": it is no other's
            own[""] += len(variants) - 1
        elif near:
            own[min(near, key=lambda gene: _distance(variant, gene)).id] += 1
    for variant in variants:
        own = votes[variant.rs or variant.form]
        variant.gene = variant.gene or (own.most_common(1)[0][0] if own else genes.only)
