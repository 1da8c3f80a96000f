"""A corpus's counts, which reconcile: read = documents + superseded + deleted + rejected."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from chempipe.corpus.ledger import Ledger
from chempipe.corpus.live import DELETED, EXCLUDED, LIVE, SUPERSEDED, Fates, fingerprint_inputs
from chempipe.corpus.lock import is_idle
from chempipe.corpus.nlm import gaps
from chempipe.corpus.parquet import Stored, find_fault, read_table
from chempipe.corpus.records import Input
from chempipe.progress import progress


@dataclass(frozen=True, kw_only=True)
class Counts:
    inputs: int
    shards: int
    read: int
    documents: int  # live
    superseded: int
    deleted: int
    rejected: int
    annotated: int  # of the live ones


def count_records(ledger: Ledger, fates: Fates) -> Counts:
    inputs = fates.inputs
    return Counts(
        inputs=sum(input_.file_count for input_ in inputs),
        shards=sum(len(input_.shards) for input_ in inputs),
        read=sum(input_.rows + input_.rejected for input_ in inputs),
        documents=fates.count(LIVE),
        superseded=fates.count(SUPERSEDED),
        deleted=fates.count(DELETED),
        rejected=sum(input_.rejected for input_ in inputs),
        annotated=sum(
            int(np.count_nonzero(live & ledger.annotated(shard))) for shard, live in fates.shards()
        ),
    )


def missing_nlm_files(ledger: Ledger) -> list[str]:
    """The names of those that were refused, or that the numbering of the others skips."""
    held = (input_.source.nlm for input_ in ledger.inputs() if input_.source.nlm)
    refused = ledger.contents.refused
    return sorted({*gaps([*held, *refused]), *refused})


def rejections(ledger: Ledger, input_: Input) -> list[str]:
    """Each record of an input that was set aside, with its reason."""
    rows = read_table(ledger.root, input_.rejections).to_pylist() if input_.rejections else []
    path = input_.source.path
    return [describe_rejection(row.get("file", path), row["place"], row["reason"]) for row in rows]


def describe_rejection(path: str, place: str, reason: str) -> str:
    return f"{path}: {place} was rejected: {reason}."


def find_faults(ledger: Ledger, thorough: bool) -> list[str]:
    """The stored files that are missing or damaged. If `thorough`, every byte is checked."""
    files, faults = _needed_files(ledger), {}
    size = sum(file.size for file in files) / 1e6
    if thorough:
        with ThreadPoolExecutor(8) as threads, progress("Verifying", size, "MB") as advance:
            found = threads.map(lambda file: find_fault(ledger.root, file, True), files)
            for file, fault in zip(files, found, strict=True):
                faults[file] = fault
                advance(file.size / 1e6)
    else:
        faults = {file: find_fault(ledger.root, file) for file in files}
    if not any(faults.values()):
        return []
    still_needed = set(_needed_files(Ledger(ledger.root)))  # a run may have replaced some since
    return [fault for file, fault in faults.items() if fault and file in still_needed]


def find_unfinished(ledger: Ledger) -> list[str]:
    """What an interrupted run has left out of date for the tools that read the Parquet files."""
    contents, root = ledger.contents, ledger.root
    retired = (s.file.path for i in contents.inputs.values() if i.retired for s in i.shards)
    faults = [
        f"{root / path}: its input was replaced or removed, but it is still there"
        for path in retired
        if (root / path).exists()
    ]
    if contents.run and contents.excluded_for != fingerprint_inputs(ledger.inputs()):
        faults.append(f"{root / EXCLUDED}.parquet: out of date, since a run was interrupted")
    # A run that is under way, or that has ended since, puts both right itself.
    return faults if faults and is_idle(root) and Ledger(root).contents == contents else []


def _needed_files(ledger: Ledger) -> list[Stored]:
    history = {file for i in ledger.contents.inputs.values() if i.retired for file in i.files}
    history -= {file for input_ in ledger.inputs() for file in input_.files}
    return [file for file in ledger.files() if file not in history]
