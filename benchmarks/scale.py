"""How chempipe scales: with a file's size, a document's length, MEDLINE's keys and PMC's files.

python benchmarks/scale.py DATA [memory] [length] [keys] [full-text] [files] [--files N]...
"""

import json
import random
from collections import deque
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click
import numpy as np
import pmc
import pyarrow as pa
from ingest import SOURCES, assemble
from processes import DATA, Finished, chempipe, places, python, report
from texts import FILE_SIZE

from chempipe import bundles
from chempipe.corpus.ledger import changing
from chempipe.corpus.live import publish
from chempipe.corpus.mentions import ANNOTATED, stage_mentions
from chempipe.formats.read import read
from chempipe.formats.read.records import Document
from chempipe.intake import reading
from chempipe.intake.intake import Intake
from chempipe.workers.resident import describe_method

NLM_FILES = 1334
_TITLE = "Aspirin."
_MENTION = (0, 0, 7, "Aspirin", "Chemical", ["MESH:D001241"], 0.9, ["Aspirin"], "exact", 0)
_SENTENCE = "Rats that were given haloperidol for 14 days developed catalepsy"


def memory(data: Path, folder: Path) -> None:
    for records in FILE_SIZE, 10 * FILE_SIZE:
        path, where = folder / "pubmed26n0001.xml.gz", places(folder / str(records))
        assemble(data / SOURCES["2020"], path, range(1, records + 1))
        ingest = chempipe("ingest", path, *where[:2])
        annotate = chempipe("annotate", *where, "--gpus", 0, "--workers", 2)
        figure = f"{ingest.megabytes:,.0f} MB to ingest, {annotate.megabytes:,.0f} MB to annotate"
        report(f"A file of {records:,} citations", figure)


def length(_: Path, folder: Path) -> None:
    """Each text is a shard of one run, so start-up is left out."""
    kinds = {
        "A document": (f"{_SENTENCE}. ", 1_000_000),
        "A text with no sentence ends": (f"{_SENTENCE.lower()} ", 1_000_000),
        "One word": ("methyl", 100_000),
    }
    for number, (kind, (unit, size)) in enumerate(kinds.items()):
        sizes = [size // 10, size // 10, size, 5 * size]  # the first warms up
        paths = [folder / f"{number}-{index}.jsonl" for index in range(len(sizes))]
        for path, characters in zip(paths, sizes, strict=True):
            text = (unit * characters)[:characters]
            path.write_text(json.dumps({"id": "1", "title": "Long", "abstract": text}))
        where = places(folder / str(number))
        done = chempipe("annotate", *paths, *where, "--gpus", 0, "--json").summary["shards"]
        times = zip(sizes[1:], np.diff([at for at, _ in done]), strict=True)
        report(f"{kind}, by characters", "; ".join(f"{n:,}: {s:.2f} s" for n, s in times))


def keys(_: Path, folder: Path) -> None:
    where = places(folder)
    # In another process, since a child's peak memory starts from its parent's.
    script = "import sys, scale; scale.generate(scale.Path(sys.argv[1]))"
    python("-c", script, folder, environment={"PYTHONPATH": str(Path(__file__).parent)})
    chempipe("export", *where)
    status = chempipe("status", *where[:2], "--json")
    _report(f"`status` on {status.summary['documents']:,} citations", status)
    idle = chempipe("annotate", folder / "dumps", *where, "--gpus", 0, "--json")
    _report("`annotate` with nothing to do", idle)

    rng, total = random.Random(0), NLM_FILES * FILE_SIZE
    old = rng.sample(range(1, total + 1), 20_100)
    titles = {pmid: rng.choice([_TITLE, "Asthma."]) for pmid in old[100:]}
    titles |= dict.fromkeys(range(total + 1, total + 10_001), _TITLE)
    _write_xml(folder / f"dumps/pubmed26n{NLM_FILES + 1}.xml", titles, old[:100])
    delta = "--changed-since", idle.summary["run"], "--out", folder / "delta", "--json"
    update = chempipe("annotate", folder / "dumps", *where[:2], *delta, "--gpus", 0)
    counts = "{annotated:,} annotated, {reused:,} reused, {deleted:,} deleted"
    _report(f"An update with `--changed-since` ({counts.format(**update.summary)})", update)


def generate(folder: Path) -> None:
    """An annotated corpus. Parsing and the network are bypassed; the store is the real one."""
    (folder / "dumps").mkdir()
    paths = [folder / f"dumps/pubmed26n{number:04}.xml" for number in range(1, NLM_FILES + 1)]
    for path in paths:
        _write_xml(path, {1: _TITLE}, [])
    rows = np.arange(FILE_SIZE, dtype=np.int32)
    template = next(read(paths[0])).documents.take(rows * 0)
    found = pa.array([[_MENTION]] * FILE_SIZE, ANNOTATED.field("mentions").type)
    annotated = pa.table([rows, np.ones_like(rows), found], schema=ANNOTATED)
    method = describe_method("default", bundles.DICTIONARY)
    with changing(folder / "corpus", create=True) as run:
        intake = Intake(run, print)
        intake.survey(paths)
        for number, job in enumerate(intake.jobs()):
            ids = pa.array(rows + number * FILE_SIZE + 1).cast(pa.string())
            table = template.set_column(0, "id", ids).set_column(1, "pmid", ids)
            records = map(Document, ids.to_pylist())
            with (
                patch.object(reading, "read_records", return_value=("pubmed-xml", records)),
                patch.object(reading, "in_batches", partial(_as_one_batch, table)),
            ):
                done = reading.read_job(job)
            intake.admit(job, done)
            [shard] = run.contents.inputs[job.source.key].shards
            mentions = stage_mentions(run.staging, shard, annotated, method.annotator, 1)
            run.record([mentions.file], mentions={shard.key: mentions}, method=method)
        publish(run)


def _as_one_batch(
    table: pa.Table, records: Iterable[Document]
) -> list[tuple[pa.Table, None, None]]:
    deque(records, maxlen=0)
    return [(table, None, None)]


def _write_xml(path: Path, titles: dict[int, str], deleted: list[int]) -> None:
    records = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}"
        "</ArticleTitle></Article></MedlineCitation></PubmedArticle>\n"
        for pmid, title in titles.items()
    )
    deletions = "".join(f"<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>" for pmid in deleted)
    path.write_text(f"<PubmedArticleSet>{records}{deletions}</PubmedArticleSet>")


def _report(what: str, run: Finished) -> None:
    report(what, f"{run.seconds:.1f} s, {run.megabytes:,.0f} MB")


PARTS = {"memory": memory, "length": length, "keys": keys, "full-text": pmc.full_text}


@click.command(help=__doc__)
@DATA
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "files"]))
@click.option("--files", "counts", type=int, multiple=True, default=[20_000, 1_000_000])
def main(data: Path, parts: tuple[str, ...], counts: tuple[int, ...]) -> None:
    every = PARTS | {"files": lambda _, folder: pmc.many_files(folder, counts)}
    for part in parts or every:
        with TemporaryDirectory() as folder:
            every[part](data, Path(folder))


if __name__ == "__main__":
    main()
