"""Zero-copy views of Arrow arrays, and the decorator for the compiled loops that read them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
import numpy.typing as npt
import pyarrow as pa

from chempipe.kernel_cache import keep_compiled

Array = npt.NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile with numba. Its cache misses edits to other files: keep a kernel with its callees."""
    return cast(_Function, keep_compiled(numba.njit(nogil=True, error_model="numpy")(function)))


def vector_kernel(function: _Function) -> _Function:
    """Like `kernel`, for arithmetic on finite numbers that may be reordered to use SIMD."""
    compile_ = numba.njit(nogil=True, error_model="numpy", fastmath=True)
    return cast(_Function, keep_compiled(compile_(function)))


def string_buffers(strings: pa.StringArray) -> tuple[Array, Array]:
    """Return (offsets, UTF-8 bytes): string i is `data[offsets[i]:offsets[i + 1]]`.

    Both are read-only whatever their source, so that a kernel is compiled only once.
    """
    _, offset_buffer, data_buffer = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(strings) + 1, 4 * strings.offset)
    data = np.frombuffer(data_buffer or b"", np.uint8)
    offsets.flags.writeable = data.flags.writeable = False
    return offsets, data


def string_array(offsets: Array, data: Array) -> pa.StringArray:
    """The inverse of `string_buffers`."""
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


def list_offsets(lists: pa.ListArray) -> Array:
    """Where each list starts in `lists.flatten()`, and where the last one ends."""
    offsets: Array = lists.offsets.to_numpy()
    return cast(Array, offsets - offsets[0])


def offsets_of(lengths: Array) -> Array:
    """Where runs of these lengths start when laid end to end, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> Array:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    items: Array = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1], dtype="i4")
    return items


def cut(offsets: Array, size: int) -> list[int]:
    """Group consecutive runs into about equal parts of about `size` items. Return the borders."""
    total = int(offsets[-1] - offsets[0])
    goals = np.linspace(offsets[0], offsets[-1], -(-total // size) + 1)[1:-1]
    return sorted({0, *np.searchsorted(offsets, goals).tolist(), len(offsets) - 1})
