"""After some CUDA errors a process can never use its GPU again, and would fail all its shards."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from chempipe.progress import say
from chempipe.workers.attempts import SetupError


@contextmanager
def leaving_a_lost_gpu() -> Iterator[None]:
    """If an error is of that kind, end this worker: its nanny starts another, and the job moves.

    A process that nobody would replace stops the run instead.
    """
    try:
        yield
    except Exception as error:
        if not _gpu_is_lost():
            raise
        cause = str(error).partition("\n")[0]
        if _has_nanny():
            with suppress(OSError):
                say(f"A worker lost its GPU ({cause}), and is replaced.")
            os._exit(1)
        raise SetupError(
            f"The GPU failed ({cause}). Finished work is kept: check `nvidia-smi`, restart any "
            "workers of your own, and run the same command again."
        ) from None


def _gpu_is_lost() -> bool:
    import torch

    try:
        if torch.cuda.is_initialized():  # type: ignore[no-untyped-call]
            torch.cuda.synchronize()  # an error that sticks is raised by every later call
    except RuntimeError:
        return True
    return False


def _has_nanny() -> bool:
    from distributed import get_worker

    try:
        return bool(get_worker().nanny)
    except ValueError:  # this is no worker
        return False
