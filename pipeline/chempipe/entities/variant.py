"""Sequence variants, described in tmVar's form and in HGVS, with their gene and rs number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.entities.description import NO_ID, EntityType, IdSpace
from chempipe.entities.gene import GENE
from chempipe.linking.variant_spans import VariantRepair
from chempipe.linking.variants import FORM, HGVS, OF_GENE, RS, TABLE, VariantLinker


@dataclass(frozen=True, kw_only=True)
class VariantIds(IdSpace):
    """A variant's ids are the known parts of one description: form, HGVS, gene and rs number."""

    def spell(self, concepts: pa.ListArray, profile: str, joiner: str) -> pa.StringArray:
        """Give PubTator3 all the parts, and other profiles the rs number, or else the form."""
        if profile == "pubtator3":
            return pc.binary_join(concepts, ";")
        offsets = concepts.offsets.to_numpy()
        none = np.diff(offsets) == 0
        first, last = (
            concepts.values.take(pa.array(places, mask=none))
            for places in (offsets[:-1], offsets[1:] - 1)
        )
        chosen = pc.if_else(pc.starts_with(last, RS), pc.replace_substring(last, RS, "rs"), first)
        chosen = pc.replace_substring_regex(chosen, f"^{FORM}", "")
        # A user's own ids are no parts of one description, so all of them are kept.
        parts = pc.match_substring_regex(first, f"^({FORM}|{OF_GENE})").fill_null(False)
        return pc.if_else(parts, chosen, super().spell(concepts, profile, joiner))

    def read(self, field: str) -> list[str]:
        """Read PubTator3's parts, tmVar's or BioRED's. A form may hold `|`, `+` and `,`."""
        parts = (part.strip() for part in re.split(r";|,(?= *(?:rs\d|\w?\|[A-Z]{2}))", field))
        return [self.prefixed(part) for part in parts if part not in NO_ID]

    def prefixed(self, id_: str) -> str:
        if re.match(r"\w?\|", id_):
            return FORM + id_
        return super().prefixed(id_.removeprefix(FORM) if id_.startswith(FORM + "rs") else id_)

    def identity(self, ids: Sequence[str]) -> Sequence[str]:
        """Score by the rs number, or else by the form, as BioRED does."""
        numbers, forms = ([id_ for id_ in ids if id_.startswith(part)] for part in (RS, FORM))
        return numbers or forms or ids

    def described(self, ids: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
        """A variant's gene has that gene's name. HGVS and an rs number are their own names."""
        spelt = pc.replace_substring(pc.replace_substring(ids, HGVS, ""), RS, "rs")
        names = pc.if_else(pc.equal(spelt, ids), None, spelt)
        return pc.replace_substring(ids, OF_GENE, GENE.ids.prefix), names

    def link(self, id_: str) -> str | None:
        if id_.startswith(OF_GENE):
            return GENE.ids.link(id_.replace(OF_GENE, GENE.ids.prefix))
        return super().link(id_)


VARIANT = EntityType(
    name="Variant",
    biorex="SequenceVariant",
    spellings=("Mutation", "DNAMutation", "ProteinMutation", "SNP"),
    ids=VariantIds(
        prefix=RS,
        accession=r"\d+",
        pubtator3=RS,
        bare="rs",
        url="https://www.ncbi.nlm.nih.gov/snp/rs{}",
    ),
    table=TABLE,
    linker=VariantLinker,
    repair=VariantRepair,
)
