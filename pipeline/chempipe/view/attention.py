"""For each mention, the few words that get most of its attention."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from chempipe.annotator import prepare_worker
from chempipe.bundles import find_model
from chempipe.corpus.records import Method
from chempipe.errors import ChempipeError
from chempipe.features.tagger import Tagged, Tagger
from chempipe.network.attended import attended
from chempipe.network.model import Model
from chempipe.view.documents import Attended, Place, Shown
from chempipe.workers.resident import describe_method, dictionary_of

_MOST_WORDS = 8
_LEAST_WEIGHT = 0.002  # for each occurrence: a common word adds up without being attended to


def find_attention(
    method: Method, passages: pa.ListArray, documents: list[Shown]
) -> list[list[list[Attended]]]:
    """By document, then mention. It needs the very model and dictionary that found them."""
    if describe_method(method.model, dictionary_of(method)).annotator != method.annotator:
        raise ChempipeError(
            "The model or the dictionary has changed since the corpus was annotated. "
            "Run `chempipe annotate` again."
        )
    prepare_worker()
    model, tagger = Model.load(find_model(method.model)), Tagger(dictionary_of(method))
    return [
        list(top_words(model, tagger.tag(passages[index : index + 1]), document))
        for index, document in enumerate(documents)
    ]


def top_words(model: Model, tagged: Tagged, document: Shown) -> Iterator[list[Attended]]:
    """`tagged` holds this document alone. A word's weight is the sum over its occurrences."""
    tokens, marks = tagged.tokens, document.marks
    passage = tokens.passage_numbers()
    origin = np.array([paragraph.offset for paragraph in document.paragraphs], np.int64)[passage]
    places = np.stack([passage, origin + tokens.start, origin + tokens.end], axis=1)
    order = (passage << 32) + places[:, 1]  # passages' offsets may overlap
    first = order.searchsorted([(mark.passage << 32) + mark.start for mark in marks])
    stop = order.searchsorted([(mark.passage << 32) + mark.end for mark in marks])
    for reach, weights in attended(model, tagged, first, stop):
        words, word = np.unique(tokens.word[reach : reach + len(weights)], return_inverse=True)
        totals = np.bincount(word, weights, len(words))
        totals[totals < _LEAST_WEIGHT * np.bincount(word)] = 0
        top = []
        for index in np.argsort(-totals, kind="stable")[:_MOST_WORDS]:
            if totals[index]:
                own = [
                    Place(*row) for row in places[reach + np.flatnonzero(word == index)].tolist()
                ]
                paragraph = document.paragraphs[own[0].passage]
                text = paragraph.text[
                    own[0].start - paragraph.offset : own[0].end - paragraph.offset
                ]
                top.append(Attended(text, float(totals[index]), own))
        yield top
