"""Finding out that a GPU cannot be used: before any work, or after a CUDA error."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from chempipe.progress import say
from chempipe.workers.attempts import SetupError


def working_device(gpu: bool | None) -> str:
    """Choose torch's device. If `gpu` is None, that is a GPU only if a sum on it succeeds."""
    import torch

    if gpu is False or not (gpu or torch.cuda.device_count()):
        return "cpu"
    try:
        with warnings.catch_warnings(action="ignore"):  # the error repeats them
            torch.ones(1, device="cuda").add(1).item()
    except (RuntimeError, AssertionError) as error:
        cause = str(error).strip().partition("\n")[0]
        if gpu:
            raise SetupError(
                f"torch cannot use the GPU ({cause}). Check `nvidia-smi`, or give --gpus 0."
            ) from None
        say(f"torch cannot use the GPU ({cause}), so this worker uses the CPU.")
        return "cpu"
    return "cuda"


@contextmanager
def leaving_a_lost_gpu() -> Iterator[None]:
    """End this worker after a CUDA error that would fail all its later jobs too.

    Its nanny starts another, and the job moves. A process that nobody would replace stops the run.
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
