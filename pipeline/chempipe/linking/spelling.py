"""Keys under which variant spellings of a name meet."""

import numpy as np
import pyarrow as pa

from chempipe.buffers import Array, kernel, string_buffers

_BASE = np.uint64(0x9E3779B97F4A7C15)
_SOUNDS = np.arange(256, dtype=np.uint8)
_SOUNDS[65:91] += 32
_SOUNDS[list(b"ykzYKZ")] = list(b"icsics")


def spelling_keys(normal: pa.StringArray) -> Array:
    """Hash normal forms so that `sulphasalazine` meets `sulfasalazin`, and `tumour` `tumor`."""
    return _keys(*string_buffers(normal), _SOUNDS)


@kernel
def _keys(offsets: Array, data: Array, sounds: Array) -> Array:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for name in range(len(keys)):
        key, previous, stop = np.uint64(0), 0, offsets[name + 1]
        for at in range(offsets[name], stop):
            letter = int(sounds[data[at]])
            following = data[at + 1] if at + 1 < stop else 32
            if following == 32 and previous == 0:  # a lone letter: vitamin K is not vitamin C
                letter = int(data[at]) | 32
            if letter == 112 and following == 104:  # ph
                letter = 102
            silent = (
                letter == 32
                or (letter == previous and letter >= 97 and letter != 105)  # but not factor ii
                or (letter == 104 and previous in (99, 102, 114, 116))  # ch ph rh th
                or (following == 101 and letter in (97, 111))  # ae oe
                or (letter == 117 and previous == 111)  # ou
                or (letter == 101 and following == 32 and previous >= 97)  # a final e
            )
            if not silent:
                key = (key + np.uint64(letter)) * _BASE
            previous = 0 if letter == 32 else previous if silent else letter
        keys[name] = key ^ key >> np.uint64(29)
    return keys
