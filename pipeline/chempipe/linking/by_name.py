"""The plain linker: a mention gets the most cited concept that has its name."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary import lexicon
from chempipe.dictionary.concepts import column
from chempipe.dictionary.index import MISSING
from chempipe.dictionary.keys import folded, hash_names, normalise
from chempipe.dictionary.lexicon import Lexicon, Names, all_names, best_of_each
from chempipe.dictionary.store import Dictionary
from chempipe.linking.block import EXACT, LEARNED, Block, Links

# What each is worth beside the logarithm of a concept's citations.
_KIND_WEIGHTS = np.array([1.5, 0, 3])  # a preferred name, a synonym, a learned name
_SAME_CASE = 1.0


def name_keys(texts: pa.StringArray) -> tuple[Array, Array]:
    """Hash folded names without regard to hyphens and spaces: in lower case, and as written.

    Only a small s makes a plural, so that CGAS is not CGA.
    """
    normal = normalise(texts, keep_case=True)
    return hash_names(pc.ascii_lower(normal))[0], hash_names(normal)[0]


class NameIndex:
    """Finds the concepts of one table that have a name."""

    def __init__(self, table: pa.Table, names: Names | None = None) -> None:
        """`names` are those to look up, if not all of the table's."""
        names = names or all_names(table)
        self.ids = column(table, "id")
        self.concept, self.kind = names.concept, names.kind
        self._fame = np.log1p(table["citations"].to_numpy()).astype(np.float32)
        plain, self._cased = name_keys(names.text)
        self._lexicon = Lexicon(plain, np.arange(len(plain)))

    def candidates(self, texts: pa.StringArray) -> tuple[Array, Array, Array]:
        """Return for each match: which of the folded texts it is, the name, and its weight."""
        plain, cased = name_keys(texts)
        text, name = self._lexicon.find(plain)
        weight = self._fame[self.concept[name]] + _KIND_WEIGHTS[self.kind[name]]
        return text, name, weight + _SAME_CASE * (cased[text] == self._cased[name])

    def best(self, texts: pa.StringArray) -> Array:
        """Return the weightiest name that each folded text matches, or MISSING."""
        text, name, weight = self.candidates(texts)
        best: Array = np.append(name, MISSING)[best_of_each(text, weight, len(texts))]
        return best

    def links(self, names: Array) -> Links:
        """Return the links of spans that matched these names, or MISSING."""
        found = names != MISSING
        concept, learned = np.zeros(len(names), np.int32), np.zeros(len(names), np.bool_)
        concept[found] = self.concept[names[found]]
        learned[found] = self.kind[names[found]] == lexicon.LEARNED
        ids = self.ids.take(pa.array(concept, mask=~found))
        return Links.single(ids, np.where(learned, LEARNED, EXACT))


class NameLinker:
    """Links a span by its name, or else by its long form."""

    def __init__(self, table: str, dictionary: Dictionary, guidelines: str) -> None:
        self._index = dictionary.compiled(
            table, [table], lambda: NameIndex(dictionary.table(table))
        )

    def link(self, block: Block, rows: Array) -> Links:
        names = self._index.best(folded(block.texts.take(rows)))
        shortened, _, long_texts = block.long_forms(rows)
        long = self._index.best(folded(long_texts))
        names[shortened] = np.where(long != MISSING, long, names[shortened])
        return self._index.links(names)
