"""Building text a column at a time. Arrow's kernels do the work, and release the GIL."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

Array = npt.NDArray[Any]

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029]
ONE_LINE = dict.fromkeys(map(chr, _CONTROLS), " ")
JSON_ESCAPES = {
    c: json.dumps(c)[1:-1] for c in map(chr, [92, 34, *range(32), 0x85, 0x2028, 0x2029])
}


def concat(*parts: pa.Array | Array | str) -> pa.StringArray:
    """Join columns, numbers and constants row by row. A null makes its row null."""
    columns = (p if isinstance(p, str) else pc.cast(p, pa.string()) for p in parts)
    return pc.binary_join_element_wise(*columns, "")


def rounded(scores: pa.FloatArray) -> pa.StringArray:
    """Scores to four places."""
    return concat(pc.round(scores.cast(pa.float64()), 4).cast(pa.float32()))


def gather(items: pa.StringArray, owners: Array, count: int, joiner: str = "") -> pa.StringArray:
    """Join the items of each of `count` owners, in their order."""
    if (owners[1:] < owners[:-1]).any():
        order = owners.argsort(kind="stable")
        items, owners = items.take(order), owners[order]
    borders = owners.searchsorted(np.arange(count + 1)).astype(np.int32)
    return pc.binary_join(pa.ListArray.from_arrays(borders, items), joiner)


def unnest(lists: pa.Array) -> tuple[Array, pa.Array]:
    """The items of lists or maps, end to end, and before them the row that owns each."""
    if pa.types.is_map(lists.type):
        lists = lists.cast(pa.list_(lists.type.field(0).type))
    return pc.list_parent_indices(lists).to_numpy(), lists.flatten()


def ranks(owners: Array) -> Array:
    """Each item's place among its owner's, given sorted owners."""
    places: Array = np.arange(len(owners)) - owners.searchsorted(owners)
    return places


def translate(strings: pa.StringArray, table: Mapping[str, str]) -> pa.StringArray:
    """Replace characters, in the table's order. Only those that occur cost a pass."""
    data = np.frombuffer(strings.buffers()[2] or b"", np.uint8)
    unusual = set(data[data - np.uint8(32) > 94].tobytes().decode(errors="ignore"))
    for character, replacement in table.items():
        if character in unusual or " " <= character <= "~":
            strings = pc.replace_substring(strings, character, replacement)
    return strings


def safe_ids(ids: pa.StringArray) -> pa.StringArray:
    """Ids that can start a line of PubTator."""
    return translate(ids, dict.fromkeys([*ONE_LINE, "|"], "_"))


def content(strings: pa.StringArray) -> memoryview:
    """The strings end to end, with no copy."""
    _, offsets, data = strings.buffers()
    borders = np.frombuffer(offsets, np.int32)[strings.offset :]
    return memoryview(data or b"")[borders[0] : borders[len(strings)]]
