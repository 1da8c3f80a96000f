"""Runs of unequal length, such as sentences, as a few padded rectangles."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from chempipe.buffers import Array, ranges

# The padded places that cost as much as starting another rectangle.
_SLACK = {"cpu": 400, "cuda": 30_000}


def tensor(array: Array, device: torch.device) -> Tensor:
    """Copy to a GPU without waiting for it: among many workers, each wait costs a time slice."""
    host = torch.from_numpy(array)
    return host.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else host


def in_steps(product: Callable[[Tensor], Tensor], rows: Tensor, step: int) -> Tensor:
    """`product(rows)`, padded on a CPU to a multiple of `step` rows.

    oneDNN compiles a bf16 product for each number of rows, which takes longer than a short text.
    """
    if not rows.is_cpu or not len(rows) % step:
        return product(rows)
    return product(torch.cat([rows, rows.new_zeros(-len(rows) % step, rows.shape[1])]))[: len(rows)]


class Buckets:
    """A layout for the runs between `borders`. Padding repeats a run's last item."""

    def __init__(self, borders: Array, device: torch.device, *, backwards: bool = False) -> None:
        lengths = np.diff(borders)
        self.order = np.argsort(-lengths, kind="stable")  # the runs, as the rectangles hold them
        self.lengths: list[Array] = []
        sources, widths = [], []
        rest = self.order
        while len(rest):
            width = lengths[rest[0]]
            padding = np.cumsum(width - lengths[rest])
            runs, rest = np.split(rest, [np.searchsorted(padding, _SLACK[device.type], "right")])
            steps = np.minimum(np.arange(width, dtype=np.int32), lengths[runs, None] - 1)
            source = (
                borders[runs + 1, None] - 1 - steps if backwards else borders[runs, None] + steps
            )
            sources.append(source.ravel())
            widths.append(np.full(len(runs), width))
            self.lengths.append(lengths[runs])
        self._source = tensor(np.concatenate(sources), device)

        width_of = np.concatenate(widths)
        origins = np.empty(len(lengths), np.int32)
        origins[self.order] = np.cumsum(width_of) - width_of
        places = -ranges(1 - origins - lengths, lengths) if backwards else ranges(origins, lengths)
        self._places = tensor(places, device)

    def pad(self, items: Tensor) -> list[Tensor]:
        """[items, size] to rectangles of [runs, width, size]."""
        shapes = [(len(n), n[0], items.shape[1]) for n in self.lengths]
        parts = torch.split(items.index_select(0, self._source), [n * w for n, w, _ in shapes])
        return [part.view(shape) for part, shape in zip(parts, shapes, strict=True)]

    def unpad(self, rectangles: list[Tensor]) -> Tensor:
        """Rectangles of [runs, width, size] to [items, size]."""
        flat = [rectangle.flatten(0, 1) for rectangle in rectangles]
        return (torch.cat(flat) if len(flat) > 1 else flat[0]).index_select(0, self._places)
