"""spaCy's `ner` in its default architecture, which scispaCy's models use, trained on BC5CDR."""

import random
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from processes import CORES

from chempipe.evaluation.gold_files import find_files, read_gold

_BATCH_SIZES = 4, 8, 16, 32, 64, 256


def train(data: Path, out: Path, epochs: int = 2) -> None:
    import spacy
    from spacy.training import Example

    gold = read_gold(find_files(data, ["gold/bc5cdr/train.pubtator*"]))
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("ner")
    examples = []
    for passages, labels in zip(gold.passages.to_pylist(), gold.labels, strict=True):
        text = " ".join(passage["text"] for passage in passages)
        reference = nlp.make_doc(text)
        spans = (reference.char_span(*label[:3], alignment_mode="expand") for label in labels)
        reference.ents = spacy.util.filter_spans([span for span in spans if span])
        examples.append(Example(nlp.make_doc(text), reference))
    nlp.initialize(lambda: examples)
    for _ in range(epochs):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 4):
            nlp.update(batch, drop=0.1)
    nlp.to_disk(out)


def _rate(model: Path, texts: list[str], batch_size: int) -> float:
    import spacy

    nlp = spacy.load(model)
    start = time.perf_counter()
    if not sum(len(doc.ents) for doc in nlp.pipe(texts, batch_size=batch_size)):
        raise RuntimeError("spaCy found no entities.")
    return len(texts) / (time.perf_counter() - start)


def rate(model: Path, texts: list[str]) -> tuple[float, int]:
    """Abstracts a second with a process on each core, leaving out start-up; and the batch size."""
    count = len(CORES)
    with ProcessPoolExecutor(count, get_context("spawn")) as pool:
        trials = {size: pool.submit(_rate, model, texts[:512], size) for size in _BATCH_SIZES}
        best = max(trials, key=lambda size: trials[size].result())
        shares = [texts[core::count] for core in range(count)]
        return sum(pool.map(_rate, [model] * count, shares, [best] * count)), best
