"""All the features that the network reads: tokens with their POS, chunk and dictionary tags."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chempipe.buffers import Array
from chempipe.dictionary.store import MESH_TABLES, Dictionary, load_dictionary
from chempipe.entities import ENTITY_TYPES
from chempipe.entities.description import EntityType
from chempipe.features.dictionary import GRADED_LABELS, DictionaryTagger, HashedWords
from chempipe.features.dictionary import LABELS as DICTIONARY_LABELS
from chempipe.features.syntax import CHUNK_LABELS, POS_LABELS, SyntaxTagger
from chempipe.schema import TAGS
from chempipe.text.tokens import Tokens, passage_offsets, tokenise

# The features that `tag` stores, then one for each entity type with names of its own.
STORED = {"pos": POS_LABELS, "chunk": CHUNK_LABELS, "dictionary": DICTIONARY_LABELS}
LABELS = STORED | {type_.name: GRADED_LABELS for type_ in ENTITY_TYPES if type_.graded_names}


@dataclass(frozen=True, kw_only=True)
class Tagged:
    passages: pa.ListArray
    tokens: Tokens
    tags: dict[str, Array]  # for each feature, an int8 index into its LABELS a token

    def to_table(self) -> pa.Table:
        """One `schema.TAGS` row a document."""
        tokens = self.tokens
        columns = [
            tokens.start + passage_offsets(self.passages, tokens),
            tokens.end - tokens.start,
            sentence_openers(tokens),
            *(pa.DictionaryArray.from_arrays(self.tags[k], pa.array(LABELS[k])) for k in STORED),
        ]
        lists = [pa.ListArray.from_arrays(tokens.documents, column) for column in columns]
        return pa.Table.from_arrays(lists, schema=TAGS)


def sentence_openers(tokens: Tokens) -> Array:
    """Whether each token is the first of its sentence."""
    opens = np.zeros(len(tokens), np.bool_)
    opens[tokens.sentences[:-1]] = True
    return opens


class Tagger:
    def __init__(self, dictionary: Path, features: Collection[str] = LABELS) -> None:
        """Make the stored features, and those of the others that are among `features`."""
        self.dictionary = names = load_dictionary(dictionary)
        self._syntax = SyntaxTagger()
        self._matchers = {
            "dictionary": names.compiled(
                "mesh-tags",
                MESH_TABLES,
                lambda: DictionaryTagger.of_mesh(names.mesh_names),
            )
        }
        for type_ in (t for t in ENTITY_TYPES if t.graded_names and t.name in features):
            tables = MESH_TABLES if type_.table in MESH_TABLES else [type_.table]
            build = partial(_graded_tagger, names, type_)
            self._matchers[type_.name] = names.compiled(f"{type_.name}-tags", tables, build)

    def tag(self, passages: pa.ListArray, stored: pa.Table | None = None) -> Tagged:
        """Tag documents, each a list of `schema.PASSAGE`, taking up any `stored` tags."""
        tokens = tokenise(passages)
        given = {} if stored is None else {k: _indices(stored[k], STORED[k]) for k in STORED}
        return Tagged(passages=passages, tokens=tokens, tags=self.features(tokens, given))

    def features(self, tokens: Tokens, given: dict[str, Array] | None = None) -> dict[str, Array]:
        """Return the `given` features, and compute the rest."""
        tags = dict(given or {})
        if "pos" not in tags:
            tags["pos"], tags["chunk"] = self._syntax.tag(tokens)
        if wanted := [kind for kind in self._matchers if kind not in tags]:
            words = HashedWords(tokens)
            tags |= {kind: self._matchers[kind].tag(words) for kind in wanted}
        return tags


def _graded_tagger(dictionary: Dictionary, type_: EntityType) -> DictionaryTagger:
    assert type_.graded_names
    return DictionaryTagger.of_graded(type_.graded_names(dictionary))


def _indices(column: pa.ChunkedArray, labels: tuple[str, ...]) -> Array:
    """Parquet renumbers the labels of a stored column: number them as `labels` does again."""
    stored = pc.list_flatten(column).combine_chunks()
    numbers: Array = np.array(
        [labels.index(label) for label in stored.dictionary.to_pylist()], np.int8
    )
    indices: Array = stored.indices.to_numpy()
    return numbers[indices]
