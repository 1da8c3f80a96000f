"""Names and their ids, counted in annotated corpora. They serve linking and never tagging."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from chempipe.dictionary.entries import Entry
from chempipe.dictionary.keys import folded, normalise
from chempipe.dictionary.mesh import MESH_ID
from chempipe.dictionary.store import CHEMICAL, DISEASE, Rank
from chempipe.formats.read import read

_TYPES = {
    **dict.fromkeys(["Chemical", "ChemicalEntity"], CHEMICAL),
    **dict.fromkeys(["Disease", "DiseaseOrPhenotypicFeature"], DISEASE),
}
_LONGEST = 80


def _labels(path: Path) -> Iterator[tuple[str, int, str]]:
    """The text, type and id field of the mentions, once for each document that has them."""
    for batch in read(path):
        annotations = batch.documents["annotations"].combine_chunks()
        columns = [
            pc.struct_field(annotations.flatten(), name) for name in ("text", "type", "concept")
        ]
        rows = zip(
            *(c.to_pylist() for c in [pc.list_parent_indices(annotations), *columns]), strict=True
        )
        for _, text, type_, concept in dict.fromkeys(rows):
            if type_ in _TYPES and concept and len(text) <= _LONGEST:
                yield text, _TYPES[type_], concept


def learned_entries(
    paths: Iterable[Path], current: Mapping[str, str], rank: Rank, least: int = 1
) -> Iterator[Entry]:
    """Each name with the id that it has in most documents, and in at least `least` of them.

    `current` maps every usable MeSH id to today's. A name that annotators gave `-1` has no id.
    """
    labels = [label for path in paths for label in _labels(path)]
    normal = normalise(folded(pa.array([text for text, _, _ in labels], pa.string()))).to_pylist()
    votes: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    spellings: dict[tuple[str, int], dict[str, None]] = defaultdict(dict)
    for key, (text, type_, field) in zip(normal, labels, strict=True):
        ids = [current.get(found[0]) for found in re.finditer(MESH_ID, field)]
        if all(ids) and (ids or field == "-1"):
            name = (text if len(key) <= 5 else key, type_)
            votes[name]["|".join(f"MESH:{id_}" for id_ in dict.fromkeys(ids))] += 1
            spellings[name][text] = None
    for name, counts in sorted(votes.items(), key=lambda item: -item[1].total()):
        [(concept, count)] = counts.most_common(1)
        if count >= least and count >= SHARE * counts.total():
            for text in spellings[name]:
                yield Entry(text, concept, name[1], rank)


SHARE = 0.5
