"""One division of the data that is clean for both tasks.

GENIA's POS corpus and its treebank hold the same abstracts, under different ids and different
splits. So abstracts are matched by their text, and one that either corpus holds out is kept out of
all training.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from chempipe.training.syntax.corpora import (
    Document,
    read_craft,
    read_genia_pos,
    read_genia_treebank,
)

_TELLING_LETTERS = 40  # a shorter sentence may recur in unrelated abstracts


@dataclass(frozen=True, kw_only=True)
class Split:
    """GENIA abstracts for each task."""

    pos: list[Document]
    chunk: list[Document]


@dataclass(frozen=True, kw_only=True)
class Corpora:
    train: Split
    validation: Split
    test: Split
    craft: list[Document]


def read_corpora(folder: Path) -> Corpora:
    """The tests are the corpora's own; validation is the treebank's dev abstracts, in both."""
    pos, pos_test = (read_genia_pos(folder / f"genia-pos/{s}.pos.gz") for s in ("train", "test"))
    trees = read_genia_treebank(folder / "genia-treebank/genia-treebank-v1.tar.gz")
    dev, tree_test = (
        [trees[pmid] for pmid in (folder / f"genia-treebank/{s}.pmids").read_text().split()]
        for s in ("dev", "test")
    )
    pos, _ = _partition(pos, pos_test + tree_test)
    chunk, _ = _partition(list(trees.values()), pos_test + tree_test)
    pos, pos_dev = _partition(pos, dev)
    chunk, chunk_dev = _partition(chunk, dev)
    return Corpora(
        train=Split(pos=pos, chunk=chunk),
        validation=Split(pos=pos_dev, chunk=chunk_dev),
        test=Split(pos=pos_test, chunk=tree_test),
        craft=read_craft(folder / "craft-treebank/craft-treebank.tar.gz"),
    )


def _partition(
    documents: list[Document], held_out: list[Document]
) -> tuple[list[Document], list[Document]]:
    """The documents that share no sentence with those held out, and the ones that do."""
    taken = set().union(*map(_signatures, held_out))
    parts: tuple[list[Document], list[Document]] = [], []
    for document in documents:
        parts[not taken.isdisjoint(_signatures(document))].append(document)
    return parts


def _signatures(document: Document) -> set[str]:
    letters = (re.sub("[^a-z]", "", "".join(sentence.words).lower()) for sentence in document)
    return {text for text in letters if len(text) >= _TELLING_LETTERS}
