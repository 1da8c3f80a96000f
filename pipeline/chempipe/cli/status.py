"""`chempipe status`."""

from dataclasses import asdict
from pathlib import Path

import click

from chempipe.cli import options, run_options
from chempipe.progress import count, printable, say

_LABELS = {
    "inputs": "Inputs",
    "shards": "Shards",
    "read": "Records read",
    "documents": "  live",
    "superseded": "  superseded",
    "deleted": "  deleted",
    "rejected": "  rejected",
    "annotated": "Live and annotated",
}
_REJECTIONS_SHOWN = 20


@click.command("status")
@options.corpus
@click.option("--verify", is_flag=True, help="Read every stored file, and check its checksum.")
@click.option("--inputs", "list_inputs", is_flag=True, help="List the inputs too.")
@options.as_json
def command(corpus: Path, verify: bool, list_inputs: bool, as_json: bool) -> None:
    """Count what is ingested, live, annotated or missing.

    It can be asked during a run. The exit status is 1 if a stored file is missing or damaged, which
    the next `annotate` repairs. With --verify it is also 1 while an NLM file stays refused.

    \b
    Example:
      chempipe status --verify
    """
    from chempipe.corpus.ledger import Ledger
    from chempipe.corpus.live import resolve
    from chempipe.corpus.members import ARCHIVE, files_of
    from chempipe.corpus.nlm import describe_gaps
    from chempipe.corpus.parquet import DamageError
    from chempipe.corpus.status import (
        count_records,
        find_faults,
        find_unfinished,
        missing_nlm_files,
        rejections,
    )

    ledger = Ledger(corpus)
    faults, gaps = find_faults(ledger, verify), missing_nlm_files(ledger)
    faults += find_unfinished(ledger) if verify else []
    for fault in faults:
        say(f"Error: {fault}.")
    refused = ledger.contents.refused
    for path in refused.values() if verify else ():
        say(f"Error: {path}: it was refused. Ingest a sound copy, or `chempipe remove` it.")
    counts, rejected = {}, list[str]()
    try:
        counts = asdict(count_records(ledger, resolve(ledger)))
        for input_ in ledger.inputs():
            rejected += rejections(ledger, input_) if len(rejected) < _REJECTIONS_SHOWN else []
    except DamageError:
        if not faults:
            raise
    method, rejected = ledger.contents.method, rejected[:_REJECTIONS_SHOWN]
    inputs = [
        {"name": file.holder, "format": file.format, "records": file.rows, "path": file.path}
        for input_ in (ledger.inputs() if list_inputs else [])
        for file in files_of(ledger.root, input_)
        if file.format != ARCHIVE
    ]
    if as_json:
        summary = {"run": ledger.contents.run, **counts, "model": method and method.model}
        summary |= {
            "gaps": gaps,
            "refused": sorted(refused),
            "rejections": rejected,
            "faults": faults,
        }
        options.print_json(summary | ({"files": inputs} if list_inputs else {}))
    else:
        lines = [f"{corpus}/ after run {ledger.contents.run}"]
        lines += [f"{_LABELS[name]:<20}{number:>12,}" for name, number in counts.items()]
        lines += [f"Model: {method.model}"] if method else []
        lines += [f"Missing from NLM's numbering: {describe_gaps(gaps)}"] if gaps else []
        lines += [*rejected, *("\t".join(map(str, row.values())) for row in inputs)]
        click.echo(printable("\n".join(lines)))

    next_ = f"chempipe annotate{run_options.corpus_flag(corpus)}"
    if faults:
        say(f"{count(len(faults), 'stored file')} missing, damaged or stale. To repair: {next_}")
    if faults or (verify and refused):
        raise click.exceptions.Exit(1)
    if verify:
        say("Verified: every stored file has its recorded checksum.")
    if counts["annotated"] < counts["documents"] and not as_json:
        say(f"Next: {next_}")
