"""The rs numbers of variants, by their form and gene."""

import re
from collections import defaultdict
from pathlib import Path

import pyarrow as pa

from chempipe.dictionary.concepts import concept_table
from chempipe.entities.gene import GENE
from chempipe.entities.variant import VARIANT
from chempipe.linking.variants import FORM, RS
from tools.names.data import annotated, rows

_ANNOTATED = ["gold/tmvar3/train.pubtator*", "silver/pubtator3_*.pubtator*"]
_DESCRIBED = re.compile(
    rf"{FORM}(?P<form>\w\|[^;]*\d[^;]*)(;.*)?;(Corresponding)?Gene:(?P<gene>\d+);"
    rf"{RS}(?P<number>\d+)(;|$)"
)
_PAIRED = 3  # the frequency that a pair counts as if the source gives none


def variants(data: Path) -> pa.Table:
    """Return one row an rs number, with its forms as synonyms and its genes as parents.

    A form in a gene keeps the number that the literature gives it most often, if that has a
    clear lead.
    """
    counts: dict[tuple[str, str], dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for row in rows(data / "names/variants-rs.tsv.gz"):
        number = row["rs"].removeprefix("rs")
        for gene in row["gene_ids"].split(",") if number.isdecimal() else ():
            if gene.isdecimal():
                counts[row["tmvar_form"], gene][int(number)] += int(row["frequency"] or _PAIRED)
    for _, ids in annotated(data, _ANNOTATED, VARIANT):
        if parts := _DESCRIBED.match(";".join(ids)):
            counts[parts["form"], parts["gene"]][int(parts["number"])] += _PAIRED
    forms, genes = defaultdict(set), defaultdict(set)
    for (form, gene), numbers in counts.items():
        best = max(numbers, key=lambda number: numbers[number])
        if 2 * numbers[best] > sum(numbers.values()):
            forms[best].add(form)
            genes[best].add(GENE.ids.prefix + gene)
    return concept_table(
        {
            "id": f"{RS}{number}",
            "name": f"rs{number}",
            "synonyms": sorted(forms[number]),
            "parents": sorted(genes[number]),
        }
        for number in sorted(forms)
    )
