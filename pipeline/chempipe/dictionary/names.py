"""The names of chemicals, diseases and proteins, each with its MeSH id and its source's rank."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.keys import hash_names, normalise, plural_marks, punctuation_marks

TYPES = ("Chemical", "Disease", "Protein")
CHEMICAL, DISEASE, PROTEIN = range(3)


class Rank(IntEnum):
    """Where a name is from. Of two equal names, the lower rank wins. Stored: never renumber."""

    OWN = 10  # a user's table
    HABIT = 20  # what BC5CDR's annotators chose in several documents
    CORRECTED = 25  # model-labelled, where text does not mean MeSH's record of that name
    HEADING = 30  # MeSH, also as CTD has it
    ENTRY_TERM = 31
    SUPPLEMENT = 32
    SUPPLEMENT_TERM = 33
    NARROWER_TERM = 34  # the bundled entry terms of a heading's other concepts
    VOCABULARY = 40  # Jochem, OBO
    RARE_HABIT = 50  # what BC5CDR's annotators chose in one document
    REVIEWED = 55  # model-labelled
    DRUG_NAME = 56  # model-labelled names of vaccines and classes of drugs, which also tag
    ONTOLOGY = 60  # the bundled ChEBI, Mondo, Disease Ontology and FDA names
    ANNOTATED = 65  # learned from people's annotations, and checked
    LOOSE = 70  # synonyms too noisy for tagging
    BROADER = 80  # MeSH lacks the concept, so the id is the nearest above it


MESH_RANKS = range(Rank.HEADING, Rank.VOCABULARY)
HABITS = (Rank.HABIT, Rank.RARE_HABIT)  # these link only under BC5CDR's guidelines
LEARNED = (*HABITS, Rank.CORRECTED, Rank.REVIEWED, Rank.DRUG_NAME, Rank.ANNOTATED)
LINKING_ONLY = (
    *(rank for rank in LEARNED if rank != Rank.DRUG_NAME),
    *(Rank.NARROWER_TERM, Rank.LOOSE),
)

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
    def marks(self) -> Array:
        return punctuation_marks(self.strings("name"))

    @cached_property
    def exact_keys(self) -> Array:
        """Keys that tell isomers apart."""
        return self.keys + self.marks

    @cached_property
    def numbered_keys(self) -> Array:
        """Exact keys that also tell a plural from its singular."""
        return self.exact_keys + plural_marks(self.strings("name"))

    @cached_property
    def by_rank(self) -> Array:
        """Row numbers, the most trusted first."""
        return np.argsort(self.numbers("rank"), kind="stable").astype(np.int32)


def without_preferred_names(names: pa.Table, concepts: pa.Table) -> pa.Table:
    """Leave blank each name that the table of concepts has too, to save space."""
    repeated = pc.equal(names["name"], _preferred(names, concepts)).fill_null(False)
    return names.set_column(0, SCHEMA.field("name"), pc.if_else(repeated, "", names["name"]))


def with_preferred_names(names: pa.Table, concepts: pa.Table) -> pa.Table:
    """Undo `without_preferred_names`."""
    spelt = pc.if_else(pc.equal(names["name"], ""), _preferred(names, concepts), names["name"])
    return names.set_column(0, SCHEMA.field("name"), spelt).combine_chunks()


def _preferred(names: pa.Table, concepts: pa.Table) -> pa.ChunkedArray:
    return concepts["name"].take(pc.index_in(names["concept"], concepts["id"].combine_chunks()))
