"""Scores from raw text, in percent: the tokeniser's, and agreement with the GENIA tagger."""

import numpy as np

from chempipe.buffers import offsets_of
from chempipe.evaluation.gold import Gold
from chempipe.features.syntax import SyntaxTagger
from chempipe.text.tokens import passage_offsets, tokenise
from chempipe.training.syntax.corpora import Sentence
from chempipe.training.syntax.examples import to_examples
from chempipe.training.syntax.scoring import accuracy, chunk_f1


def share_on_borders(gold: Gold) -> float:
    """How many mentions start where a token starts and end where one ends."""
    tokens = tokenise(gold.passages)
    origin = passage_offsets(gold.passages, tokens)
    start, end = origin + tokens.start, origin + tokens.end
    hits = []
    for i, labels in enumerate(gold.labels):
        own = slice(tokens.documents[i], tokens.documents[i + 1])
        hits += [label.start in start[own] and label.end in end[own] for label in labels]
    return 100 * float(np.mean(hits))


def agreement(tagger: SyntaxTagger, gold: Gold, theirs: list[Sentence]) -> dict[str, float]:
    """Compare each of their tokens with the one of ours that holds its first character.

    Places are counted without white space. Sentences whose text they altered are left out.
    """
    tokens = tokenise(gold.passages)
    starts = offsets_of(tokens.end - tokens.start)
    text = "".join("".join(tokens.text.to_pylist()).split())
    kept, places, cursor = [], [], 0
    for sentence in theirs:
        if (at := text.find("".join(sentence.words), cursor)) >= 0:
            kept.append(sentence)
            places.append(at + offsets_of(np.array([len(word) for word in sentence.words]))[:-1])
            cursor = places[-1][-1]
    wanted = to_examples((kept, 1))
    ours = np.searchsorted(starts, np.concatenate(places), "right") - 1
    pos, chunk = (tags[ours] for tags in tagger.tag(tokens))
    opened = np.isin(ours[wanted.tokens.sentences[:-1]], tokens.sentences)
    return {
        "sentences compared": 100 * len(kept) / len(theirs),
        "their sentence starts that are ours": 100 * float(opened.mean()),
        "our sentence starts that are theirs": 100 * opened.sum() / (len(tokens.sentences) - 1),
        "same POS tag": accuracy(wanted.pos, pos),
        "same chunk tag": accuracy(wanted.chunk, chunk),
        "chunk F1": chunk_f1(wanted.chunk, chunk),
    }
