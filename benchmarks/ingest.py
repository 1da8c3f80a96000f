"""Time `chempipe ingest` beside pubmed_parser, each as a whole process on one core.

python benchmarks/ingest.py DATA
"""

import gzip
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import click
from processes import CORES, DATA, chempipe, python
from texts import FILE_SIZE, Abstract

SOURCES = {"2020": "inputs/medline-2020", "2025": "inputs/efetch-2025"}

_RECORD = re.compile(rb"<PubmedArticle>.*?</PubmedArticle>", re.DOTALL)
_PMID = re.compile(rb"<PMID[^>]*>[0-9]+")
_TITLE = re.compile(rb"<ArticleTitle.*?</ArticleTitle>", re.DOTALL)
_ABSTRACT = re.compile(rb"<Abstract>.*?</Abstract>", re.DOTALL)
_CONTROL = re.compile("[\x00-\x1f\ufffe\uffff]")
_PEER = "import sys, pubmed_parser as p; print(sum(1 for _ in p.parse_medline_xml(sys.argv[1])))"


@dataclass(frozen=True, kw_only=True)
class Result:
    """Rates are in citations a second, start-up included."""

    source: str
    chempipe: float
    pubmed_parser: float


def assemble(folder: Path, path: Path, pmids: range, texts: Sequence[Abstract] = ()) -> None:
    """Repeat a folder's records, each time with a new PMID, to make one file of NLM's kind.

    With `texts`, each record has the next one's title and abstract in place of its own.
    """
    files = sorted(folder.glob("*.xml.gz"))
    found = [xml for file in files for xml in _RECORD.findall(gzip.decompress(file.read_bytes()))]
    if not found:
        raise click.ClickException(f"{folder}: no PubMed records in any *.xml.gz file.")
    with gzip.open(path, "wb", compresslevel=6) as out:
        out.write(b'<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>\n')
        for pmid, xml in zip(pmids, cycle(found)):
            if texts:
                xml = _with_text(xml, texts[pmid % len(texts)])
            out.write(_PMID.sub(b'<PMID Version="1">%d' % pmid, xml, count=1) + b"\n")
        out.write(b"</PubmedArticleSet>\n")


def _with_text(xml: bytes, text: Abstract) -> bytes:
    title, abstract = (escape(_CONTROL.sub(" ", part)) for part in (text.title, text.abstract))
    new = f"<ArticleTitle>{title}</ArticleTitle>"
    new += f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>"
    return _TITLE.sub(lambda _: new.encode(), _ABSTRACT.sub(b"", xml), count=1)


def measure(data: Path, records: int = FILE_SIZE, repeats: int = 3) -> list[Result]:
    """The best of several runs of each tool, taken in turn."""
    results = []
    for source, folder in SOURCES.items():
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "pubmed26n0001.xml.gz")
            assemble(data / folder, path, range(10_000_001, 10_000_001 + records))
            ours, theirs = [], []
            for repeat in range(repeats):
                corpus = Path(scratch, f"corpus-{repeat}")
                ours.append(chempipe("ingest", path, "--corpus", corpus, cores=CORES[:1]).seconds)
                peer = python("-c", _PEER, path, cores=CORES[:1])
                theirs.append(peer.seconds)
            status = chempipe("status", "--json", "--corpus", corpus).summary
            if not status["documents"] == int(peer.output) == records:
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
@DATA
@click.option("--records", default=FILE_SIZE, show_default=True, help="Records in each file.")
@click.option("--repeats", default=3, show_default=True, help="Runs of each tool; the best counts.")
def main(data: Path, records: int, repeats: int) -> None:
    click.echo(table(measure(data, records, repeats)))


if __name__ == "__main__":
    main()
