"""Time the Python API on single abstracts, on a stream and on full text.

python benchmarks/api.py DATA
"""

import time
from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np
import torch
from processes import DATA
from texts import abstracts

import chempipe
from chempipe.evaluation.gold_files import find_files, read_gold

SINGLE, STREAM = 1000, 5000


def each_ms(pipeline: chempipe.Pipeline, texts: Iterable[str]) -> str:
    times = []
    for text in texts:
        wall, cpu = time.perf_counter(), time.process_time()
        pipeline.annotate(text)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    median, high = 1000 * np.percentile(times, [50, 95], axis=0)
    return "median {:.1f} ms (CPU {:.1f}), 95th percentile {:.1f} ms (CPU {:.1f})".format(
        *median, *high
    )


@click.command(help=__doc__)
@DATA
def main(data: Path) -> None:
    texts = [f"{a.title} {a.abstract}" for a in abstracts(data)[-SINGLE - STREAM :]]
    articles = read_gold(find_files(data, ["gold/nlm-chem/*.xml*"])).passages.to_pylist()
    full = ["\n".join(passage["text"] for passage in passages) for passages in articles]

    pipeline = chempipe.load()
    click.echo(f"The caller's torch has {torch.get_num_threads()} threads.")
    click.echo(f"{SINGLE:,} distinct abstracts, one a call: {each_ms(pipeline, texts[:SINGLE])}")
    size = np.median([len(text) for text in full])
    click.echo(f"{len(full)} articles (median {size:,.0f} characters): {each_ms(pipeline, full)}")
    wall, cpu = time.perf_counter(), time.process_time()
    mentions = sum(map(len, pipeline.annotate(texts[SINGLE:])))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    rates = f"{STREAM / wall:,.0f} a second ({STREAM / cpu:,.0f} a CPU second)"
    click.echo(f"A stream of {STREAM:,} abstracts, with {mentions:,} mentions: {rates}")


if __name__ == "__main__":
    main()
