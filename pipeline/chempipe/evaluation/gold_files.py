"""Finding and reading labelled documents: any input format, or CHEMDNER's native files."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from chempipe.errors import InputError
from chempipe.evaluation.gold import Gold, Label
from chempipe.formats.read import open_text, read
from chempipe.schema import PASSAGE

# What lies beside data, and is never meant by a wildcard.
_NOT_DATA = re.compile(r"readme(\..*)?|manifest\.json|.*\.(md5|documents\.txt)", re.IGNORECASE)
_LABELLED_FORMATS = ("pubtator", "bioc-xml", "bioc-json")
_PUNCTUATION = re.compile(r"\W")


def find_files(data: Path, patterns: Sequence[str]) -> list[Path]:
    """Each file once, however many patterns match it."""
    files = []
    for pattern in patterns:
        path = data / pattern
        matches = glob.glob(pattern, root_dir=data, recursive=True)  # noqa: PTH207  (skips hidden)
        wanted = [data / m for m in sorted(matches) if not _NOT_DATA.fullmatch(Path(m).name)]
        found = [path] if path.is_file() else [file for file in wanted if file.is_file()]
        if not found:
            raise InputError(f"{path}: no such file. Check --data, and the recipe's `files`.")
        files += found
    return list(dict.fromkeys(files))


def annotation_files(paths: Sequence[Path]) -> list[Path]:
    """The files that hold these files' labels, where CHEMDNER keeps them apart."""
    return [_annotations_beside(path) for path in paths if _is_chemdner(path)]


def read_gold(paths: Sequence[Path], *, checked: bool = False) -> Gold:
    """With `checked`, every file must be able to hold labels, and every label fit its text."""
    ids: list[str] = []
    passages: list[pa.ListArray] = []
    labels: list[list[Label]] = []
    beside = annotation_files(paths)
    for path in (path for path in paths if path not in beside):
        for part in (_read_chemdner if _is_chemdner(path) else _read_input)(path, checked):
            ids += part.ids
            passages.append(part.passages)
            labels += part.labels
    return Gold(ids=ids, passages=pa.concat_arrays(passages), labels=labels)


def _check_span(
    place: str, passages: Sequence[Mapping[str, Any]], start: int, end: int, text: str
) -> None:
    """Refuse a mention that is not at its offsets. Punctuation may differ, as in public corpora."""
    found = " ".join(
        p["text"][max(start - p["offset"], 0) : end - p["offset"]]
        for p in passages
        if p["offset"] < end and start < p["offset"] + len(p["text"])
    )
    same = _PUNCTUATION.sub("", text).lower() in _PUNCTUATION.sub("", found).lower()
    if not found or not (same or _is_folded(found, text)):
        raise InputError(
            f"{place}: the mention {text!r} is at {start} to {end}, where the text has "
            f"{repr(found[:80]) if found else 'nothing'}. Correct the offsets: they count "
            "characters, not bytes."
        )


def _is_folded(original: str, text: str) -> bool:
    """Whether `text` is `original` in ASCII, letter for letter, as PubTator3 writes a for α."""
    pairs = zip(original, text, strict=False)
    folded = all(a == b or (b.isascii() and not a.isascii()) for a, b in pairs)
    return folded and len(original) == len(text)


def _read_input(path: Path, checked: bool) -> list[Gold]:
    parts = []
    for batch in read(path):
        if checked and batch.format not in _LABELLED_FORMATS:
            raise InputError(
                f"{path}: read as {batch.format}, which holds no annotations. "
                "Give PubTator or BioC in its place, or leave it out."
            )
        for rejection in batch.rejected:
            raise InputError(
                f"{path}: {rejection.place}: {rejection.reason}. Correct or remove it."
            )
        table = batch.documents.combine_chunks()
        ids, passages = table["id"].to_pylist(), table["passages"].combine_chunks()
        labels = []
        for id_, own, annotations in zip(
            ids, passages, table["annotations"].to_pylist(), strict=True
        ):
            found = list(_labels(annotations))
            texts = own.as_py() if checked else []
            for label, text in found if checked else ():
                _check_span(f"{path}: document {id_}", texts, label.start, label.end, text)
            labels.append([label for label, _ in found])
        parts.append(Gold(ids=ids, passages=passages, labels=labels))
    return parts


def _labels(annotations: Sequence[Mapping[str, Any]]) -> Iterator[tuple[Label, str]]:
    """Each label with its text, which is empty for a part of a discontinuous mention."""
    for a in annotations:
        # BC5CDR's BioC repeats the parts of a composite mention.
        if a["type"] and ("CompositeRole", "IndividualMention") not in a["infons"]:
            text = (a["text"] or "") if len(a["locations"]) == 1 else ""
            for place in a["locations"]:
                start, length = place["offset"], place["length"]
                if length:
                    yield Label(start, start + length, a["type"], a["concept"] or ""), text


def _annotations_beside(abstracts: Path) -> Path:
    return abstracts.with_name(abstracts.name.replace("abstracts.", "annotations."))


def _is_chemdner(path: Path) -> bool:
    return "abstracts.txt" in path.name and _annotations_beside(path).is_file()


def _read_chemdner(path: Path, checked: bool) -> list[Gold]:
    """`*abstracts.txt` has id, title and abstract. In `*annotations.txt`, offsets start afresh in
    the abstract, and every class of name is a chemical."""
    texts = {id_: (title, abstract) for _, (id_, title, abstract) in rows(path, 3)}
    labels: dict[str, list[Label]] = {id_: [] for id_ in texts}
    annotations = _annotations_beside(path)
    for number, (id_, part, start, end, text, _) in rows(annotations, 6):
        if id_ not in texts or not (start.isdecimal() and end.isdecimal()):
            raise InputError(
                f"{annotations}: line {number} names no span of {path.name}. Correct it."
            )
        origin = 0 if part == "T" else len(texts[id_][0]) + 1
        if start != end:
            if checked:
                own = [{"offset": 0, "text": texts[id_][part != "T"]}]
                _check_span(f"{annotations}: line {number}", own, int(start), int(end), text)
            labels[id_].append(Label(origin + int(start), origin + int(end), "Chemical"))
    passages = [
        [(0, "title", title, ()), (len(title) + 1, "abstract", abstract, ())]
        for title, abstract in texts.values()
    ]
    documents = pa.array(passages, pa.list_(PASSAGE))
    return [Gold(ids=list(texts), passages=documents, labels=list(labels.values()))]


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
