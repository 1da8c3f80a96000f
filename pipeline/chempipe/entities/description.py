"""What chempipe needs to know of an entity type."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.store import Dictionary
from chempipe.features.dictionary import Graded
from chempipe.linking.block import TypeLinker
from chempipe.linking.certain import Certain
from chempipe.text.spans import Spans
from chempipe.text.tokens import Tokens

NO_ID = ("", "-", "-1", "None")  # what annotated files write for a mention without one

Repair = Callable[[Tokens, Spans], tuple[Tokens, Spans]]  # it may cut tokens in two


@dataclass(frozen=True, kw_only=True)
class IdSpace:
    """How a vocabulary's ids are spelled. An id is a prefix and an accession."""

    prefix: str  # in the corpus, Parquet and Python
    accession: str  # a regular expression
    pubtator3: str = ""  # the prefix under that profile
    bare: str = ""  # the prefix under the `biorex` and `cdr` profiles, and in BioRED
    url: str = ""  # of a concept's page, with {} for the accession

    def spell(self, concepts: pa.ListArray, profile: str, joiner: str) -> pa.StringArray:
        """Join each mention's ids as a profile spells them. Other vocabularies' stay as given."""
        prefix = self.pubtator3 if profile == "pubtator3" else self.bare
        ids = pc.replace_substring_regex(concepts.values, f"^{re.escape(self.prefix)}", prefix)
        return pc.binary_join(pa.ListArray.from_arrays(concepts.offsets, ids), joiner)

    def read(self, field: str) -> list[str]:
        """Return the ids in an annotated file's id field, whichever profile spelled it."""
        parts = (part.strip() for part in re.split(r"[|,;+]", field))
        return [self.prefixed(part) for part in parts if part not in NO_ID]

    def prefixed(self, id_: str) -> str:
        """Return one of this vocabulary's ids with its full prefix, and any other as it is."""
        prefixes = "|".join(map(re.escape, (self.prefix, self.pubtator3, self.bare)))
        match = re.fullmatch(f"(?:{prefixes})({self.accession})", id_)
        return self.prefix + match[1] if match else id_

    def identity(self, ids: Sequence[str]) -> Sequence[str]:
        """Return those of a mention's ids that say which concepts it names, for scoring."""
        return ids

    def described(self, ids: pa.StringArray) -> tuple[pa.StringArray, pa.StringArray]:
        """Return the ids to look names up by, and the names that ids spell themselves, or null."""
        return ids, pa.nulls(len(ids), pa.string())

    def link(self, id_: str) -> str | None:
        """Return the address of a concept's page, if the id is one of this vocabulary's."""
        match = re.fullmatch(f"{re.escape(self.prefix)}({self.accession})", id_)
        return self.url.format(match[1]) if match and self.url else None


@dataclass(frozen=True, kw_only=True)
class EntityType:
    """One type of mention: its names, its ids, and how it is tagged, repaired and linked."""

    name: str
    biorex: str  # its name in BioRED, and under the `biorex` profile
    spellings: tuple[str, ...] = ()  # what other corpora call it
    ids: IdSpace
    table: str  # the dictionary's table of its concepts
    # Makes its linker from the dictionary and the model's guidelines.
    linker: Callable[[Dictionary, str], TypeLinker]
    # Lists the names whose matches are a feature of the network. The feature has the type's name.
    graded_names: Callable[[Dictionary], Graded] | None = None
    # Picks those matches that are mentions whatever the network says, if it reads the feature.
    certain: Certain | None = None
    # Makes, from the dictionary, what corrects the network's spans before any is linked.
    repair: Callable[[Dictionary], Repair] | None = None
