"""Time `chempipe ingest` beside pubmed_parser, each as a whole process on one core.

python benchmarks/ingest.py DATA
"""

import gzip
import json
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

SOURCES = {"2020": "inputs/medline-2020", "2025": "inputs/efetch-2025"}
RECORDS = 30_000  # as in one of NLM's baseline files

_RECORD = re.compile(rb"<PubmedArticle>.*?</PubmedArticle>", re.DOTALL)
_PMID = re.compile(rb"<PMID[^>]*>[0-9]+")
_CHEMPIPE = "from chempipe.cli import main; main()"
_PEER = "import sys, pubmed_parser as p; print(sum(1 for _ in p.parse_medline_xml(sys.argv[1])))"


@dataclass(frozen=True, kw_only=True)
class Result:
    """Rates are in citations a second, start-up included."""

    source: str
    chempipe: float
    pubmed_parser: float


def assemble(folder: Path, path: Path, records: int) -> None:
    """Repeat a folder's records, each time with a new PMID, to make one file of NLM's kind."""
    files = sorted(folder.glob("*.xml.gz"))
    found = [xml for file in files for xml in _RECORD.findall(gzip.decompress(file.read_bytes()))]
    if not found:
        raise click.ClickException(f"{folder}: no PubMed records in any *.xml.gz file.")
    with gzip.open(path, "wb", compresslevel=6) as out:
        out.write(b'<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>\n')
        for pmid, xml in enumerate(islice(cycle(found), records), 10_000_001):
            out.write(_PMID.sub(b'<PMID Version="1">%d' % pmid, xml, count=1) + b"\n")
        out.write(b"</PubmedArticleSet>\n")


def _timed(script: str, *arguments: str | Path) -> tuple[float, str]:
    """The wall-clock seconds and the output of a Python process that is pinned to one core."""
    core = {max(os.sched_getaffinity(0))}
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments],
        preexec_fn=lambda: os.sched_setaffinity(0, core),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise click.ClickException(done.stderr)
    return time.perf_counter() - start, done.stdout


def measure(data: Path, records: int = RECORDS, repeats: int = 3) -> list[Result]:
    """The best of several runs of each tool, taken in turn."""
    results = []
    for source, folder in SOURCES.items():
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "pubmed26n0001.xml.gz")
            assemble(data / folder, path, records)
            ours, theirs = [], []
            for repeat in range(repeats):
                corpus = Path(scratch, f"corpus-{repeat}")
                ours.append(_timed(_CHEMPIPE, "ingest", path, "--corpus", corpus)[0])
                seconds, parsed = _timed(_PEER, path)
                theirs.append(seconds)
            status = json.loads(_timed(_CHEMPIPE, "status", "--json", "--corpus", corpus)[1])
            if not status["documents"] == int(parsed) == records:
                raise click.ClickException(f"A tool did not read all {records:,} records.")
        results.append(
            Result(source=source, chempipe=records / min(ours), pubmed_parser=records / min(theirs))
        )
    return results


def table(results: list[Result]) -> str:
    rows = [
        f"| {r.source} XML | {r.chempipe:,.0f} | {r.pubmed_parser:,.0f} "
        f"| {r.chempipe / r.pubmed_parser:.1f}× |"
        for r in results
    ]
    header = "| Citations a second, one core | `chempipe ingest` | pubmed_parser | Ratio |"
    return "\n".join([header, "| --- | --- | --- | --- |", *rows])


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--records", default=RECORDS, show_default=True, help="Records in each file.")
@click.option("--repeats", default=3, show_default=True, help="Runs of each tool; the best counts.")
def main(data: Path, records: int, repeats: int) -> None:
    click.echo(table(measure(data, records, repeats)))


if __name__ == "__main__":
    main()
