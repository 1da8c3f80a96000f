"""Which GPUs are used, and which worker gets which."""

import os
from collections import Counter
from types import SimpleNamespace

import pytest

from chempipe.errors import UsageError
from chempipe.workers import devices, gpu_probe, limits
from chempipe.workers.attempts import SetupError
from chempipe.workers.gpu_faults import working_device
from chempipe.workers.pool import Pool
from workbench import write


def machine(monkeypatch, listed, found, gigabytes=(80,) * 8, cuda=13):
    driver = devices.Driver(cuda, [n * 2**30 for n in gigabytes[:found]])
    monkeypatch.setattr(devices, "_torch_cuda", lambda: 13)
    monkeypatch.setattr(devices, "_driver", lambda: driver)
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
    monkeypatch.setattr(devices, "_torch_cuda", lambda: 0)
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
    monkeypatch.setattr(devices, "allowed_memory", lambda: 128 * 2**30)
    assert devices.default_workers(devices.choose_gpus(gpus)) == workers


def test_a_full_card_is_left_alone_unless_it_is_needed(monkeypatch, capsys):
    machine(monkeypatch, None, 2, [1, 8])
    assert devices.choose_gpus(None) == devices.choose_gpus(1) == ["1"]
    assert "GPU 0 has only 1.1 GB free" in capsys.readouterr().err
    assert not devices.is_default_gpu("1")
    assert sorted(devices.choose_gpus(2)) == ["0", "1"]


def test_an_old_driver_stops_only_a_run_that_asked_for_a_gpu(monkeypatch, capsys):
    machine(monkeypatch, None, 1, cuda=12)
    assert devices.choose_gpus(None) == []
    assert "uses the CPU" in capsys.readouterr().err
    with pytest.raises(UsageError, match="runs CUDA 12"):
        devices.choose_gpus(1)


def test_a_gpu_that_fails_its_first_sum_stops_only_a_run_that_asked_for_it(monkeypatch):
    def fault(*args, **options):
        raise RuntimeError("no kernel image is available")

    machine(monkeypatch, None, 1)
    monkeypatch.setattr("torch.cuda.device_count", lambda: 1)
    monkeypatch.setattr("torch.ones", fault)
    assert working_device(Pool.choose(None, None, None).use_gpu) == "cpu"
    with pytest.raises(SetupError, match="no kernel image"):
        working_device(Pool.choose(None, 1, None).use_gpu)


@pytest.mark.parametrize(("nvml_status", "printed"), [(0, "12 30\n"), (9, "12 80\n")])
def test_the_probe_reports_free_memory_where_it_is_known(monkeypatch, capsys, nvml_status, printed):
    def giving(value):
        return lambda pointer, *_: setattr(pointer._obj, "value", value)

    def fill(card, memory):
        memory[:] = 80, 30, 50

    library = SimpleNamespace(
        cuInit=lambda flags: 0,
        cuDriverGetVersion=giving(12040),
        cuDeviceGetCount=giving(1),
        cuDeviceGet=giving(0),
        cuDeviceTotalMem_v2=giving(80),
        cuDeviceGetPCIBusId=lambda *_: 0,
        nvmlInit_v2=lambda: nvml_status,
        nvmlDeviceGetHandleByPciBusId_v2=lambda *_: 0,
        nvmlDeviceGetMemoryInfo=fill,
    )
    monkeypatch.setattr(gpu_probe, "CDLL", lambda name: library)
    gpu_probe.main()
    assert capsys.readouterr().out == printed


@pytest.mark.parametrize(
    "files",
    [
        {
            "own": "0::/slurm/job/step",
            "slurm/job/step/memory.max": "max",
            "slurm/job/memory.max": "4096",
            "slurm/job/step/cpu.max": "max 100000",
            "slurm/cpu.max": "50000 100000",
        },
        {
            "own": "5:memory:/job/step\n2:cpu,cpuacct:/job\n0::/",
            "memory/job/memory.limit_in_bytes": "4096",
            "cpu/job/cpu.cfs_quota_us": "50000",
            "cpu/job/cpu.cfs_period_us": "100000",
        },
    ],
)
def test_the_limits_of_enclosing_cgroups_count(monkeypatch, tmp_path, files):
    for name, content in files.items():
        write(tmp_path / name, content + "\n")
    monkeypatch.setattr(limits, "_MEMBERSHIP", tmp_path / "own")
    monkeypatch.setattr(limits, "_CGROUPS", tmp_path)
    assert (limits.allowed_memory(), limits.allowed_cores()) == (4096, 1)
