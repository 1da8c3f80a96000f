"""Part-of-speech and chunk tags, spelled as the GENIA tagger spells them."""

from pathlib import Path

import numpy as np

from chempipe import bundles
from chempipe.buffers import Array
from chempipe.features.syntax_bundle import LinearModel, load_bundle
from chempipe.features.syntax_kernels import tag_chunks, tag_pos
from chempipe.features.syntax_words import describe
from chempipe.text.tokens import Tokens

# Stored models hold indexes into these, and the kernels rely on their order.
_POS = """NN MD VB VBD VBG VBN VBP VBZ WDT NNS NNP NNPS JJ JJR JJS RB RBR RBS IN TO DT PDT
CC CD PRP PRP$ WP WP$ WRB EX FW LS POS RP SYM HYPH AFX . , : ( ) `` ''"""
POS_LABELS = tuple(_POS.split())
PHRASES = ("NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "LST")
CHUNK_LABELS = ("O", *(f"{place}-{phrase}" for phrase in PHRASES for place in "BI"))

_NO_RECORD = np.empty((0, 0), np.int32)


class SyntaxTagger:
    """Tags each sentence by itself. Threads may share one tagger."""

    def __init__(self, folder: Path = bundles.SYNTAX) -> None:
        self._bundle = load_bundle(folder)

    def tag(self, tokens: Tokens) -> tuple[Array, Array]:
        """Each token's index into `POS_LABELS` and into `CHUNK_LABELS`, as int8."""
        traits = describe(tokens.words, self._bundle.lexicon)
        pos = predict_pos(self._bundle.pos, tokens, traits)
        model, chunks = self._bundle.chunk, np.empty_like(pos)
        context = traits, tokens.word, tokens.spaced, tokens.sentences
        tag_chunks(*context, pos, model.rows, model.weights, chunks, _NO_RECORD)
        return pos, chunks


def predict_pos(model: LinearModel, tokens: Tokens, traits: Array) -> Array:
    pos = np.empty(len(tokens), np.int8)
    context = traits, tokens.word, tokens.spaced, tokens.sentences
    tag_pos(*context, model.rows, model.weights, pos, _NO_RECORD)
    return pos
