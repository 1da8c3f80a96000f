"""The cores and memory that this process may use, under containers, systemd and Slurm."""

import math
import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MEMBERSHIP = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")
_MEMORY_FILES = ("memory.max", "memory.high", "memory.limit_in_bytes", "memory.soft_limit_in_bytes")


def allowed_cores() -> int:
    """Count the cores that CPU affinity and every enclosing cgroup's quota allow."""
    affinity = getattr(os, "sched_getaffinity", None)
    limits = [len(affinity(0)) if affinity else os.cpu_count() or 1]
    for group in _cgroups("cpu"):
        share = _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(share) == 2:
            limits.append(math.ceil(share[0] / share[1]))
    return min(limits)


def allowed_memory() -> int:
    """Return the bytes that the machine, `ulimit -m` and every enclosing cgroup allow."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    limits.append(resource.getrlimit(resource.RLIMIT_RSS)[1])
    for group in _cgroups("memory"):
        limits += _numbers(group, *_MEMORY_FILES)
    return min(limit for limit in limits if limit > 0)


def _cgroups(controller: str) -> Iterator[Path]:
    """The folders of this process's cgroup and of all above it, in either version's layout."""
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                root = _CGROUPS / controller if controllers else _CGROUPS
                own = Path(path.lstrip("/"))
                yield from (root / group for group in (own, *own.parents))


def _numbers(group: Path, *names: str) -> list[int]:
    """The positive numbers in those of a cgroup's files that exist. "max" and -1 set no limit."""
    words = []
    for name in names:
        with suppress(OSError):
            words += (group / name).read_text().split()
    return [int(word) for word in words if word.isdigit() and int(word)]
