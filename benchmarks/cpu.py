"""Time every command on this machine's CPU, beside spaCy and pubmed_parser.

python benchmarks/cpu.py DATA
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import ingest
import networks
import spacy_peer
import texts
import torch
from processes import CORES, DATA, chempipe, places, python, report

from chempipe.annotator import prepare_worker
from chempipe.evaluation.gold_files import find_files, read_gold
from chempipe.evaluation.scoring import span_score, to_labels
from chempipe.workers.resident import keep_freed_memory

SAMPLE_DATA = Path(__file__).parents[1] / "sample_data"
PARTS = "annotate", "network", "small", "ingest"


def time_annotate(data: Path, count: int, scratch: Path) -> None:
    abstracts, corpus, copy = texts.abstracts(data), scratch / "corpus", scratch / "copy"
    chempipe("ingest", *texts.write(abstracts, count, scratch / "in"), "--corpus", corpus)
    chempipe("annotate", SAMPLE_DATA, *places(scratch / "warm"), "--gpus", 0)  # compiles kernels
    spacy_peer.train(data, scratch / "spacy")
    sample = [f"{a.title} {a.abstract}" for a in abstracts[:count:10]]
    peer, batch_size = spacy_peer.rate(scratch / "spacy", sample)
    report(f"spaCy `ner`, {len(CORES)} cores, batches of {batch_size}", f"{peer:,.0f} a second")

    def annotate(what: str, cores: list[int], environment: dict[str, str]) -> float:
        run = texts.annotate_copy(corpus, "--gpus", 0, cores=cores, environment=environment)
        rate = run.summary["annotated"] / run.seconds
        ratio = rate / (peer * len(cores) / len(CORES))
        figures = f"{rate:,.0f} a second, {ratio:.1f}× spaCy; {run.megabytes:,.0f} MB a worker"
        report(f"`annotate`, {what}", figures)
        return run.seconds

    annotate(f"{len(CORES)} cores, fp32 products", CORES, {"CHEMPIPE_FP32": "1"})
    alone = annotate("1 core", CORES[:1], {})
    whole = annotate(f"{len(CORES)} cores", CORES, {})
    report(f"{len(CORES)} workers against 1", f"{alone / whole:.2f}×")
    others = {"tag": ["tag"]} | {
        f"export --format {name}": ["export", "--format", name, "--out", str(scratch / name)]
        for name in ("pubtator", "parquet", "bioc-xml", "bioc-json", "conll")
    }
    for name, arguments in others.items():
        seconds = chempipe(*arguments, "--corpus", copy).seconds
        report(f"`{name}`", f"{seconds:.1f} s, {seconds / whole:.1%} of `annotate`")
    report("`status`", f"{chempipe('status', '--corpus', copy).seconds:.2f} s")
    report("`show`", f"{chempipe('show', count, '--corpus', copy).seconds:.2f} s")


def time_network(data: Path) -> None:
    prepare_worker()
    keep_freed_memory()
    passages = texts.passages(find_files(data, ["text/pubmed-*.jsonl*"])[-1], 5000)
    fast, plain = networks.annotator("cpu"), networks.annotator("cpu", plain=True)
    times = networks.report_stages(fast, passages)
    report(
        "The plain fp32 network alone",
        f"{networks.plain_rate(plain, passages[:1000]):,.0f} a second",
    )
    report(
        "BERT-base's forward pass, bf16",
        f"{networks.bert_rate('cpu', passages[:24], 2):.1f} a second",
    )

    config, tokens = fast.model.config.network, len(fast.tagger.tag(passages).tokens)
    per_token = 2 * 2 * config.lstm_size * (4 * config.lstm_size + 2 * config.mixed_size)
    reached = per_token * tokens / len(passages) / times["network"] / 1e3
    square = torch.randint(-127, 127, (2048, 2048), dtype=torch.int8)
    ceiling = 2 * 2048**3 / networks.seconds(lambda: torch._int_mm(square, square), 5) / 1e9
    share = f"{reached:,.0f} of {ceiling:,.0f} GOP/s, {reached / ceiling:.0%}"
    report("int8 products over the network's time, against a large product", share)

    report(
        "Mentions against the plain network's",
        f"F1 {networks.agreement(fast, plain, passages):.2f}",
    )
    gold = read_gold(find_files(data, ["gold/bc5cdr/test.pubtator*"]))
    ours, exact = (
        span_score(gold.labels, to_labels(side.annotate(gold.passages)), gold.types()).f1
        for side in (fast, plain)
    )
    report("BC5CDR test F1, reduced precision and fp32", f"{ours:.2f} and {exact:.2f}")


def time_small_jobs(data: Path, scratch: Path) -> None:
    report("`--help`", f"{min(chempipe('--help').seconds for _ in range(3)):.2f} s")
    cache = {"NUMBA_CACHE_DIR": str(scratch / "kernels")}
    for name in "first", "later":
        run = chempipe("annotate", SAMPLE_DATA, *places(scratch / name), environment=cache)
        report(f"`annotate sample_data`, a {name} run", f"{run.seconds:.1f} s")
    for copy in range(30):
        shutil.copytree(
            data / "inputs/jats", scratch / f"articles/{copy}", copy_function=shutil.copyfile
        )
    run = chempipe("annotate", scratch / "articles", *places(scratch / "full"), "--json")
    report(
        "`annotate`, JATS to PubTator",
        f"{run.summary['annotated']} articles in {run.seconds:.1f} s",
    )

    click.echo(python(Path(__file__).with_name("api.py"), data).output)


@click.command(help=__doc__)
@DATA
@click.option("--abstracts", "count", default=100_000, show_default=True)
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS)
def main(data: Path, count: int, only: tuple[str, ...]) -> None:
    with TemporaryDirectory() as folder:
        if "annotate" in only:
            time_annotate(data, count, Path(folder))
        if "small" in only:
            time_small_jobs(data, Path(folder))
    if "network" in only:
        time_network(data)
    if "ingest" in only:
        click.echo("\n" + ingest.table(ingest.measure(data)))


if __name__ == "__main__":
    main()
