"""Tagged sentences as arrays."""

from dataclasses import dataclass, replace

import numpy as np

from chempipe.buffers import Array
from chempipe.features.syntax import CHUNK_LABELS, POS_LABELS
from chempipe.text.tokens import Tokens, given_tokens
from chempipe.training.syntax.corpora import Sentence


@dataclass(frozen=True, kw_only=True)
class Examples:
    tokens: Tokens
    pos: Array  # int8, -1 where the corpus gives no tag or none of ours
    chunk: Array
    share: Array  # how much each token counts in training, from 0 to 1


def to_examples(*groups: tuple[list[Sentence], float]) -> Examples:
    """Join groups of sentences, each given with its share."""
    sentences = [sentence for group, _ in groups for sentence in group]
    tokens = given_tokens([[sentence.words] for sentence in sentences])
    spaced = [gap for s in sentences for gap in s.spaced or [True] * len(s.words)]
    sizes = [sum(len(sentence.words) for sentence in group) for group, _ in groups]
    return Examples(
        tokens=replace(tokens, spaced=np.array(spaced, np.bool_)),
        pos=number([tag for sentence in sentences for tag in sentence.pos], POS_LABELS),
        chunk=number([tag for sentence in sentences for tag in sentence.chunks], CHUNK_LABELS),
        share=np.repeat([share for _, share in groups], sizes),
    )


def number(tags: list[str], labels: tuple[str, ...]) -> Array:
    index = {label: i for i, label in enumerate(labels)}
    return np.array([index.get(tag, -1) for tag in tags], np.int8)
