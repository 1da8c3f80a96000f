"""What the ledger records. These classes are the stored format: see docs/corpus.md."""

import zlib
from dataclasses import dataclass, field
from typing import Any, ClassVar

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
    has_license: bool = False  # the column, which release 0.1.0 did not store


@dataclass(frozen=True, kw_only=True)
class Source:
    """Where an input came from, and its place among the others. See `members.File` too."""

    name: str  # unique in the corpus, and safe in a file's name
    path: str  # of a bundle, the folder that holds all its files
    nlm: str | None  # such as pubmed26n0001
    run: int
    position: int  # within the run
    size: int = 0
    stamp: str = ""
    times: tuple[int, int] | None = None  # the stamp, as release 0.1.0 stored it
    archive: str = ""
    input_format: str = ""
    text_fields: tuple[str, ...] = ()  # the `--text-field`s that it is read with

    @property
    def key(self) -> str:
        return f"{self.name}@{self.run}"

    @property
    def order(self) -> int:
        """A number that is higher for what was ingested later."""
        return self.order_of(self.run, self.position)

    @staticmethod
    def order_of(run: int, position: int) -> int:
        return run << 32 | position


@dataclass(frozen=True, kw_only=True)
class Input:
    """One file, or a bundle of small files that share shards."""

    source: Source
    sha256: str
    format: str
    keyed: bool  # whether all its records are PubMed's, which replace one another
    partly_keyed: bool = False  # whether, otherwise, some of them have keys
    shards: list[Shard]
    keys: Stored
    keys_version: int = 1
    deletions: int
    rejected: int
    rejections: Stored | None
    digest: int = 0
    expanded: int = 0
    bundle: bool = False
    members: Stored | None = None  # a bundle's files; once it is retired, those that left with it
    file_count: int = 1
    retired: int | None = None  # the run that replaced or removed it; its text has then gone

    @property
    def rows(self) -> int:
        return sum(shard.rows for shard in self.shards)

    @property
    def files(self) -> list[Stored]:
        lasting = [self.keys, *filter(None, [self.members])]
        if self.retired:
            return lasting
        rejections = [self.rejections] if self.rejections else []
        return [*lasting, *rejections, *(shard.file for shard in self.shards)]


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
    FORMAT: ClassVar[int] = 2  # in version 1, every field that has a default may be missing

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
