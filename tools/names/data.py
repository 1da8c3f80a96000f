"""Reading the data folder's name tables and annotated corpora."""

import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from chempipe.entities.description import EntityType
from chempipe.evaluation.gold_files import find_files
from chempipe.formats.read import open_text, read


def rows(path: Path) -> Iterator[dict[str, str]]:
    """Read a tab-separated table with a header. Lines that start with # are comments."""
    with open_text(path) as file:
        lines = (line for line in file if not line.startswith("#"))
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def listed(cell: str) -> list[str]:
    return [item for item in cell.split("|") if item]


def annotated(
    data: Path, patterns: Sequence[str], type_: EntityType, called: str = ""
) -> Iterator[tuple[str, list[str]]]:
    """Yield the text and ids of a type's mentions, once for each article that has them.

    `called` is the corpora's name for the type, if not ours.
    """
    seen = set()
    for path in find_files(data, patterns):
        for batch in read(path):
            for document in batch.documents.select(["id", "annotations"]).to_pylist():
                for a in document["annotations"]:
                    key = document["id"].partition("_")[0], a["text"], a["concept"]
                    if a["type"] == (called or type_.name) and key not in seen:
                        seen.add(key)
                        yield a["text"], type_.ids.read(a["concept"] or "")


def learned_names(
    mentions: Iterator[tuple[str, list[str]]], concept_of: Callable[[str], str | None]
) -> dict[str, list[str]]:
    """Return for each concept the names that people gave it in most articles that have them.

    `concept_of` maps an annotated id to the concept that gets its names, or to None.
    """
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for text, ids in mentions:
        concepts = set(map(concept_of, ids))
        votes[text][concepts.pop() if len(concepts) == 1 else None] += 1
    names = defaultdict(list)
    for text, counts in sorted(votes.items()):
        [(concept, count)] = counts.most_common(1)
        if concept and 2 * count > counts.total():
            names[concept].append(text)
    return names
