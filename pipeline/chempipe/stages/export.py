"""The `export` stage: write a corpus's live documents and their mentions."""

import time
from dataclasses import asdict, dataclass
from pathlib import Path

from chempipe.corpus.ledger import reading
from chempipe.corpus.live import resolve
from chempipe.corpus.status import count_records
from chempipe.errors import ChempipeError
from chempipe.export.destination import Destination
from chempipe.progress import count
from chempipe.stages.exporter import Exporter, Totals, opening
from chempipe.workers.attempts import Failures
from chempipe.workers.pool import Pool


@dataclass(kw_only=True)
class ExportSummary(Totals):
    run: int
    seconds: float
    failures: list[str]


def export(corpus: Path, destination: Destination, *, workers: int | None = None) -> ExportSummary:
    """Bring an output folder up to date, or write one stream. The corpus is not changed."""
    started, failures = time.monotonic(), Failures(corpus)
    with reading(corpus) as ledger:
        fates = resolve(ledger)
        counts = count_records(ledger, fates)
        if waiting := counts.documents - counts.annotated:
            raise ChempipeError(
                f"{ledger.root}: {count(waiting, 'document')} not annotated yet. "
                "Run `chempipe annotate`, which exports too."
            )
        with opening(ledger, destination, ledger.contents.method) as target:
            totals = Exporter(ledger, fates, target).finish(Pool(workers=workers), failures)
    seconds = time.monotonic() - started
    return ExportSummary(
        **asdict(totals), run=ledger.contents.run, seconds=seconds, failures=list(failures)
    )
