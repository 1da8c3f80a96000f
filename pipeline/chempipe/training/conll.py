"""CoNLL corpora, which bring their own tokens, sentences and perhaps features."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from chempipe.errors import InputError
from chempipe.evaluation.gold import Gold, Label
from chempipe.features.tagger import LABELS, Tagged, Tagger
from chempipe.formats.read import open_text
from chempipe.schema import PASSAGE
from chempipe.text.tokens import given_tokens

Sentence = list[dict[str, str]]

_CONTINUING, _CLOSING = ("I", "M", "E", "L"), ("E", "L", "S", "U")  # of BIO, BIOES, BMES and BILOU


def is_conll(path: Path) -> bool:
    return ".conll" in path.suffixes


def read_conll(paths: Sequence[Path], columns: Sequence[str]) -> list[list[Sentence]]:
    """Documents of sentences of rows. `columns` names each one."""
    if not {"token", "label"} <= set(columns):
        raise InputError(
            f'{paths[0]}: `columns` must name "token" and "label". Correct the recipe.'
        )
    return [document for path in paths for document in _documents(path, columns)]


def conll_gold(documents: Sequence[list[Sentence]], tagger: Tagger) -> Gold:
    """The tagger makes the features that have no column."""
    tokens = given_tokens([[[row["token"] for row in s] for s in d] for d in documents])
    rows = [row for document in documents for sentence in document for row in sentence]
    tags = tagger.features(tokens)
    for kind in LABELS.keys() & (rows[0] if rows else ()):
        # Jochem's tags name no type, as all that it holds are chemicals.
        numbers = {label: number for number, label in enumerate(LABELS[kind])}
        numbers |= {p: numbers[f"{p}-Chemical"] for p in "BI" if f"{p}-Chemical" in numbers}
        tags[kind] = np.array([numbers.get(row[kind], len(LABELS[kind])) for row in rows], np.int8)

    labels: list[list[Label]] = []
    opens = set(tokens.sentences.tolist())
    for first, stop in pairwise(tokens.documents.tolist()):
        found: list[Label] = []
        open_type = ""
        for token in range(first, stop):
            prefix, _, kind = rows[token]["label"].partition("-")
            if prefix in _CONTINUING and kind and kind == open_type and token not in opens:
                found[-1] = found[-1]._replace(end=int(tokens.end[token]))
            elif kind:
                found.append(Label(int(tokens.start[token]), int(tokens.end[token]), kind))
            open_type = "" if prefix in _CLOSING else kind
        labels.append(found)
    texts = [[(0, "text", text, ())] for text in tokens.text.to_pylist()]
    passages = pa.array(texts, pa.list_(PASSAGE))
    return Gold(
        ids=[str(number) for number in range(1, len(documents) + 1)],
        passages=passages,
        labels=labels,
        tagged=Tagged(passages=passages, tokens=tokens, tags=tags),
    )


def _documents(path: Path, columns: Sequence[str]) -> list[list[Sentence]]:
    """-DOCSTART- lines part documents, or NAME.documents.txt gives each one's sentence count."""
    documents: list[list[Sentence]] = [[[]]]
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            fields = line.strip().split("\t") if "\t" in line.strip() else line.split()
            if line.startswith("-DOCSTART-"):
                documents.append([[]])
            elif not fields:
                documents[-1].append([])
            elif len(fields) != len(columns) or not fields[columns.index("token")]:
                raise InputError(
                    f"{path}: line {number} has {len(fields)} columns, and the recipe names "
                    f"{len(columns)}: {', '.join(columns)}. Correct its `columns`."
                )
            else:
                documents[-1][-1].append(dict(zip(columns, fields, strict=True)))
    documents = [kept for document in documents if (kept := [s for s in document if s])]
    sidecar = path.with_name(path.name.partition(".conll")[0] + ".documents.txt")
    if not sidecar.is_file():
        return documents
    sentences = [sentence for document in documents for sentence in document]
    with open_text(sidecar) as file:
        counts = file.read().split()
    if not all(map(str.isdecimal, counts)) or sum(map(int, counts)) != len(sentences):
        raise InputError(
            f"{sidecar}: its numbers must add up to the {len(sentences)} sentences of {path.name}."
        )
    return [sentences[a:b] for a, b in pairwise(np.cumsum([0, *map(int, counts)]))]
