"""Labelled documents, from any input format, CHEMDNER's native files or CoNLL."""

import glob
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from chempipe.errors import InputError
from chempipe.features.tagger import Tagged, Tagger
from chempipe.formats.read import open_text, read
from chempipe.schema import PASSAGE


class Label(NamedTuple):
    start: int
    end: int
    type: str
    concept: str = ""  # as the file spells it
    score: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Gold:
    ids: list[str]
    passages: pa.ListArray
    labels: list[list[Label]]  # one list a document
    tagged: Tagged | None = None  # the corpus's own tokens and features, if it has them

    def tag(self, tagger: Tagger) -> Tagged:
        return self.tagged or tagger.tag(self.passages)

    def renamed(self, types: Mapping[str, str]) -> "Gold":
        labels = [[m._replace(type=types.get(m.type, m.type)) for m in ms] for ms in self.labels]
        return replace(self, labels=labels)

    def types(self) -> tuple[str, ...]:
        return tuple(sorted({label.type for labels in self.labels for label in labels}))


def find_files(data: Path, patterns: Sequence[str]) -> list[Path]:
    files = []
    for pattern in patterns:
        path = data / pattern
        matches = glob.glob(pattern, root_dir=data, recursive=True)  # noqa: PTH207  (skips hidden)
        found = [data / m for m in sorted(matches) if (data / m).is_file()]
        if not found:
            raise InputError(f"{path}: no such file. Check --data, and the recipe's `files`.")
        files += found
    return files


def read_gold(paths: Sequence[Path]) -> Gold:
    ids: list[str] = []
    passages: list[pa.ListArray] = []
    labels: list[list[Label]] = []
    for path in paths:
        for part in [_read_chemdner(path)] if _is_chemdner(path) else _read_input(path):
            ids += part.ids
            passages.append(part.passages)
            labels += part.labels
    return Gold(ids=ids, passages=pa.concat_arrays(passages), labels=labels)


def _read_input(path: Path) -> list[Gold]:
    parts = []
    for batch in read(path):
        for rejection in batch.rejected:
            raise InputError(
                f"{path}: {rejection.place}: {rejection.reason}. Correct or remove it."
            )
        table = batch.documents.combine_chunks()
        labels = [
            [
                Label(
                    place["offset"],
                    place["offset"] + place["length"],
                    a["type"],
                    a["concept"] or "",
                )
                for a in annotations
                # BC5CDR's BioC repeats the parts of a composite mention.
                if a["type"] and ("CompositeRole", "IndividualMention") not in a["infons"]
                for place in a["locations"]
                if place["length"]
            ]
            for annotations in table["annotations"].to_pylist()
        ]
        passages = table["passages"].combine_chunks()
        parts.append(Gold(ids=table["id"].to_pylist(), passages=passages, labels=labels))
    return parts


def _annotations_beside(abstracts: Path) -> Path:
    return abstracts.with_name(abstracts.name.replace("abstracts.", "annotations."))


def _is_chemdner(path: Path) -> bool:
    return "abstracts.txt" in path.name and _annotations_beside(path).is_file()


def _read_chemdner(path: Path) -> Gold:
    """`*abstracts.txt` has id, title and abstract. In `*annotations.txt`, offsets start afresh in
    the abstract, and every class of name is a chemical."""
    texts = {id_: (title, abstract) for _, (id_, title, abstract) in rows(path, 3)}
    labels: dict[str, list[Label]] = {id_: [] for id_ in texts}
    annotations = _annotations_beside(path)
    for number, (id_, part, start, end, _, _) in rows(annotations, 6):
        if id_ not in texts or not (start + end).isdecimal():
            raise InputError(
                f"{annotations}: line {number} names no span of {path.name}. Correct it."
            )
        origin = 0 if part == "T" else len(texts[id_][0]) + 1
        if start != end:
            labels[id_].append(Label(origin + int(start), origin + int(end), "Chemical"))
    passages = [
        [(0, "title", title, ()), (len(title) + 1, "abstract", abstract, ())]
        for title, abstract in texts.values()
    ]
    return Gold(
        ids=list(texts),
        passages=pa.array(passages, pa.list_(PASSAGE)),
        labels=list(labels.values()),
    )


def rows(path: Path, columns: int) -> list[tuple[int, list[str]]]:
    """A tab-separated file's lines with their numbers, leaving out empty ones."""
    with open_text(path) as file:
        lines = [
            (n, line.rstrip("\r\n").split("\t")) for n, line in enumerate(file, 1) if line.strip()
        ]
    for number, fields in lines:
        if len(fields) != columns:
            raise InputError(
                f"{path}: line {number} has {len(fields)} columns, not {columns}. Correct it."
            )
    return lines
