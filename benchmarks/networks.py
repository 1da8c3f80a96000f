"""Rates within one process: of our stages, the plain network, and BERT-base."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import torch
from processes import report

from chempipe import bundles
from chempipe.annotator import Annotator
from chempipe.evaluation.scoring import span_score, to_labels
from chempipe.text.spans import to_mentions
from chempipe.text.tokens import tokenise


def annotator(device: str, *, plain: bool = False) -> Annotator:
    return Annotator(bundles.find_model("default"), bundles.DICTIONARY, device, plain=plain)


def seconds(work: Callable[[], object], repeats: int = 2) -> float:
    """The best of some runs, after one to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return min(times[1:])


def agreement(one: Annotator, other: Annotator, passages: pa.ListArray) -> float:
    """The F1 of one's mentions against the other's."""
    found = [to_labels(side.annotate(passages)) for side in (one, other)]
    return span_score(found[0], found[1], one.model.config.types).f1


def report_stages(fast: Annotator, passages: pa.ListArray) -> dict[str, float]:
    """Print and return the microseconds that an abstract takes in each stage."""
    config, tagged = fast.model.config, fast.tagger.tag(passages)
    inputs = fast.model.encode(tagged)
    lattice = fast.predictor.lattice(inputs, config.head)
    spans = lattice.spans(config.types)
    block = fast.linker.repair(tagged.tokens, spans, tagged.tags)
    concepts = fast.linker.link(block)
    stages: dict[str, Callable[[], object]] = {
        "tokens and tags": lambda: fast.tagger.tag(passages),
        "word look-up": lambda: fast.model.encode(tagged),
        "network": lambda: fast.predictor.lattice(inputs, config.head),
        "Viterbi and scores": lambda: lattice.spans(config.types),
        "repairs": lambda: fast.linker.repair(tagged.tokens, spans, tagged.tags),
        "linking": lambda: fast.linker.link(replace(block, links={})),
        "mentions to Arrow": lambda: to_mentions(passages, block.tokens, block.spans, concepts),
    }
    times = {name: 1e6 * seconds(work) / len(passages) for name, work in stages.items()}
    for name, microseconds in times.items():
        report(f"Stage: {name}", f"{microseconds:.0f} µs an abstract")
    host = sum(times.values()) - times["network"]
    report("Stages other than the network", f"{1e6 / host:,.0f} abstracts a second")
    unknown = np.mean(inputs.words.row[inputs.word] == 0)
    report("Tokens an abstract", f"{len(inputs.word) / len(passages):.0f}, {unknown:.1%} unknown")
    return times


def plain_rate(plain: Annotator, passages: pa.ListArray) -> float:
    """Abstracts a second through the network alone, as stock torch operations in fp32."""
    inputs = plain.model.encode(plain.tagger.tag(passages))
    return len(passages) / seconds(
        lambda: plain.predictor.lattice(inputs, plain.model.config.head), 1
    )


def bert_rate(device: str, passages: pa.ListArray, batch: int) -> float:
    """Abstracts a second through BERT-base's forward pass in bf16, in batches sorted by length.

    Its weights are random, and it reads one piece for each of our tokens: a real one has more.
    """
    from transformers import BertConfig, BertModel

    lengths = np.sort(np.diff(tokenise(passages).documents).clip(1, 512))
    bert = BertModel(BertConfig()).to(device, torch.bfloat16).eval()
    groups = np.array_split(lengths, -(-len(lengths) // batch))
    pieces = [torch.randint(30_000, (len(group), group[-1]), device=device) for group in groups]
    with torch.inference_mode():
        return len(lengths) / seconds(lambda: [bert(ids).pooler_output for ids in pieces], 1)
