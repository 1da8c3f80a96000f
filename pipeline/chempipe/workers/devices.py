"""The cores and GPUs that this process may use, found without torch and without starting CUDA."""

import importlib.util
import os
import runpy
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from chempipe.errors import UsageError
from chempipe.progress import count

WORKER_BYTES = 2 * 2**30
WORKER_GPU_BYTES = 2_500_000_000  # one takes about 2 GB, and the rest is room for long documents

# The driver's own list respects containers, Slurm and MIG. Another process asks for it.
_LIST_MEMORY = """
from ctypes import CDLL, byref, c_int, c_size_t
driver, count, device = CDLL("libcuda.so.1"), c_int(), c_int()
driver.cuInit(0) or driver.cuDeviceGetCount(byref(count))
for index in range(count.value):
    size = c_size_t()
    driver.cuDeviceGet(byref(device), index) or driver.cuDeviceTotalMem_v2(byref(size), device)
    print(size.value)
"""


def allowed_cores() -> int:
    """Within CPU affinity and the cgroup's quota."""
    from dask.system import cpu_count

    return int(cpu_count())


def default_workers(gpus: int = 0) -> int:
    """One a core, as far as the memory of the machine or cgroup goes, and that of the GPUs.

    The first `gpus` get even shares of at least one, so the smallest sets the limit.
    """
    from distributed.system import memory_limit

    limits = [allowed_cores(), memory_limit() // WORKER_BYTES]
    limits += [gpus * (size // WORKER_GPU_BYTES) for size in _gpu_memory()[:gpus]] if gpus else []
    return max(1, gpus, min(limits))


def choose_gpus(asked: int | None) -> list[str]:
    """Entries for CUDA_VISIBLE_DEVICES: the first `asked`, or all of them."""
    if asked == 0:
        return []
    has_cuda = _torch_has_cuda()
    visible = _visible_gpus() if has_cuda else []
    if asked and asked > len(visible):
        why = (
            "Check `nvidia-smi` and CUDA_VISIBLE_DEVICES"
            if has_cuda
            else "This build of torch has no CUDA: install one that has"
        )
        raise UsageError(
            f"--gpus {asked}: chempipe sees {count(len(visible), 'GPU')}. {why}, or ask for fewer."
        )
    return visible[:asked]


def share_out(gpus: Sequence[str], workers: int) -> list[str]:
    """Each worker's CUDA_VISIBLE_DEVICES."""
    return [gpus[worker % len(gpus)] if gpus else "" for worker in range(workers)]


def _visible_gpus() -> list[str]:
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    if listed is None:
        return [str(index) for index in range(len(_gpu_memory()))]
    entries = list(dict.fromkeys(filter(None, map(str.strip, listed.split(",")))))
    found = len(_gpu_memory()) if entries else 0
    # CUDA stops at the first entry that is no device, and may count only one MIG instance.
    return entries if found and all(e.startswith("MIG-") for e in entries) else entries[:found]


@cache
def _gpu_memory() -> list[int]:
    """The bytes that each visible GPU has."""
    asked = subprocess.run([sys.executable, "-I", "-S", "-c", _LIST_MEMORY], capture_output=True)
    return [] if asked.returncode else list(map(int, asked.stdout.split()))


def _torch_has_cuda() -> bool:
    spec = importlib.util.find_spec("torch")
    if not spec or not spec.origin:
        return False
    return bool(runpy.run_path(str(Path(spec.origin).with_name("version.py"))).get("cuda"))
