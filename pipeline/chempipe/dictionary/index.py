"""A hash table from 64-bit keys to rows, filled and searched an array at a time."""

import numpy as np

from chempipe.buffers import Array, kernel

MISSING = -1


class Index:
    """Finds each key's row among `rows`. Of rows with equal keys, the first given is kept."""

    def __init__(self, keys: Array, rows: Array) -> None:
        self._keys = keys
        self._slots = np.full(2 << len(rows).bit_length(), MISSING, np.int32)
        _probe(self._slots, keys, keys[rows], rows.astype(np.int32))

    def find(self, keys: Array) -> Array:
        """The row of each key, or MISSING."""
        return _probe(self._slots, self._keys, keys, np.empty(0, np.int32))


@kernel
def _probe(slots: Array, known: Array, keys: Array, new_rows: Array) -> Array:
    """Look the keys up, and enter the missing ones if `new_rows` gives their rows."""
    found = np.empty(len(keys), np.int32)
    mask = len(slots) - 1
    for i in range(len(keys)):
        slot = np.int64(keys[i] >> np.uint64(34)) & mask
        while slots[slot] != MISSING and known[slots[slot]] != keys[i]:
            slot = (slot + 1) & mask
        if len(new_rows) and slots[slot] == MISSING:
            slots[slot] = new_rows[i]
        found[i] = slots[slot]
    return found
