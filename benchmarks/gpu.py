"""Check a real GPU, then time `annotate` on it. Exits with status 1 if a check fails.

python benchmarks/gpu.py DATA
"""

import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import ingest
import networks
import numpy as np
import texts
import torch
from processes import CORES, DATA, chempipe, places, report

from chempipe.annotator import prepare_worker
from chempipe.training.recipe import find_recipe
from chempipe.training.train import Trainer


def check(what: str, figure: str, passed: bool) -> bool:
    report(what, f"{figure}: {'passed' if passed else 'FAILED'}")
    return passed


def check_card(data: Path, sample: Path, scratch: Path) -> bool:
    prepare_worker()
    passages = texts.passages(sample, 5000)
    fast, cpu = networks.annotator("cuda"), networks.annotator("cpu")
    f1 = networks.agreement(fast, cpu, passages)
    same = fast.annotate(passages).equals(fast.annotate(passages))
    held = torch.cuda.memory_allocated()
    networks.report_stages(fast, passages)
    growth = (torch.cuda.memory_allocated() - held) / 2**20
    peak = torch.cuda.max_memory_reserved() / 2**30
    plain = networks.plain_rate(networks.annotator("cuda", plain=True), passages)
    report("The plain fp32 network alone, one process", f"{plain:,.0f} abstracts a second")
    bert = networks.bert_rate("cuda", passages[:2000], 128)
    report("BERT-base's forward pass, bf16", f"{bert:,.0f} abstracts a second")

    settings = ['corpora.mine.files = ["gold/biored/train.pubtator*"]', "stages.tune.epochs = 2"]
    trainer = Trainer(data=data, work=scratch, device="cuda")
    first, last = trainer.train(find_recipe("fine-tune"), scratch / "tuned", settings)
    torch.cuda.empty_cache()
    return all(
        [
            check("Mentions against the CPU's", f"F1 {f1:.2f}", f1 >= 99.8),
            check("The same input again", "same mentions and scores", same),
            check(
                "A worker's GPU memory", f"peak {peak:.1f} GB, growth {growth:.0f} MB", growth < 1
            ),
            check("Training", f"loss {first.loss:.4f} to {last.loss:.4f}", last.loss < first.loss),
        ]
    )


@contextmanager
def watching() -> Iterator[list[tuple[float, float, float]]]:
    """Collect the time, the card's busy percentage and its memory in MB, five times a second."""
    samples: list[tuple[float, float, float]] = []
    query = "--query-gpu=utilization.gpu,memory.used", "--format=csv,noheader,nounits"
    command = ["nvidia-smi", "--id=0", "--loop-ms=200", *query]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as smi:

        def collect() -> None:
            for line in smi.stdout or ():
                busy, memory = map(float, line.split(","))
                samples.append((time.monotonic(), busy, memory))

        reader = threading.Thread(target=collect)
        reader.start()
        try:
            yield samples
        finally:
            smi.terminate()
            reader.join()


def time_workers(corpus: Path, workers: int) -> None:
    """Steady state runs from when two shards a worker are done until one a worker is left."""
    with watching() as samples:
        run = texts.annotate_copy(corpus, "--gpus", 1, "--workers", workers)
        began = time.monotonic() - run.summary["seconds"]
    at, documents = np.array(run.summary["shards"][2 * workers - 1 : -workers]).T
    steady = np.array([sample for sample in samples if at[0] <= sample[0] - began <= at[-1]])
    rate, whole = documents[1:].sum() / (at[-1] - at[0]), run.summary["annotated"] / run.seconds
    report(
        f"Parquet to PubTator, {workers} workers",
        f"{rate:,.0f} a second in steady state, {whole:,.0f} as a whole process; the GPU "
        f"{steady[:, 1].mean():.0f}% busy, with {steady[0, 2] / 1024:.0f} GB in use at first and "
        f"{steady[-1, 2] / 1024:.0f} GB at the end; {run.megabytes:,.0f} MB a worker on the host",
    )


def time_xml(data: Path, abstracts: list[texts.Abstract], files: int, scratch: Path) -> None:
    dumps = scratch / "xml"
    dumps.mkdir()
    with ProcessPoolExecutor() as pool:
        jobs = [
            pool.submit(
                ingest.assemble,
                data / ingest.SOURCES["2020"],
                dumps / f"pubmed26n{n:04}.xml.gz",
                range(n * texts.FILE_SIZE, (n + 1) * texts.FILE_SIZE),
                [
                    abstracts[(n * texts.FILE_SIZE + i) % len(abstracts)]
                    for i in range(texts.FILE_SIZE)
                ],
            )
            for n in range(1, files + 1)
        ]
    for job in jobs:
        job.result()
    run = chempipe("annotate", dumps, *places(scratch / "from-xml"), "--gpus", 1, "--json")
    count = run.summary["annotated"]
    report(
        f"XML to PubTator, {count:,} abstracts",
        f"{count / run.seconds:,.0f} a second as a whole process",
    )


@click.command(help=__doc__)
@DATA
@click.option("--abstracts", "count", default=1_500_000, show_default=True)
@click.option("--workers", type=int, multiple=True, default=[len(CORES)], help="May be repeated.")
@click.option("--xml-files", default=32, show_default=True, help="Of 30,000 records each.")
def main(data: Path, count: int, workers: tuple[int, ...], xml_files: int) -> None:
    if not torch.cuda.is_available():
        raise click.UsageError("No GPU is visible.")
    with TemporaryDirectory() as folder:
        scratch, abstracts = Path(folder), texts.abstracts(data)
        paths = texts.write(abstracts, count, scratch / "in")
        chempipe("ingest", *paths, "--corpus", scratch / "corpus")
        report("Text", f"{count:,} abstracts, made by repeating {len(abstracts):,}")
        chempipe("annotate", paths[0], "--gpus", 1, "--workers", 2, *places(scratch / "two"))
        for number in workers:
            time_workers(scratch / "corpus", number)
        outputs = [(p, scratch / "out" / p.name) for p in (scratch / "two/out").glob("*.pubtator")]
        same = bool(outputs) and all(a.read_bytes() == b.read_bytes() for a, b in outputs)
        shared = check(f"Two workers on the card against {workers[-1]}", "same bytes", same)
        if xml_files:
            time_xml(data, abstracts, xml_files, scratch)
        report("Hardware", f"{torch.cuda.get_device_name()}, {len(CORES)} cores")
        if not check_card(data, paths[0], scratch) or not shared:
            raise SystemExit(1)


if __name__ == "__main__":
    main()
