"""Chunks from Penn-style trees, after the conventions of the CoNLL-2000 shared task."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from chempipe.features.syntax import PHRASES

_PHRASE_OF = {"WHNP": "NP", "NML": "NP", "QP": "NP", "WHPP": "PP"}
_PHRASE_OF |= {"WHADVP": "ADVP", "WHADJP": "ADJP", **{phrase: phrase for phrase in PHRASES}}
_PREMODIFIERS = {"NML", "ADJP", "ADVP", "CONJP", "QP", "UCP"}
_MODIFIERS = {"NP", *_PREMODIFIERS}
_JOINERS = {".", ",", ":", "(", ")", "``", "''", "CC"}  # in a chunk only between its other words


@dataclass(eq=False)
class Tree:
    """A phrase, or a word with its POS tag. Empty elements are left out."""

    label: str
    word: str = ""
    children: list["Tree"] = field(default_factory=list)
    shares_head: bool = False  # as `T` and `B` do in `T and B cells`

    def nodes(self) -> Iterator["Tree"]:
        yield self
        for child in self.children:
            yield from child.nodes()

    def leaves(self) -> list["Tree"]:
        return [node for node in self.nodes() if node.word]


def chunk_tags(tree: Tree) -> list[str]:
    """One BIO tag a word."""
    tags: list[str] = []
    for owner, run in groupby(_owners(tree, tree), lambda pair: pair[0]):
        labels = [leaf.label for _, leaf in run]
        phrase = _PHRASE_OF.get(owner.label)
        core = [i for i, label in enumerate(labels) if label not in _JOINERS or phrase == "CONJP"]
        for i, label in enumerate(labels):
            if not phrase or not core or not core[0] <= i <= core[-1]:
                tags.append("O")
            else:
                tags.append(f"{'B' if i == core[0] or label == 'POS' else 'I'}-{phrase}")
    return tags


def _owners(node: Tree, owner: Tree) -> Iterator[tuple[Tree, Tree]]:
    """Each word, after the phrase to whose chunk it belongs."""
    for i, child in enumerate(node.children):
        if child.word:
            yield owner, child
        else:
            merges = _joins_verbs if owner.label == "VP" else _joins_head
            yield from _owners(child, owner if merges(node, i, node is not owner) else child)


def _is_head(node: Tree) -> bool:
    return bool(node.word) and node.label not in _JOINERS


def _is_flat(node: Tree) -> bool:
    return all(part.word or part.label in _MODIFIERS for part in node.nodes())


def _joins_verbs(parent: Tree, i: int, continued: bool) -> bool:
    """Whether the i-th child goes on with a verb group: `was also found to involve`."""
    earlier, child, later = parent.children[:i], parent.children[i], parent.children[i + 1 :]
    if not all(_is_head(node) or node.label == "ADVP" for node in earlier):
        return False
    if not continued and not any(map(_is_head, earlier)):
        return False
    if child.label == "ADVP":
        return parent.label == "ADVP" or any(node.label == "VP" or _is_head(node) for node in later)
    return child.label == "VP" or (child.label == "S" and child.children[0].label == "VP")


def _joins_head(parent: Tree, i: int, continued: bool) -> bool:
    """Whether the i-th child is chunked with the head of a noun, adjective or adverb phrase."""
    earlier, child, later = parent.children[:i], parent.children[i], parent.children[i + 1 :]
    if parent.label not in _MODIFIERS or child.label not in _MODIFIERS:
        return False
    if _is_flat(parent) and (continued or any(node.shares_head for node in parent.nodes())):
        return True
    premodified = all(_is_head(node) or node.label in _PREMODIFIERS for node in earlier)
    if parent.label == child.label == "NP" and premodified and (earlier or continued):
        return True  # a principal [cytoplasmic inhibitor]
    if parent.label == "NP" and child.label in ("ADJP", "UCP") and later and later[0].label == "NP":
        return _is_flat(child)
    return _is_flat(child) and (any(map(_is_head, later)) or child.label in ("NML", "QP"))
