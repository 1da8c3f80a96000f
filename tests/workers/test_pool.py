"""Real worker processes, with jobs that report on them, fail or kill them."""

import logging
import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from chempipe.workers.attempts import LOG, Failure
from chempipe.workers.cluster import own_cluster
from chempipe.workers.gpu_faults import leaving_a_lost_gpu
from chempipe.workers.pool import Pool
from workbench import jsonl, titles


def test_each_worker_sees_one_gpu_and_only_loopback_is_used():
    def report():  # defined here, it is sent whole
        processes = psutil.Process(), psutil.Process().parent()
        hosts = {socket.laddr.ip for process in processes for socket in process.net_connections()}
        return os.environ["CUDA_VISIBLE_DEVICES"], os.environ.get("MALLOC_TRIM_THRESHOLD_"), hosts

    environment = dict(os.environ)
    with own_cluster(["GPU-aa", "5"]) as client:
        reports = sorted(client.run(report).values())
    assert reports == [("5", None, {"127.0.0.1"}), ("GPU-aa", None, {"127.0.0.1"})]
    assert dict(os.environ) == environment


def test_dask_logs_no_tracebacks_even_after_its_cluster_has_closed():
    def speaks():
        return logging.getLogger("distributed.batched").isEnabledFor(logging.ERROR)

    with own_cluster([""]) as client:
        assert list(client.run(speaks).values()) == [False]
    assert not speaks()


def test_only_jobs_that_keep_failing_are_given_up(tmp_path):
    def task(job):
        first = not (tmp_path / job).exists()
        (tmp_path / job).touch()
        if job == "poison" or (job == "killed once" and first):
            os.kill(os.getpid(), signal.SIGKILL)
        if job == "broken" or (job == "fails once" and first):
            raise ValueError("no good")
        return job

    jobs = ["a", "b", "poison", "killed once", "fails once", "broken", "c", "d"]
    with Pool(workers=2).processes(task, jobs, False) as outcomes:
        done = {jobs[index]: outcome for index, outcome in outcomes}
    assert "died" in done.pop("poison").reason
    assert "in task" in done["broken"].traceback
    assert done.pop("broken") == Failure(reason="ValueError: no good")
    assert len(done) == 6 and all(job == outcome for job, outcome in done.items())


def test_a_worker_that_loses_its_gpu_is_replaced(tmp_path):
    def task(job):
        def synchronize():
            if (tmp_path / str(os.getpid())).exists():
                raise RuntimeError("CUDA error: an illegal memory access was encountered")

        cuda = SimpleNamespace(is_initialized=lambda: True, synchronize=synchronize)
        sys.modules["torch"] = SimpleNamespace(cuda=cuda)
        with leaving_a_lost_gpu():
            if job == "fault" and not any(tmp_path.iterdir()):
                (tmp_path / str(os.getpid())).touch()
            synchronize()
            return os.getpid()

    with Pool(workers=1).processes(task, ["before", "fault", "after"], False) as outcomes:
        pids = dict(outcomes)
    assert all(isinstance(pid, int) for pid in pids.values()) and len(pids) == 3
    assert str(pids[1]) != next(tmp_path.iterdir()).name


def test_losing_the_gpu_with_no_worker_to_replace_stops_the_run(bench, monkeypatch):
    def fault(*args):
        raise RuntimeError("CUDA error: unspecified launch failure\nCompile with ...")

    monkeypatch.setattr(bench.annotator, "annotate", fault)
    monkeypatch.setattr("torch.cuda.is_initialized", lambda: True)
    monkeypatch.setattr("torch.cuda.synchronize", fault)
    paths = jsonl("a.jsonl", {1: "a"}), jsonl("b.jsonl", {2: "b"})
    message = bench.run("annotate", *paths, status=1).stderr
    assert message.count("launch failure") == 1 and "nvidia-smi" in message


def test_a_failing_shard_is_named_and_the_rest_is_exported(bench, monkeypatch):
    annotate = bench.annotator.annotate

    def choosy(passages, tags):
        assert "Poison" not in str(passages.to_pylist()), "cannot"
        return annotate(passages, tags)

    paths = jsonl("bad.jsonl", {1: "Poison"}), jsonl("good.jsonl", {2: "Fine"})
    with monkeypatch.context() as patch:
        patch.setattr(bench.annotator, "annotate", choosy)
        message = bench.run("annotate", *paths, status=1).stderr
    assert "Shard bad-000 failed" in message and f"corpus/{LOG}" in message
    assert "Traceback" not in message and "in choosy" in Path("corpus", LOG).read_text()
    assert titles() == [("2", "Fine")]
    assert '"complete": false' in Path("annotations/manifest.json").read_text()
    assert bench.json("annotate")["annotated"] == 1


@pytest.mark.parametrize("stale", [False, True])
def test_stored_tags_are_used_while_they_are_current(bench, monkeypatch, stale):
    bench.run("ingest", jsonl("a.jsonl", {1: "Rats took aspirin. They slept."}))
    assert [bench.json("tag")["tagged"] for _ in range(2)] == [1, 0]
    if stale:
        monkeypatch.setattr("chempipe.bundles.ANNOTATOR_VERSION", 0)
    output = bench.run("annotate", "--format", "conll", "--out", "-").stdout
    assert (bench.annotator.tags is None) == stale
    assert "aspirin\t10\t17\tNN\tB-NP\tB-Chemical\tB-Chemical\n.\t17\t18\t.\tO\tO\tO\n\n" in output
