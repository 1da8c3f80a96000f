"""Abstracts to time things on."""

import shutil
from collections.abc import Collection, Mapping
from itertools import cycle, islice
from pathlib import Path

import msgspec
import pyarrow as pa
from processes import CORES, Finished, chempipe

from chempipe.evaluation.gold_files import find_files
from chempipe.formats.read import open_bytes, read

FILE_SIZE = 30_000  # as in one of NLM's baseline files


class Abstract(msgspec.Struct):
    id: str
    title: str
    abstract: str


def abstracts(data: Path) -> list[Abstract]:
    found = []
    for path in find_files(data, ["text/pubmed-*.jsonl*"]):
        with open_bytes(path) as file:
            found += msgspec.json.Decoder(Abstract).decode_lines(file.read())
    return found


def write(texts: list[Abstract], count: int, folder: Path) -> list[Path]:
    """Write `count` abstracts. A repeat has its number in its title, so nothing can be reused."""
    folder.mkdir(parents=True)
    numbered = (
        Abstract(
            str(n + 1), a.title if n < len(texts) else f"{a.title} {n // len(texts)}", a.abstract
        )
        for n, a in enumerate(islice(cycle(texts), count))
    )
    paths = [folder / f"{number:04}.jsonl" for number in range(-(-count // FILE_SIZE))]
    for path in paths:
        path.write_bytes(msgspec.json.Encoder().encode_lines(islice(numbered, FILE_SIZE)))
    return paths


def passages(path: Path, count: int) -> pa.ListArray:
    table = pa.concat_tables(batch.documents for batch in read(path))
    return table["passages"].combine_chunks()[:count]


def annotate_copy(
    corpus: Path,
    *options: object,
    cores: Collection[int] = CORES,
    environment: Mapping[str, str] = {},
) -> Finished:
    """Annotate a fresh copy of an ingested corpus, which is left in `copy` beside it."""
    copy, out = corpus.with_name("copy"), corpus.with_name("out")
    for folder in copy, out:
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(corpus, copy)
    arguments = "annotate", "--corpus", copy, "--out", out, "--json", *options
    return chempipe(*arguments, cores=cores, environment=environment)
