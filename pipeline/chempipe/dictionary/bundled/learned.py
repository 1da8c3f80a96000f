"""Names and their ids, counted in annotated corpora. They serve linking and never tagging."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.entries import Entry
from chempipe.dictionary.keys import folded, normalise
from chempipe.dictionary.mesh import MESH_ID
from chempipe.dictionary.names import CHEMICAL, DISEASE, PROTEIN, Rank
from chempipe.formats.read import read

_TYPES = {
    **dict.fromkeys(["Chemical", "ChemicalEntity"], CHEMICAL),
    **dict.fromkeys(["Disease", "DiseaseOrPhenotypicFeature"], DISEASE),
}
_LONGEST = 80


def annotated_entries(
    paths: list[Path], current: Mapping[str, str], mesh: list[Entry], best: Rank
) -> Iterator[Entry]:
    """What people chose most often. `current` maps each usable MeSH id to today's.

    A name that they could not link is entered with no id, unless MeSH has gained it since.
    """
    known = {entry.name.lower() for entry in mesh}
    for text, type_, concept, documents in _majorities(paths, current):
        if concept or text.lower() not in known:
            yield Entry(text, concept, type_, best if documents > 1 else Rank.SELDOM)


def predicted_entries(
    paths: list[Path], current: Mapping[str, str], mesh: list[Entry]
) -> Iterator[Entry]:
    """What a machine chose most often, less its usual slips: rare syndromes and the wrong type."""
    types = {entry.concept: CHEMICAL if entry.type == PROTEIN else entry.type for entry in mesh}
    for text, type_, concept, documents in _majorities(paths, current):
        if types.get(concept) == type_ and (type_ == CHEMICAL or concept.startswith("MESH:D")):
            yield Entry(text, concept, type_, Rank.PREDICTED if documents > 1 else Rank.LOOSE)


def _labels(path: Path) -> Iterator[tuple[str, int, str]]:
    """The text, type and id field of the mentions, once for each document that has them."""
    for batch in read(path):
        lists = batch.documents["annotations"].combine_chunks()
        fields = [pc.struct_field(lists.flatten(), name) for name in ("text", "type", "concept")]
        columns = [column.to_pylist() for column in (pc.list_parent_indices(lists), *fields)]
        for _, text, type_, concept in dict.fromkeys(zip(*columns, strict=True)):
            if type_ in _TYPES and concept and len(text) <= _LONGEST:
                yield text, _TYPES[type_], concept


def _majorities(
    paths: list[Path], current: Mapping[str, str]
) -> Iterator[tuple[str, int, str, int]]:
    """Each name that has one concept in at least half its documents: with it, and how many."""
    labels = [label for path in paths for label in _labels(path)]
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
