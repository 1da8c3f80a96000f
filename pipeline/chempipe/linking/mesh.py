"""Links chemicals and diseases to MeSH, with what each document says of its own names."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.names import TYPES
from chempipe.dictionary.store import MESH_TABLES, Dictionary
from chempipe.linking.aliases import find_aliases
from chempipe.linking.block import APPROXIMATE, Block, Links
from chempipe.linking.resolver import TRUSTED, Resolver
from chempipe.linking.short_forms import spell_out

# A shorter short form has too many meanings to be looked up when its long form is not listed.
_SHORTEST_UNAMBIGUOUS = 4


def load_resolver(dictionary: Dictionary, guidelines: str = "") -> Resolver:
    """Return the resolver for a model's guidelines. Only BC5CDR's have habits of their own."""
    habits = guidelines == "bc5cdr"
    label = "mesh-habits" if habits else "mesh"
    return dictionary.compiled(label, MESH_TABLES, lambda: Resolver(dictionary.mesh_names, habits))


class MeshLinker:
    def __init__(self, type_name: str, dictionary: Dictionary, guidelines: str) -> None:
        self._type, self._resolver = TYPES.index(type_name), load_resolver(dictionary, guidelines)

    def link(self, block: Block, rows: Array) -> Links:
        """Link each span by its own text, by its long form, or by an alias in its document."""
        spans = block.spans.take(rows)
        shortened, alone, long_texts = spell_out(
            block.tokens, spans, block.abbreviations, all_letters=True
        )
        texts = pa.concat_arrays([block.texts.take(rows), long_texts]).dictionary_encode()
        text = texts.indices.to_numpy()
        joined, methods, trust = self._resolver.resolve(texts.dictionary, self._type)
        answers = pc.split_pattern(pc.if_else(pc.equal(joined, ""), None, joined), "|")
        answers = pa.ListArray.from_arrays(answers.offsets, answers.values)  # null becomes empty
        known, listed = np.diff(answers.offsets)[text] > 0, trust[text] >= TRUSTED

        # `query` says which of the texts each span is linked by.
        query = np.arange(len(spans))
        sizes = pc.binary_length(texts.dictionary).to_numpy()[text]
        spelt = len(spans) + np.arange(len(shortened))
        certain = (trust[text[shortened]] == 1) & (sizes[shortened] >= _SHORTEST_UNAMBIGUOUS)
        wins = listed[spelt] | ~certain  # MELAS is itself, however its long form is worded
        wins &= alone | ~listed[shortened]  # hepatitis B is itself, whatever B stands for
        wins &= alone | known[spelt] | ~known[shortened]
        query[shortened[wins]] = spelt[wins]

        defined = np.zeros(len(spans), np.bool_)
        defined[shortened[alone]] = True
        own = text[: len(spans)]
        source = find_aliases(block.tokens, spans, texts.dictionary, own, known[query], defined)
        aliased = source != np.arange(len(spans))
        answer = text[query[source]]
        linked_by = np.where(aliased, APPROXIMATE, methods[answer])
        return Links(concepts=answers.take(answer), linked_by=linked_by)
