"""The names of chemicals, diseases and proteins, each with its MeSH id and its source's rank."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa

from chempipe.buffers import Array
from chempipe.dictionary.keys import hash_names, normalise, plural_marks

TYPES = ("Chemical", "Disease", "Protein")
CHEMICAL, DISEASE, PROTEIN = range(3)


class Rank(IntEnum):
    """Where a name is from. Of two equal names, the lower rank wins. Stored: never renumber."""

    OWN = 10  # a user's table
    ANNOTATED = 20  # learned from people's annotations in several documents
    HEADING = 30  # MeSH, also as CTD has it
    ENTRY_TERM = 31
    SUPPLEMENT = 32
    SUPPLEMENT_TERM = 33
    NARROWER_TERM = 34  # the bundled entry terms of a heading's other concepts
    VOCABULARY = 40  # Jochem, OBO
    SELDOM = 50  # annotated in one document only, or under other guidelines
    PREDICTED = 51  # learned from a machine's annotations
    ONTOLOGY = 60  # the bundled ChEBI, Mondo and Disease Ontology names
    LOOSE = 70  # synonyms too noisy for tagging


MESH_RANKS = range(Rank.HEADING, Rank.VOCABULARY)
LINKING_ONLY = (Rank.ANNOTATED, Rank.NARROWER_TERM, Rank.SELDOM, Rank.PREDICTED, Rank.LOOSE)

SCHEMA = pa.schema(
    [
        pa.field("name", pa.string(), nullable=False),  # folded
        pa.field("concept", pa.string(), nullable=False),  # prefixed ids joined by |, or empty
        pa.field("type", pa.int8(), nullable=False),  # index into TYPES
        pa.field("rank", pa.int8(), nullable=False),
        pa.field("cased", pa.bool_(), nullable=False),  # matches only in this very case
    ]
)


@dataclass(frozen=True, kw_only=True)
class NameTable:
    """Names and what they stand for. What is derived from them is worked out on first use."""

    table: pa.Table  # of SCHEMA, in one chunk

    def __len__(self) -> int:
        return len(self.table)

    def strings(self, column: str) -> pa.StringArray:
        values = self.table[column]
        return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()

    def numbers(self, column: str) -> Array:
        return np.asarray(self.table[column])

    @cached_property
    def normal(self) -> pa.StringArray:
        return normalise(self.strings("name"), self.numbers("cased"))

    @cached_property
    def keys(self) -> Array:
        return hash_names(self.normal)[0]

    @cached_property
    def numbered_keys(self) -> Array:
        """Keys that tell a plural from its singular."""
        return self.keys + plural_marks(self.strings("name"))

    @cached_property
    def by_rank(self) -> Array:
        """Row numbers, the most trusted first."""
        return np.argsort(self.numbers("rank"), kind="stable").astype(np.int32)
