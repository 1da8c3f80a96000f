"""The cores and GPUs that this process may use, found without torch and without starting CUDA."""

import importlib.util
import os
import runpy
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from chempipe.errors import UsageError
from chempipe.progress import count

WORKER_BYTES = 2 * 2**30

# The driver's own count respects containers, Slurm and MIG. Another process asks for it.
_COUNT = """
import ctypes
driver, count = ctypes.CDLL("libcuda.so.1"), ctypes.c_int()
driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
print(count.value)
"""


def allowed_cores() -> int:
    """Within CPU affinity and the cgroup's quota."""
    from dask.system import cpu_count

    return int(cpu_count())


def default_workers() -> int:
    """One a core, as far as the memory of the machine or cgroup goes."""
    from distributed.system import memory_limit

    return max(1, min(allowed_cores(), memory_limit() // WORKER_BYTES))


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
        return [str(index) for index in range(_driver_count())]
    entries = list(dict.fromkeys(filter(None, map(str.strip, listed.split(",")))))
    found = _driver_count() if entries else 0
    # CUDA stops at the first entry that is no device, and may count only one MIG instance.
    return entries if found and all(e.startswith("MIG-") for e in entries) else entries[:found]


def _driver_count() -> int:
    asked = subprocess.run([sys.executable, "-I", "-S", "-c", _COUNT], capture_output=True)
    return 0 if asked.returncode else int(asked.stdout)


def _torch_has_cuda() -> bool:
    spec = importlib.util.find_spec("torch")
    if not spec or not spec.origin:
        return False
    return bool(runpy.run_path(str(Path(spec.origin).with_name("version.py"))).get("cuda"))
