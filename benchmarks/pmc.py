"""The parts of scale.py that are about PMC: the cost of full text, and of very many files."""

import re
import shutil
import tarfile
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

import pyarrow.compute as pc
from ingest import SOURCES, assemble
from processes import CORES, Finished, chempipe, places, report
from texts import FILE_SIZE

from chempipe import Corpus

_ARTICLES = 1000
_IDS = re.compile(rb'(<article-id pub-id-type="(?:pmc|pmcid|pmid)">(?:PMC)?)[0-9]+')
_ARTICLE = (
    '<article><front><article-meta><article-id pub-id-type="pmcid">PMC{0}</article-id>'
    "<title-group><article-title>Case {0}</article-title></title-group></article-meta></front>"
    "<body><p>{1}</p></body></article>"
)


def full_text(data: Path, folder: Path) -> None:
    """Whole runs in one process. Real articles and citations are repeated under new ids."""
    citations = folder / "pubmed26n0001.xml.gz"
    assemble(data / SOURCES["2020"], citations, range(1, FILE_SIZE + 1))
    (loose := folder / "articles").mkdir()
    real = [path.read_bytes() for path in sorted((data / "inputs/jats").iterdir())]
    for number, content in zip(range(1, _ARTICLES + 1), cycle(real)):
        (loose / f"PMC{number}.xml").write_bytes(_IDS.sub(rb"\g<1>%d" % number, content))
    with tarfile.open(packed := folder / "articles.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(loose, loose.name)

    costs = []
    kinds = {"Citations": citations, "Articles as loose files": loose, "Articles in a tar": packed}
    for number, (kind, path) in enumerate(kinds.items()):
        where = folder / str(number)
        run = chempipe("annotate", path, *places(where), "--gpus", 0, "--json", cores=CORES[:1])
        tables = Corpus(where / "corpus").documents("passages").tables()
        texts = (pc.struct_field(pc.list_flatten(table["passages"]), "text") for table in tables)
        characters = sum(pc.sum(pc.utf8_length(text)).as_py() for text in texts)
        costs.append(run.cpu_seconds / characters * 1e6)
        report(
            f"{kind}: {run.summary['documents']:,}, of {characters / 1e6:.1f} million characters",
            f"{costs[-1]:.2f} s of CPU time a million, {costs[-1] / costs[0]:.2f} times citations'",
        )


def many_files(folder: Path, counts: Iterable[int]) -> None:
    """Articles of one sentence, a thousand to a folder, so that the cost is that of the files."""
    for count in counts:
        inputs, where = folder / "run/pmc", places(folder / "run")
        for number in range(count):
            if not number % 1000:
                (inner := inputs / f"{number // 1000:04}").mkdir(parents=True)
            last = inner / f"PMC{number + 1}.xml"
            last.write_text(_ARTICLE.format(number + 1, "Aspirin caused asthma."))
        annotate = "annotate", inputs, *where, "--gpus", 0, "--json"
        _report(f"{count:,} files: `ingest`", chempipe("ingest", inputs, *where[:2]))
        first = chempipe(*annotate)
        _report(f"`annotate`, into {first.summary['files']:,} exported files", first)
        _report("`status`", chempipe("status", *where[:2]))
        _report("`annotate` with nothing to do", chempipe(*annotate))
        last.write_text(_ARTICLE.format(count, "Lithium caused tremor."))
        changed = chempipe(*annotate)
        done = "{annotated} annotated, {written} rewritten".format(**changed.summary)
        _report(f"`annotate` with one file changed ({done})", changed)
        shutil.rmtree(folder / "run")


def _report(what: str, run: Finished) -> None:
    report(what, f"{run.seconds:.1f} s ({run.cpu_seconds:.1f} s of CPU), {run.megabytes:,.0f} MB")
