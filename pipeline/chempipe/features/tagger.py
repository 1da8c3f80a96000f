"""All the features that the network reads: tokens with their POS, chunk and dictionary tags."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.store import load_dictionary
from chempipe.features.dictionary import LABELS as DICTIONARY_LABELS
from chempipe.features.dictionary import DictionaryTagger
from chempipe.features.syntax import CHUNK_LABELS, POS_LABELS, SyntaxTagger
from chempipe.schema import TAGS
from chempipe.text.tokens import Tokens, passage_offsets, tokenise

LABELS = {"pos": POS_LABELS, "chunk": CHUNK_LABELS, "dictionary": DICTIONARY_LABELS}


@dataclass(frozen=True, kw_only=True)
class Tagged:
    passages: pa.ListArray
    tokens: Tokens
    tags: dict[str, Array]  # for each key of LABELS, an int8 index a token

    def to_table(self) -> pa.Table:
        """One `schema.TAGS` row a document."""
        tokens = self.tokens
        columns = [
            tokens.start + passage_offsets(self.passages, tokens),
            tokens.end - tokens.start,
            sentence_openers(tokens),
            *(pa.DictionaryArray.from_arrays(self.tags[k], pa.array(LABELS[k])) for k in LABELS),
        ]
        lists = [pa.ListArray.from_arrays(tokens.documents, column) for column in columns]
        return pa.Table.from_arrays(lists, schema=TAGS)


def sentence_openers(tokens: Tokens) -> Array:
    """Whether each token is the first of its sentence."""
    opens = np.zeros(len(tokens), np.bool_)
    opens[tokens.sentences[:-1]] = True
    return opens


class Tagger:
    def __init__(self, dictionary: Path) -> None:
        self.dictionary = load_dictionary(dictionary)
        self._names = DictionaryTagger(self.dictionary)
        self._syntax = SyntaxTagger()

    def tag(self, passages: pa.ListArray, stored: pa.Table | None = None) -> Tagged:
        """Tag documents, each a list of `schema.PASSAGE`, or take up their `stored` tags."""
        tokens = tokenise(passages)
        if stored is None:
            tags = self.features(tokens)
        else:
            tags = {kind: _indices(stored[kind], labels) for kind, labels in LABELS.items()}
        return Tagged(passages=passages, tokens=tokens, tags=tags)

    def features(self, tokens: Tokens) -> dict[str, Array]:
        pos, chunk = self._syntax.tag(tokens)
        return {"pos": pos, "chunk": chunk, "dictionary": self._names.tag(tokens)}


def _indices(column: pa.ChunkedArray, labels: tuple[str, ...]) -> Array:
    """Parquet renumbers the labels of a stored column: number them as `labels` does again."""
    stored = pc.list_flatten(column).combine_chunks()
    numbers: Array = np.array(
        [labels.index(label) for label in stored.dictionary.to_pylist()], np.int8
    )
    indices: Array = stored.indices.to_numpy()
    return numbers[indices]
