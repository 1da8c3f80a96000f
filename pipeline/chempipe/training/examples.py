"""A recipe's corpora as what the network trains on, and as what validates it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from chempipe.buffers import Array, ranges
from chempipe.entities import OUR_NAMES
from chempipe.errors import InputError
from chempipe.evaluation.gold import Gold, gold_spans
from chempipe.evaluation.gold_files import find_files, read_gold
from chempipe.features.tagger import Tagged, Tagger
from chempipe.network.crf import Lattice
from chempipe.network.inputs import Inputs
from chempipe.text.tokens import Tokens
from chempipe.training.conll import conll_gold, is_conll, read_conll
from chempipe.training.recipe import Corpus
from chempipe.training.replacement import with_replaced_mentions


@dataclass(frozen=True, kw_only=True)
class Material:
    """Documents, tagged with features, for one output layer."""

    gold: Gold
    tagged: Tagged
    head: str
    types: tuple[str, ...]  # those that the labels cover; other types are unknown here
    unsure: Array  # bool, a token: whether its label may be anything


@dataclass(frozen=True, kw_only=True)
class Examples:
    inputs: Inputs
    head: str
    target: Array | Lattice | None  # as `CRF.loss` takes it, or none for a language model


def load_corpus(
    corpus: Corpus, data: Path, head: str, tagger: Tagger, known: Sequence[str] = ()
) -> tuple[Material, Material | None]:
    """Return the part that trains, and the part that is held out, whatever the recipe's seed.

    `known` are the types of the model that training starts from.
    """
    files = find_files(data, corpus.files)
    conll = read_conll(files, corpus.columns) if all(map(is_conll, files)) else None
    labelled = corpus.labels == "own"
    whole = read_gold(files, checked=labelled) if conll is None else conll_gold(conll, tagger)
    # Other names of our types mean ours, unless the recipe or the model has a use for them.
    kept_names = {*corpus.types, *corpus.unsure_types, *known}
    rename = {k: ours for k, ours in OUR_NAMES.items() if k not in kept_names} | corpus.rename
    present = tuple(t for t in whole.renamed(rename).types() if t not in corpus.unsure_types)
    types = corpus.types or present
    if labelled and not set(types) & set(present):
        wanted = " or ".join(types) or "any type"
        raise InputError(f"{files[0]}: no mentions of {wanted}. Check the file and `types`.")

    def part(documents: list[int], copies: int = 0) -> Material:
        if conll is None:
            labels = [whole.labels[i] for i in documents]
            ids = [whole.ids[i] for i in documents]
            gold = Gold(ids=ids, passages=whole.passages.take(documents), labels=labels)
        else:
            gold = conll_gold([conll[i] for i in documents], tagger)
        gold = gold.renamed(rename)
        if copies:
            gold = with_replaced_mentions(gold, tagger.dictionary, copies, corpus.drug_share)
        tagged = gold.tag(tagger)
        unsure = _unsure(corpus, gold, tagged.tokens, types)
        return Material(
            gold=gold, tagged=tagged, head=corpus.head or head, types=types, unsure=unsure
        )

    banned = set(read_gold(find_files(data, corpus.without)).ids if corpus.without else ())
    kept = [number for number, id_ in enumerate(whole.ids) if id_ not in banned]
    order = np.random.default_rng(0).permutation(kept).tolist()
    held = int(np.ceil(corpus.hold_out * len(order)))
    trained = part(sorted(order[held:]), corpus.replaced_copies) if order[held:] else None
    if not trained or not len(trained.tagged.tokens):
        raise InputError(
            f"{files[0]}: no text is left to train on. Add documents, or check `hold_out` and "
            "`without`."
        )
    return trained, part(sorted(order[:held])) if held else None


def _unsure(corpus: Corpus, gold: Gold, tokens: Tokens, types: tuple[str, ...]) -> Array:
    """Mark the tokens of the corpus's unsure mentions and words, but those inside sure mentions."""
    unsure = np.zeros(len(tokens), np.bool_)
    if corpus.unsure_words:
        matches = re.compile(corpus.unsure_words).fullmatch
        unsure |= np.array([bool(matches(w)) for w in tokens.words.to_pylist()])[tokens.word]
    if corpus.unsure_types:
        spans = gold_spans(gold, tokens, corpus.unsure_types)
        unsure[ranges(spans.first, spans.stop - spans.first)] = True
    if unsure.any():
        spans = gold_spans(gold, tokens, types)
        sizes = spans.stop - spans.first
        unsure[ranges(spans.first[sizes > 1], sizes[sizes > 1])] = False
    return unsure


def allowed_tags(material: Material, types: tuple[str, ...]) -> Array:
    """bool [tokens, tags]. Outside the mentions, a type that the corpus lacks may be anywhere."""
    tokens = material.tagged.tokens
    spans = gold_spans(material.gold, tokens, material.types)
    allowed = np.zeros((len(tokens), 2 * len(types) + 1), np.bool_)
    allowed[:, 0] = True
    allowed[:, 1:] = np.repeat([type_ not in material.types for type_ in types], 2)
    opens = set(tokens.sentences.tolist())
    for first, stop, kind in zip(spans.first, spans.stop, spans.type, strict=True):
        begin = 2 * types.index(material.types[kind]) + 1
        allowed[first:stop] = False
        for token in range(first, stop):
            allowed[token, begin if token == first or token in opens else begin + 1] = True
    allowed[material.unsure] = True
    return allowed


def take(examples: Examples, windows: Array) -> Examples:
    inputs, tokens = examples.inputs.take(windows)
    target = examples.target
    if isinstance(target, Lattice):
        sentences = inputs.borders("sentence")
        target = replace(target, emission=target.emission[tokens], sentences=sentences)
    elif target is not None:
        target = target[tokens]
    return Examples(inputs=inputs.compact(), head=examples.head, target=target)
