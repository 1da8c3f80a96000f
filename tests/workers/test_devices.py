"""Which GPUs are used, and which worker gets which."""

import os
from collections import Counter

import pytest

from chempipe.errors import UsageError
from chempipe.workers import devices
from chempipe.workers.pool import Pool


def machine(monkeypatch, listed, found, gigabytes=(80,) * 8):
    monkeypatch.setattr(devices, "_torch_has_cuda", lambda: True)
    monkeypatch.setattr(devices, "_gpu_memory", lambda: [n * 2**30 for n in gigabytes[:found]])
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if listed is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", listed)


@pytest.mark.parametrize(
    ("listed", "found", "expected"),
    [
        (None, 8, "0 1 2 3"),
        ("0,1,2,3", 4, "0 1 2 3"),
        ("7, 2,5,0,1", 5, "7 2 5 0"),
        ("GPU-aa,GPU-bb,GPU-cc,GPU-dd", 4, "GPU-aa GPU-bb GPU-cc GPU-dd"),
        ("MIG-a,MIG-b,MIG-c,MIG-d", 1, "MIG-a MIG-b MIG-c MIG-d"),
    ],
)
def test_sixteen_workers_share_four_gpus_evenly(monkeypatch, listed, found, expected):
    machine(monkeypatch, listed, found)
    shares = Counter(devices.share_out(devices.choose_gpus(4), 16))
    assert shares == dict.fromkeys(expected.split(), 4)


@pytest.mark.parametrize(("listed", "found"), [("", 4), ("0,-1,2", 1), ("0,1", 0), ("0,0", 2)])
def test_asking_for_too_many_is_an_error(monkeypatch, listed, found):
    machine(monkeypatch, listed, found)
    with pytest.raises(UsageError, match="GPU"):
        devices.choose_gpus(2)


def test_the_default_is_every_gpu_that_torch_can_use(monkeypatch):
    machine(monkeypatch, "3,1", 2)
    assert (devices.choose_gpus(None), devices.choose_gpus(0)) == (["3", "1"], [])
    assert Pool.choose(workers=1, gpus=None, scheduler=None).gpus == ["3"]
    with pytest.raises(UsageError, match="at least 2"):
        Pool.choose(workers=1, gpus=2, scheduler=None)
    monkeypatch.setattr(devices, "_torch_has_cuda", lambda: False)
    assert devices.choose_gpus(None) == []


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_affinity_limits_the_workers():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert devices.default_workers() == 1
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize(
    ("gigabytes", "gpus", "workers"),
    [([80], 1, 16), ([8], 1, 3), ([8], 0, 16), ([80, 8], 2, 6), ([80, 8], 1, 16), ([2, 2], 2, 2)],
)
def test_the_smallest_gpus_memory_limits_the_workers(monkeypatch, gigabytes, gpus, workers):
    machine(monkeypatch, None, len(gigabytes), gigabytes)
    monkeypatch.setattr(devices, "allowed_cores", lambda: 16)
    monkeypatch.setattr("distributed.system.memory_limit", lambda: 128 * 2**30)
    assert devices.default_workers(gpus) == workers
