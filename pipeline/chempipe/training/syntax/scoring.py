"""POS accuracy and chunk F1, in percent."""

from collections.abc import Hashable

import numpy as np

from chempipe.buffers import Array
from chempipe.evaluation.scoring import compare
from chempipe.features.syntax import SyntaxTagger
from chempipe.training.syntax.examples import to_examples
from chempipe.training.syntax.retokenise import retokenise
from chempipe.training.syntax.splits import Split


def accuracy(gold: Array, predicted: Array) -> float:
    """Tokens with no gold tag are left out."""
    return 100 * float(np.mean((gold == predicted)[gold >= 0]))


def chunk_f1(gold: Array, predicted: Array) -> float:
    """A chunk is right when its type and both of its ends are."""
    return compare(_chunks(gold), _chunks(predicted)).f1


def _chunks(tags: Array) -> set[Hashable]:
    phrase = (tags + 1) // 2  # 0 outside chunks; B tags are odd
    starts = np.flatnonzero((tags % 2 == 1) | (np.diff(phrase, prepend=-1) != 0)).tolist()
    runs = zip(starts, [*starts[1:], len(tags)], phrase[starts], strict=True)
    return {run for run in runs if run[2]}


def score(tagger: SyntaxTagger, split: Split) -> dict[str, float]:
    pos, chunk = ([s for document in part for s in document] for part in (split.pos, split.chunk))
    scores = {}
    for name, cut in ("GENIA's tokens", list), ("our tokens", retokenise):
        gold = to_examples((cut(pos), 1))
        scores[f"POS accuracy, {name}"] = accuracy(gold.pos, tagger.tag(gold.tokens)[0])
        gold = to_examples((cut(chunk), 1))
        scores[f"chunk F1, {name}"] = chunk_f1(gold.chunk, tagger.tag(gold.tokens)[1])
    return scores
