"""The GPUs that this process may use, and how many workers fit, found without torch or CUDA."""

import importlib.util
import os
import runpy
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chempipe.errors import UsageError
from chempipe.progress import count, say
from chempipe.workers.limits import allowed_cores, allowed_memory

WORKER_BYTES = 2 * 2**30
WORKER_GPU_BYTES = 2_500_000_000  # one takes about 2 GB, and the rest is room for long documents
_LEAST_GPU_BYTES = 2_000_000_000
_PROBE_SECONDS = 120


class Driver(NamedTuple):
    cuda: int  # the latest major version of CUDA that it runs
    free: list[int]  # the bytes that are free on each visible GPU


def default_workers(gpus: Sequence[str] = ()) -> int:
    """Count the workers to start: one a core, as far as memory goes, and that of these GPUs.

    The GPUs get even shares of at least one, so the one with least free sets the limit.
    """
    limits = [allowed_cores(), allowed_memory() // WORKER_BYTES]
    limits += [len(gpus) * (_free_memory().get(gpu, 0) // WORKER_GPU_BYTES) for gpu in gpus]
    return max(1, len(gpus), min(limits))


def choose_gpus(asked: int | None) -> list[str]:
    """Choose entries for CUDA_VISIBLE_DEVICES: `asked` of them, or else all that can be used.

    A run that asked for no GPU does without those that are full or whose driver is too old.
    """
    if asked == 0:
        return []
    needed = _torch_cuda()
    free = _free_memory() if needed else {}
    why = "Check `nvidia-smi` and CUDA_VISIBLE_DEVICES"
    if not needed:
        why = "This build of torch has no CUDA: install one that has"
    elif free and _driver().cuda < needed:
        why = (
            f"The driver runs CUDA {_driver().cuda}, and this torch needs CUDA {needed}: "
            "update the driver or install a torch to match"
        )
        free = {}
        if not asked:
            say(f"{why}. The run uses the CPU.")
    if asked and asked > len(free):
        raise UsageError(
            f"--gpus {asked}: chempipe sees {count(len(free), 'GPU')}. {why}, or ask for fewer."
        )
    full = [gpu for gpu, size in free.items() if size < _LEAST_GPU_BYTES]
    roomy = [gpu for gpu in free if gpu not in full]
    if asked:
        return [*roomy, *full][:asked]
    for gpu in full:
        say(f"GPU {gpu} has only {free[gpu] / 1e9:.1f} GB free, and is not used.")
    return roomy


def is_default_gpu(gpu: str) -> bool:
    """Whether this process itself would compute on that GPU."""
    return gpu == next(iter(_free_memory()), None)


def share_out(gpus: Sequence[str], workers: int) -> list[str]:
    """Each worker's CUDA_VISIBLE_DEVICES."""
    return [gpus[worker % len(gpus)] if gpus else "" for worker in range(workers)]


def _free_memory() -> dict[str, int]:
    """The free bytes of each visible GPU, by its entry for CUDA_VISIBLE_DEVICES."""
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    if listed is None:
        return {str(index): size for index, size in enumerate(_driver().free)}
    entries = list(dict.fromkeys(filter(None, map(str.strip, listed.split(",")))))
    free = _driver().free if entries else []
    # CUDA stops at the first entry that is no device, and may count only one MIG instance.
    if free and all(entry.startswith("MIG-") for entry in entries):
        return dict.fromkeys(entries, min(free))
    return dict(zip(entries, free, strict=False))


@cache
def _driver() -> Driver:
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("gpu_probe.py"))]
    try:
        reply = subprocess.run(command, capture_output=True, check=True, timeout=_PROBE_SECONDS)
        cuda, *free = map(int, reply.stdout.split())
    except (subprocess.SubprocessError, ValueError):
        return Driver(0, [])
    return Driver(cuda, free)


def _torch_cuda() -> int:
    """The major version of CUDA that torch was built for, or 0."""
    spec = importlib.util.find_spec("torch")
    if not spec or not spec.origin:
        return 0
    version = runpy.run_path(str(Path(spec.origin).with_name("version.py"))).get("cuda")
    return int(version.partition(".")[0]) if version else 0
