"""NCBI Gene's genes of 25 organisms, each with its human orthologue."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import pyarrow as pa

from chempipe.dictionary.concepts import concept_table
from chempipe.dictionary.sources.gene_info import written
from chempipe.entities.gene import GENE
from chempipe.entities.species import SPECIES
from chempipe.linking.gene_index import FAMILIES_SCHEMA
from tools.names.data import annotated, learned_names, listed, rows

_GOLD = [f"gold/{name}/train.pubtator*" for name in ("biored", "nlm-gene", "gnormplus", "tmvar3")]
_HUMAN, _RODENTS = "9606", ("10090", "10116")
_MAMMALS = (_HUMAN, *_RODENTS)
_VERTEBRATES = (*_RODENTS, "7955", "8364", "9031", "9544", "9598", "9615", "9823", "9913")
_UNSTUDIED = ("pseudo", "tRNA", "unknown")  # such genes are kept only if they are cited
_GENERIC = re.compile(r"[a-z]{2}[^aisu]s$|[A-Z]s$|^.{1,2}$|(?i:cytokine|chemokine|complex)$")
_PLAIN_WORDS = re.compile(r"[A-Za-z][a-z /-]*")


def genes(data: Path) -> pa.Table:
    """Only human genes have citation counts. A rodent's gene counts as cited as its orthologue."""
    records = list(rows(data / "names/genes.tsv.gz"))
    human = _orthologues(data, records)
    citations = {r["gene_id"]: int(r["pubmed_count"] or 0) for r in records}
    prefix = GENE.ids.prefix

    def group(id_: str) -> str | None:
        gene = id_.removeprefix(prefix)
        return human.get(gene, gene) if gene in citations else None

    # Annotators give a family the id of one member, which would say more than the text does.
    families = Counter(text.lower() for text, _ in annotated(data, _GOLD, GENE, "FamilyName"))
    mentions = [m for m in annotated(data, _GOLD, GENE) if not _GENERIC.search(m[0])]
    uses = Counter(text.lower() for text, _ in mentions)

    def is_specific(text: str) -> bool:
        """Plain words may mean a gene in one article alone."""
        return uses[text.lower()] > families[text.lower()] + bool(_PLAIN_WORDS.fullmatch(text))

    learned = learned_names((m for m in mentions if is_specific(m[0])), group)
    reviewed = _reviewed()
    groups = {r["symbol"]: group(r["gene_id"]) for r in records if r["tax_id"] in _MAMMALS}
    owners = {_plain(n): groups.get(symbol) for symbol, names in reviewed.items() for n in names}
    concepts = []
    for record in records:
        gene, symbol = record["gene_id"], record["symbol"]
        names = [record["name"], *listed(record["synonyms"]), *listed(record["other_names"])]
        names = [name for name in written(names) if name != symbol]
        taught = [name for name in learned.get(gene, []) if name != symbol]
        if record["tax_id"] in _MAMMALS:
            names, taught = (
                [name for name in some if owners.get(_plain(name), group(gene)) == group(gene)]
                for some in (names, taught)
            )
            taught = list(dict.fromkeys(taught + reviewed.get(symbol, [])))
            if record["tax_id"] != _HUMAN:  # it marks the one meant, of several orthologues
                names += reviewed.get(symbol, [])
        noted = citations[gene] or gene in human or gene in learned
        if noted or (record["type"] not in _UNSTUDIED and (names or written([symbol]))):
            cited = human.get(gene, gene) if record["tax_id"] in _RODENTS else gene
            concepts.append(
                {
                    "id": prefix + gene,
                    "name": symbol,
                    "synonyms": names,
                    "learned": taught,
                    "parents": [SPECIES.ids.prefix + record["tax_id"]],
                    "citations": citations[cited],
                    "human": prefix + human[gene] if gene in human else None,
                }
            )
    return concept_table(concepts)


def gene_families(data: Path) -> pa.Table:
    """Return the names that get no id: the reviewed ones, and annotated families in plain words."""
    families = Counter(text.lower() for text, _ in annotated(data, _GOLD, GENE, "FamilyName"))
    uses = Counter(text.lower() for text, _ in annotated(data, _GOLD[1:], GENE))
    names = {n for n, count in families.items() if count > uses[n] and re.search("[a-z]{6}", n)}
    reviewed = _reviewed()
    settled = {_plain(name) for listed_names in reviewed.values() for name in listed_names}
    names = {
        n for n in names if _plain(n) not in settled and _PLAIN_WORDS.fullmatch(n) and " " in n
    }
    return pa.table([sorted(names.union(reviewed["-"]))], FAMILIES_SCHEMA)


def _reviewed() -> dict[str, list[str]]:
    names: dict[str, list[str]] = defaultdict(list)
    for row in rows(Path(__file__).with_suffix(".tsv")):
        names[row["symbol"]] += listed(row["names"])
    return dict(names)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _orthologues(data: Path, records: list[dict[str, str]]) -> dict[str, str]:
    """Map other species' genes to human ones.

    A vertebrate's gene goes to the human one with its symbol, unless HomoloGene and HCOP name
    only others. Otherwise the one that they support best is taken, if there is one such.
    """
    symbols = {r["symbol"].upper(): r["gene_id"] for r in records if r["tax_id"] == _HUMAN}
    known = {r["gene_id"] for r in records if r["tax_id"] == _HUMAN}
    groups = defaultdict(list)
    for record in records:
        if record["tax_id"] == _HUMAN and record["homologene_group"]:
            groups[record["homologene_group"]].append(record["gene_id"])
    support: dict[str, dict[str, int]] = defaultdict(dict)
    for row in rows(data / "names/orthologues-hcop.tsv.gz"):
        if row["human_gene_id"] in known:
            votes, gene = support[row["gene_id"]], row["human_gene_id"]
            votes[gene] = max(votes.get(gene, 0), int(row["support_n"]))
    human = {}
    for record in (r for r in records if r["tax_id"] != _HUMAN):
        votes = dict(support.get(record["gene_id"], {}))
        for gene in groups.get(record["homologene_group"], []):
            votes[gene] = votes.get(gene, 0) + 3
        namesake = symbols.get(record["symbol"].upper())
        best = [gene for gene, count in votes.items() if count == max(votes.values())]
        if namesake and (namesake in votes or (not votes and record["tax_id"] in _VERTEBRATES)):
            human[record["gene_id"]] = namesake
        elif len(best) == 1:
            human[record["gene_id"]] = best[0]
    return human
