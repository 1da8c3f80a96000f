"""Links chemicals and diseases to MeSH, with what each document says of its own names."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.names import TYPES
from chempipe.dictionary.store import MESH_NAMES, Dictionary
from chempipe.linking.aliases import find_aliases
from chempipe.linking.block import APPROXIMATE, EXACT, Block, Links
from chempipe.linking.resolver import Resolver

# A shorter short form has too many meanings to be looked up when its long form is unknown.
_SHORTEST_UNAMBIGUOUS = 4


def load_resolver(dictionary: Dictionary) -> Resolver:
    return dictionary.compiled("mesh", [MESH_NAMES], lambda: Resolver(dictionary.mesh_names))


class MeshLinker:
    def __init__(self, type_name: str, dictionary: Dictionary, guidelines: str) -> None:
        self._type, self._resolver = TYPES.index(type_name), load_resolver(dictionary)

    def link(self, block: Block, rows: Array) -> Links:
        spans = block.spans.take(rows)
        shortened, alone, long_texts = block.long_forms(rows)
        texts = pa.concat_arrays([block.texts.take(rows), long_texts]).dictionary_encode()
        text = texts.indices.to_numpy()
        joined, listed = self._resolver.resolve(texts.dictionary, self._type)
        answers = pc.split_pattern(pc.if_else(pc.equal(joined, ""), None, joined), "|")
        answers = pa.ListArray.from_arrays(answers.offsets, answers.values)  # null becomes empty
        known, listed = np.diff(answers.offsets)[text] > 0, listed[text]

        # `query` says which of the texts each span is linked by.
        query = np.arange(len(spans))
        sizes = pc.binary_length(texts.dictionary).to_numpy()[text]
        spelt = len(spans) + np.arange(len(shortened))
        wins = known[spelt] | (sizes[shortened] < _SHORTEST_UNAMBIGUOUS)
        wins &= alone | ~listed[shortened]  # hepatitis B is itself, whatever B stands for
        query[shortened[wins]] = spelt[wins]
        own = text[: len(spans)]
        query = query[find_aliases(block.tokens, spans, texts.dictionary, own, known[query])]
        linked_by = np.where(listed[query], EXACT, APPROXIMATE)
        return Links(concepts=answers.take(text[query]), linked_by=linked_by)
