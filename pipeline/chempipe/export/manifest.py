"""manifest.json: what an output folder holds. While a run changes it, a journal stands in."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from chempipe.corpus.journal import Journal, decode
from chempipe.errors import ChempipeError
from chempipe.formats.write.options import Options

MANIFEST = "manifest.json"
JOURNAL = ".chempipe-export.jsonl"
DELETED_IDS = "deleted.txt"
EDITED = ".edited"  # ends the name of a file that was set aside; `-2` and so on may follow
_SET_ASIDE = re.compile(rf"{re.escape(EDITED)}(-[0-9]+)?$")
_SEAL = "seal"
_GENERATOR = b'"generator": "chempipe"'


@dataclass(frozen=True, kw_only=True)
class Exported:
    size: int
    sha256: str
    modified: int  # in nanoseconds: a file that has been touched has its checksum checked
    fingerprint: str = ""  # of all that it was made from
    format: str | None = None  # None for a map of ids, or the list of deleted ones
    documents: int = 0
    mentions: int = 0
    left_out: int = 0  # of the input's own annotations and relations
    map: str | None = None


@dataclass(kw_only=True)
class Holdings:
    FORMAT: ClassVar[int] = 1

    corpus: str  # its id
    changed_since: int | None = None
    formats: dict[str, Options] = field(default_factory=dict)
    files: dict[str, Exported] = field(default_factory=dict)
    # The checksums of our older files, which a crash may have left under the names of newer ones.
    replacing: dict[str, str] = field(default_factory=dict)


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
        edited = (path.name for path in folder.iterdir() if _SET_ASIDE.search(path.name))
        return {MANIFEST, *journal.state.files, *edited}
    return set()


def encode_manifest(holdings: Holdings, summary: dict[str, Any]) -> bytes:
    fields = {"generator": "chempipe", "format": holdings.FORMAT, **summary, **vars(holdings)}
    fields["files"] = dict(sorted(holdings.files.items()))
    del fields["replacing"]
    return _sealed(msgspec.to_builtins(fields))


def is_sealed(manifest: bytes) -> bool:
    """Whether a manifest is as chempipe wrote it. One of release 0.1.0, with no seal, counts."""
    try:
        fields = dict(json.loads(manifest))
    except (ValueError, TypeError):
        return False
    return fields.pop(_SEAL, None) is None or _sealed(fields) == manifest


def _sealed(fields: dict[str, Any]) -> bytes:
    seal = hashlib.sha256(json.dumps(fields).encode()).hexdigest()[:16]
    return json.dumps(fields | {_SEAL: seal}, indent=1).encode() + b"\n"
