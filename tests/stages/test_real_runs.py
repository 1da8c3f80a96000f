"""The bundled model in real processes, with real kills."""

import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from chempipe.corpus.ledger import Ledger
from workbench import exported, jsonl, snapshot

SHARDS, ROWS = 16, 60
CHEMPIPE = [sys.executable, "-m", "chempipe"]
ON_CPU = ["annotate", "--gpus", "0"]


def chempipe(folder, *args, **options):
    done = subprocess.run(
        [*CHEMPIPE, *args, "--json"], cwd=folder, capture_output=True, text=True, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    return json.loads(done.stdout) if done.returncode == 0 else done.stderr


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """An ingested corpus, and what one process makes of it."""
    folder, rng = tmp_path_factory.mktemp("reference"), random.Random(0)
    drugs = ["haloperidol", "cisplatin", "aspirin", "lithium carbonate"]
    harms = ["catalepsy", "renal failure", "asthma", "hypertension"]

    def sentence():
        return f"In {rng.randrange(99)} rats, {rng.choice(drugs)} caused {rng.choice(harms)}. "

    for number in range(SHARDS):
        texts = {row: "".join(sentence() for _ in range(30)) for row in range(ROWS)}
        jsonl(folder / f"in/{number}.jsonl", texts)
    chempipe(folder, "ingest", "in", "--workers", "2")
    shutil.copytree(folder / "corpus", folder / "ingested")
    chempipe(folder, *ON_CPU)
    assert all(document.rows for document in exported(folder / "annotations"))
    return folder


@pytest.fixture
def folder(reference, tmp_path):
    """A folder with a copy of the ingested corpus."""
    shutil.copytree(reference / "ingested", tmp_path / "corpus")
    return tmp_path


@pytest.fixture
def start(folder):
    started = []

    def start(*command):
        options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
        started.append(subprocess.Popen(command, cwd=folder, **options))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        process.stderr.close()


def assert_finished(folder, reference):
    output = snapshot(folder / "annotations")
    assert json.loads(output.pop("manifest.json"))["complete"]
    assert output == snapshot(reference / "annotations", "*.pubtator")
    assert not list(folder.glob("*/.*"))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def shards_done(folder, process):
    assert process.poll() is None, process.stderr.read()
    return len(Ledger(folder / "corpus").contents.mentions)


def has_ended(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_a_stopped_run_leaves_no_worker_and_resumes(reference, folder, start, how):
    process = start(*CHEMPIPE, *ON_CPU, "--workers", "2")
    wait_for(lambda: shards_done(folder, process))
    workers = workers_of(process)
    if how == "kill":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    messages = process.communicate()[1]
    assert how == "kill" or (process.returncode == 130 and "Traceback" not in messages), messages
    assert len(workers) == 2 and wait_for(lambda: all(map(has_ended, workers)))
    assert 0 < chempipe(folder, *ON_CPU)["annotated"] < SHARDS * ROWS
    assert_finished(folder, reference)


def test_killed_workers_are_replaced(reference, folder, start):
    process = start(*CHEMPIPE, *ON_CPU, "--workers", "1")
    wait_for(lambda: workers_of(process))[0].kill()  # as it starts
    wait_for(lambda: shards_done(folder, process))
    workers_of(process)[0].kill()  # and in the middle of its work
    messages = process.communicate()[1]
    assert process.returncode == 0 and "Traceback" not in messages, messages
    assert_finished(folder, reference)


def test_an_existing_cluster(reference, folder, start):
    file, local = folder / "scheduler.json", ["--host", "127.0.0.1", "--no-dashboard"]
    dask = [sys.executable, "-m", "dask"]
    local += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    start(*dask, "scheduler", "--port", "0", *local)
    start(*dask, "worker", "--nthreads", "2", "--local-directory", folder / "dask", *local)
    content = wait_for(
        lambda: file.exists() and file.read_text().endswith("}") and file.read_text()
    )
    summary = chempipe(folder, "annotate", "--scheduler", json.loads(content)["address"])
    assert summary["annotated"] == SHARDS * ROWS
    assert_finished(folder, reference)


def test_a_write_that_the_system_refuses_stops_the_run_cleanly(reference, folder):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    message = chempipe(folder, *ON_CPU, preexec_fn=limit)
    assert re.search("(annotations|corpus): File too large. Make room", message)
    assert not snapshot(folder / "annotations")
