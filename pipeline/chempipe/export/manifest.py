"""manifest.json: what an output folder holds. While a run changes it, a journal stands in."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from chempipe.corpus.journal import FORMAT, Journal, decode
from chempipe.errors import ChempipeError
from chempipe.formats.write.options import Options

MANIFEST = "manifest.json"
JOURNAL = ".chempipe-export.jsonl"
DELETED_IDS = "deleted.txt"
_GENERATOR = b'"generator": "chempipe"'


@dataclass(frozen=True, kw_only=True)
class Exported:
    size: int
    sha256: str
    modified: int  # in nanoseconds: a file that has been touched is written again
    fingerprint: str = ""  # of all that it was made from
    format: str | None = None  # None for a map of ids, or the list of deleted ones
    documents: int = 0
    mentions: int = 0
    left_out: int = 0  # of the input's own annotations and relations
    map: str | None = None


@dataclass(kw_only=True)
class Holdings:
    corpus: str  # its id
    changed_since: int | None = None
    formats: dict[str, Options] = field(default_factory=dict)
    files: dict[str, Exported] = field(default_factory=dict)


def read_holdings(folder: Path) -> Journal[Holdings] | None:
    """None if chempipe has not exported here."""
    if (folder / JOURNAL).is_file():
        return Journal.read(folder / JOURNAL, Holdings)
    path = folder / MANIFEST
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if _GENERATOR not in (start := file.read(100)):
            return None
        return Journal(folder / JOURNAL, decode(path, [start + file.read()], Holdings))


def exported_names(folder: Path, corpus: str | None = None) -> set[str]:
    """What the corpus with this id exported here, or what any did."""
    try:
        journal = read_holdings(folder)
    except ChempipeError:  # which files are ours is unknown, so none is taken for an input unasked
        return set() if corpus else {path.name for path in folder.iterdir() if path.is_file()}
    if journal and corpus in (None, journal.state.corpus):
        return {MANIFEST, *journal.state.files}
    return set()


def encode_manifest(holdings: Holdings, summary: dict[str, Any]) -> bytes:
    fields = {"generator": "chempipe", "format": FORMAT, **summary, **vars(holdings)}
    fields["files"] = dict(sorted(holdings.files.items()))
    return json.dumps(msgspec.to_builtins(fields), indent=1).encode() + b"\n"
