"""What the ledger records. These classes are the stored format: see docs/corpus.md."""

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import numpy.typing as npt

from chempipe.corpus.parquet import Stored

Array = npt.NDArray[Any]
Mask = npt.NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class Shard:
    name: str  # the input's name and a number; exported files take it
    key: str  # the name and the run that ingested it: the `shard` column
    rows: int
    text_bytes: int
    file: Stored


@dataclass(frozen=True, kw_only=True)
class Source:
    """Where an input came from, and its place among the others."""

    name: str  # unique in the corpus, and safe in a file's name
    path: str
    nlm: str | None  # such as pubmed26n0001
    run: int
    position: int  # within the run
    size: int
    times: tuple[int, int]  # modified and changed: while they and the size hold, it is not read
    text_fields: tuple[str, ...] = ()  # the `--text-field`s that it is read with

    @property
    def key(self) -> str:
        return f"{self.name}@{self.run}"


@dataclass(frozen=True, kw_only=True)
class Input:
    source: Source
    sha256: str
    format: str
    keyed: bool
    shards: list[Shard]
    keys: Stored
    keys_version: int = 1
    deletions: int
    rejected: int
    rejections: Stored | None
    retired: int | None = None  # the run that replaced or removed it; only its keys then remain

    @property
    def rows(self) -> int:
        return sum(shard.rows for shard in self.shards)

    @property
    def files(self) -> list[Stored]:
        if self.retired:
            return [self.keys]
        rejections = [self.rejections] if self.rejections else []
        return [self.keys, *rejections, *(shard.file for shard in self.shards)]


@dataclass(frozen=True, kw_only=True)
class Method:
    """What annotated the corpus. Paths are for people; the rest are fingerprints."""

    model: str
    dictionary: str | None = None  # None for the bundled one
    model_checksum: str
    dictionary_checksum: str
    tagger: str  # covers the dictionary, the POS and chunk models, and the code's version
    annotator: str  # covers those and the model


@dataclass(frozen=True, kw_only=True)
class Mentions:
    file: Stored
    annotator: str
    run: int  # the last to add to the file
    rows: bytes  # `pack` of which of the shard's rows the file has


@dataclass(frozen=True, kw_only=True)
class Tags:
    file: Stored
    tagger: str


@dataclass(kw_only=True)
class Contents:
    id: str
    run: int = 0
    method: Method | None = None
    annotator_run: int = 0  # the last run to change `method.annotator`; 0.1.0 did not record it
    excluded: Stored | None = None
    excluded_for: str = ""  # a fingerprint of the inputs that it was worked out from
    inputs: dict[str, Input] = field(default_factory=dict)  # by `Source.key`
    mentions: dict[str, Mentions] = field(default_factory=dict)  # by `Shard.key`
    tags: dict[str, Tags] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # NLM files never read: name to path


def pack(mask: Mask) -> bytes:
    return zlib.compress(np.packbits(mask).tobytes())


def unpack(packed: bytes, rows: int) -> Mask:
    bits = np.frombuffer(zlib.decompress(packed), np.uint8)
    return np.unpackbits(bits, count=rows).view(np.bool_)
