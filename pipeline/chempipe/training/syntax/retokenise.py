"""Carry a corpus's tags over to chempipe's finer tokens.

A word comes apart at its punctuation, and each part is tagged as the GENIA tagger tags such parts:
`IL2-induced/JJ` gives `IL2/NN -/HYPH induced/VBN`. A part's tokens (`IL`, `2`) then share its tag.
"""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

import pyarrow as pa

from chempipe.text.tokens import tokenise_texts
from chempipe.training.syntax.corpora import Sentence

_PART = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+|.")
_MARKS = {"-": "HYPH", ",": ",", ":": ":", ";": ":", "%": "NN"}
_MARKS |= dict.fromkeys("([{", "(") | dict.fromkeys(")]}", ")")
_AFFIX = re.compile("anti|co|de|inter|intra|mono|multi|non|post|pre|pro|re|semi|sub", re.I)
_CLOSING, _OPENING = {".", ",", ":", ")", "''", "POS", "HYPH"}, {"(", "``", "HYPH"}


def retokenise(sentences: list[Sentence]) -> list[Sentence]:
    """The same sentences as the tokeniser would cut them, with the usual spacing put back."""
    counts = Counter(pair for s in sentences for pair in zip(s.words, s.pos, strict=True))
    usual = {word: tag for (word, tag), _ in reversed(counts.most_common())}
    parts = sorted({part for word in usual for part in _PART.findall(word)})
    tokens = tokenise_texts(pa.array(parts, pa.string()))
    spellings = tokens.words.take(tokens.word).to_pylist()
    borders = pairwise(tokens.passages.tolist())
    pieces = {part: spellings[a:b] for part, (a, b) in zip(parts, borders, strict=True)}

    @cache
    def split(word: str, tag: str) -> list[tuple[str, str]]:
        tagged = _tag_parts(word, tag, usual)
        return [(piece, tag) for part, tag in tagged for piece in pieces[part]]

    result = []
    for sentence in sentences:
        words: list[str] = []
        pos, chunks, spaced = [], [], []
        glued = False
        for word, tag, chunk in zip(sentence.words, sentence.pos, sentence.chunks, strict=True):
            glued = bool(words) and (glued or tag in _CLOSING or word in ("%", "/"))
            for i, (piece, piece_tag) in enumerate(split(word, tag)):
                words.append(piece)
                pos.append(piece_tag)
                chunks.append(chunk.replace("B-", "I-") if i else chunk)
                spaced.append(not i and not glued)
            glued = tag in _OPENING or word == "/"
        result.append(Sentence(words=words, pos=pos, chunks=chunks, spaced=spaced))
    return result


def _tag_parts(word: str, tag: str, usual: dict[str, str]) -> list[tuple[str, str]]:
    parts = _PART.findall(word)
    if len(parts) == 1 or tag in ("POS", "FW", "LS", ":") or re.fullmatch(r"(\w+\.)+", word):
        return [(part, tag) for part in parts]
    tagged = []
    for i, part in enumerate(parts):
        last = i == len(parts) - 1
        if not part.isalnum() and len(part) == 1:
            own = "SYM" if part == "-" and (i == 0 or "+" in word[:3]) else _MARKS.get(part, "SYM")
        elif part[0].isdigit() and part[-1].isdigit():
            own = "CD"
        elif _AFFIX.fullmatch(part) and not last:
            own = "AFX"
        elif last and tag == "JJ" and part.endswith(("ed", "ing")):
            own = "VBN" if part.endswith("ed") else "VBG"
        elif last and tag not in ("JJ", "CD"):
            own = tag
        else:
            own = usual.get(part.lower() if part.istitle() else part, tag if last else "NN")
            own = "NN" if own in ("VB", "VBP", "LS") else own
        tagged.append((part, own))
    return tagged
