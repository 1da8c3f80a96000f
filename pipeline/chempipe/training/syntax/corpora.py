"""Readers of the GENIA POS corpus, the GENIA treebank and the CRAFT treebank."""

import gzip
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from chempipe.training.syntax.chunks import Tree, chunk_tags

_TAGS = {"PERIOD": ".", "COMMA": ",", "COLON": ":", "LRB": "(", "RRB": ")", "LQT": "``"}
_TAGS |= {"RQT": "''", "PRPP": "PRP$", "WPP": "WP$", "-LRB-": "(", "-RRB-": ")"}
_WORDS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_WORDS |= {"``": '"', "''": '"'}


@dataclass(frozen=True, kw_only=True)
class Sentence:
    """Words and their tags. A tag that the corpus does not give is the empty string."""

    words: list[str]
    pos: list[str]
    chunks: list[str]
    spaced: list[bool] | None = None  # whether a space comes before each word; by default, yes


Document = list[Sentence]


def read_genia_pos(path: Path) -> list[Document]:
    """Read `word/TAG` lines. Of two tags, `JJ|NN`, the first counts."""
    documents: list[Document] = []
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for line in file:
            if line.startswith("UI/LS") or not documents:
                documents.append([])
            items = re.sub(r"^UI/LS.*|^(TI|AB)/LS -/:", "", line).split()
            pairs = [item.rsplit("/", 1) if "/" in item[1:] else (item, "") for item in items]
            if pairs:
                words, tags = [word for word, _ in pairs], [tag.split("|")[0] for _, tag in pairs]
                documents[-1].append(Sentence(words=words, pos=tags, chunks=[""] * len(words)))
    return documents


def read_genia_output(path: Path) -> list[Sentence]:
    """Read the GENIA tagger's columns: token, lemma, POS, chunk, and any others."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        blocks = [block.splitlines() for block in file.read().split("\n\n") if block.strip()]
    tables = [list(map(list, zip(*map(str.split, lines), strict=True))) for lines in blocks]
    return [Sentence(words=table[0], pos=table[2], chunks=table[3]) for table in tables]


def read_genia_treebank(path: Path) -> dict[str, Document]:
    """The abstracts by PMID."""
    parser = etree.XMLParser(resolve_entities=False)
    return {
        name: [
            _sentence(Tree("", children=_xml_children(sentence)))
            for sentence in etree.fromstring(content, parser).iter("sentence")
        ]
        for name, content in _members(path, ".xml")
    }


def read_craft(path: Path) -> list[Document]:
    return [
        [_sentence(tree) for tree in parse_trees(content.decode())]
        for _, content in _members(path, ".tree")
    ]


def parse_trees(text: str) -> list[Tree]:
    """Read bracketed trees. As in GENIA, `to` is always TO and a slash is a symbol."""
    stack = [Tree("")]
    for tag, word, opening in re.findall(r"\(([^\s()]+) ([^\s()]+)\)|(\([^\s()]*)|\)", text):
        if opening:
            stack.append(Tree(re.split("[-=]", opening[1:])[0]))
        elif not tag:
            if (phrase := stack.pop()).children:
                stack[-1].children.append(phrase)
        elif tag != "-NONE-":
            tag = {"to": "TO", "/": "SYM"}.get(word.lower(), _TAGS.get(tag, tag))
            stack[-1].children.append(Tree(tag, _WORDS.get(word, word)))
    return stack[0].children


def _members(path: Path, suffix: str) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.name.endswith(suffix) and (file := archive.extractfile(member)):
                yield Path(member.name).stem, file.read()


def _xml_children(element: etree._Element) -> list[Tree]:
    children = []
    for child in element:
        label = child.get("cat", "")
        if child.tag == "tok":
            children.append(Tree(_TAGS.get(label, label), "".join((child.text or "").split())))
        else:
            shares = label in ("NP", "ADJP") and any(part.get("null") == "RNR" for part in child)
            children.append(Tree(label, children=_xml_children(child), shares_head=shares))
    return [child for child in children if child.word or child.children]


def _sentence(tree: Tree) -> Sentence:
    leaves = tree.leaves()
    words, tags = [leaf.word for leaf in leaves], [leaf.label for leaf in leaves]
    return Sentence(words=words, pos=tags, chunks=chunk_tags(tree))
