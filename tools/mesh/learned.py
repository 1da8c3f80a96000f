"""Names and their ids, counted in annotated corpora. They serve linking and never tagging."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa

from chempipe.dictionary.entries import Entry, to_table
from chempipe.dictionary.keys import folded, normalise
from chempipe.dictionary.mesh import MESH_ID
from chempipe.dictionary.names import CHEMICAL, DISEASE, Rank
from tools.mesh.labels import read_labels
from tools.mesh.records import MeshRecord
from tools.mesh.retired import successors
from tools.mesh.vagueness import bags, is_vaguer

_MANY_UNDER = 8
# Disease, and Pathological Conditions, Signs and Symptoms.
_CATCH_ALL = ("MESH:D004194", "MESH:D013568")
_ACRONYM = re.compile(r".{1,4}|(?=.{,7}$)(?!.*\d{3}).*[A-Z].*[A-Z].*")


def learned_entries(
    data: Path, records: dict[str, MeshRecord], mesh: list[Entry], hold_out_dev: bool
) -> Iterator[Entry]:
    """The names of the training splits under `data`."""
    splits = ["bc5cdr/train", *([] if hold_out_dev else ["bc5cdr/dev"])]
    bc5cdr, others = (
        [data / f"gold/{split}.pubtator.gz" for split in group]
        for group in (splits, ["biored/train", "ncbi-disease/train"])
    )
    current = {id_: id_ for id_ in (id_.removeprefix("MESH:") for id_ in records)}
    current |= successors(bc5cdr + others, to_table(mesh), set(current))
    yield from habit_entries(bc5cdr, current, mesh)
    yield from annotated_entries(bc5cdr + others, current, mesh, _broad_headings(records))


def habit_entries(
    paths: list[Path], current: Mapping[str, str], mesh: list[Entry]
) -> Iterator[Entry]:
    """What BC5CDR's annotators chose most often. `current` maps each usable MeSH id to today's.

    A name that they could not link is entered with no id, unless MeSH has gained it since.
    """
    known = {entry.name.lower() for entry in mesh}
    for text, type_, concept, documents in _majorities(paths, current):
        if concept or text.lower() not in known:
            yield Entry(text, concept, type_, Rank.HABIT if documents > 1 else Rank.RARE_HABIT)


def annotated_entries(
    paths: list[Path], current: Mapping[str, str], mesh: list[Entry], broad: set[str]
) -> Iterator[Entry]:
    """What annotators chose most often, less what may have been true of their documents only.

    That is so of an acronym, and of a disease name that is vaguer than its concept. One that a
    single document has must hold a name of its concept, unless that is one of the `broad` ones.
    """
    found = [label for label in _majorities(paths, current) if label[2]]
    concepts = {id_ for label in found for id_ in label[2].split("|")}
    own = [entry for entry in mesh if entry.concept in concepts]
    bag = bags([*(entry.name for entry in own), *(label[0] for label in found)])
    own_names = defaultdict(list)
    for entry in own:
        own_names[entry.concept].append(bag[entry.name])
    for text, type_, concept, documents in found:
        words, names = bag[text], own_names[concept]
        attested = documents > 1 or concept in broad or any(name <= words for name in names)
        sound = type_ != DISEASE or (attested and not is_vaguer(words, names))
        if sound and names and concept not in _CATCH_ALL and not _ACRONYM.fullmatch(text):
            yield Entry(text, concept, type_, Rank.ANNOTATED)


def _broad_headings(records: dict[str, MeshRecord]) -> set[str]:
    """The descriptors that have many others under them."""
    places = {place: r.id for r in records.values() for place in r.parents if ":" not in place}
    under = Counter(place[:end] for place in places for end in range(3, len(place), 4))
    return {id_ for place, id_ in places.items() if under[place] >= _MANY_UNDER}


def _majorities(
    paths: list[Path], current: Mapping[str, str]
) -> Iterator[tuple[str, int, str, int]]:
    """Each name that has one concept in at least half its documents: with it, and how many."""
    labels = [label for path in paths for label in read_labels(path)]
    normal = normalise(folded(pa.array([label[0] for label in labels], pa.string())))
    votes: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    spellings: dict[tuple[str, int], dict[str, None]] = defaultdict(dict)
    for key, (text, type_, field) in zip(normal.to_pylist(), labels, strict=True):
        ids = [current.get(id_) for id_ in MESH_ID.findall(field)]
        if all(ids) and (ids or field == "-1"):
            if type_ == CHEMICAL:  # coumarin is one of the coumarins
                key += "s" * text.endswith("s")
            name = (text if len(key) <= 5 else key, type_)
            votes[name]["|".join(f"MESH:{id_}" for id_ in dict.fromkeys(ids))] += 1
            spellings[name][text] = None
    for name, counts in sorted(votes.items(), key=lambda item: -item[1].total()):
        [(concept, documents)] = counts.most_common(1)
        if 2 * documents >= counts.total():
            for text in spellings[name]:
                yield text, name[1], concept, documents
