"""Train the lexicon, the POS tagger and the chunker, in that order."""

import numpy as np

from chempipe.buffers import Array
from chempipe.features import syntax_kernels as kernels
from chempipe.features.syntax import POS_LABELS, predict_pos
from chempipe.features.syntax_bundle import Bundle, LinearModel
from chempipe.features.syntax_words import LOWER, ONLY, Lexicon, describe
from chempipe.training.syntax.corpora import Document
from chempipe.training.syntax.examples import Examples, to_examples
from chempipe.training.syntax.learner import Schedule, learn
from chempipe.training.syntax.retokenise import retokenise
from chempipe.training.syntax.splits import Split

POS_SCHEDULE = Schedule(most_features=50_000)
CHUNK_SCHEDULE = Schedule(most_features=30_000)

_FINE_SHARE, _CRAFT_SHARE = 0.5, 0.2  # beside 1 for GENIA's own tokens
_KNOWN_COUNT, _USUAL_SHARE = 5, 0.1  # for a word to enter the lexicon, and a tag to be usual
_FREQUENT_COUNT, _ONLY_SHARE = 40, 0.997  # for a word to take its tag without being scored

_UNUSED = np.empty(0, np.uint16), np.empty((0, 0), np.int8)  # a model, when recording features


def fit(genia: Split, craft: list[Document]) -> Bundle:
    craft_sentences = retokenise([sentence for document in craft for sentence in document])

    def mixed(documents: list[Document]) -> Examples:
        own = [sentence for document in documents for sentence in document]
        return to_examples(
            (own, 1), (retokenise(own), _FINE_SHARE), (craft_sentences, _CRAFT_SHARE)
        )

    examples = mixed(genia.pos)
    lexicon = build_lexicon(examples)
    pos = fit_pos(examples, lexicon, POS_SCHEDULE)
    chunk = fit_chunks(mixed(genia.chunk), lexicon, pos, CHUNK_SCHEDULE)
    return Bundle(lexicon=lexicon, pos=pos, chunk=chunk)


def build_lexicon(examples: Examples) -> Lexicon:
    words, entry = np.unique(describe(examples.tokens.words)[:-1, LOWER], return_inverse=True)
    counts = np.zeros((len(words), len(POS_LABELS)))
    tagged = examples.pos >= 0
    places = entry[examples.tokens.word[tagged]], examples.pos[tagged]
    np.add.at(counts, places, examples.share[tagged])
    known = counts.sum(axis=1) >= _KNOWN_COUNT
    counts, total = counts[known], counts[known].sum(axis=1)
    ranked = np.argsort(-counts, axis=1, kind="stable")[:, :3]
    shares = np.take_along_axis(counts, ranked, axis=1) / total[:, None]
    usual = ((ranked + 1) * (shares >= _USUAL_SHARE)) @ [0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35]
    only = (ranked[:, 0] + 1) * (total >= _FREQUENT_COUNT) * (shares[:, 0] >= _ONLY_SHARE)
    return Lexicon(
        word=np.append(words[known], 0).astype(np.uint32),
        usual=np.append(usual, 0).astype(np.uint32),
        only=np.append(only, 0).astype(np.uint8),
    )


def fit_pos(examples: Examples, lexicon: Lexicon, schedule: Schedule) -> LinearModel:
    tokens = examples.tokens
    traits = describe(tokens.words, lexicon)
    slots = np.empty((len(tokens), kernels.POS_FEATURES), np.int32)
    context = traits, tokens.word, tokens.spaced, tokens.sentences
    kernels.tag_pos(*context, *_UNUSED, examples.pos, slots)
    # Words that are never scored still teach a little about endings and contexts.
    share: Array = examples.share * np.where(traits[tokens.word, ONLY], 0.1, 1)
    return learn(slots, examples.pos, share * (examples.pos >= 0), kernels.POS_LANES, schedule)


def fit_chunks(
    examples: Examples, lexicon: Lexicon, pos: LinearModel, schedule: Schedule
) -> LinearModel:
    tokens = examples.tokens
    traits = describe(tokens.words, lexicon)
    slots = np.empty((len(tokens), kernels.CHUNK_FEATURES), np.int32)
    context = traits, tokens.word, tokens.spaced, tokens.sentences
    kernels.tag_chunks(*context, predict_pos(pos, tokens, traits), *_UNUSED, examples.chunk, slots)
    return learn(slots, examples.chunk, examples.share, kernels.CHUNK_LANES, schedule)
