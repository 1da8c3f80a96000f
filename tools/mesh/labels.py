"""The chemicals and diseases of an annotated corpus."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow.compute as pc

from chempipe.dictionary.names import CHEMICAL, DISEASE
from chempipe.formats.read import read

_TYPES = {
    **dict.fromkeys(["Chemical", "ChemicalEntity"], CHEMICAL),
    **dict.fromkeys(["Disease", "DiseaseOrPhenotypicFeature"], DISEASE),
}
_LONGEST = 80


def read_labels(path: Path) -> Iterator[tuple[str, int, str]]:
    """The text, type and id field of the mentions, once for each document that has them."""
    for batch in read(path):
        lists = batch.documents["annotations"].combine_chunks()
        fields = [pc.struct_field(lists.flatten(), name) for name in ("text", "type", "concept")]
        columns = [column.to_pylist() for column in (pc.list_parent_indices(lists), *fields)]
        for _, text, type_, concept in dict.fromkeys(zip(*columns, strict=True)):
            if type_ in _TYPES and concept and len(text) <= _LONGEST:
                yield text, _TYPES[type_], concept
