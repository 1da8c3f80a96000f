"""A Dask client: for a cluster of our own on loopback, or for one that is already running."""

import asyncio
import logging
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import dask
from distributed import Client, Nanny, Scheduler, Security, SpecCluster, Status, Worker

from chempipe.errors import ChempipeError
from chempipe.progress import say

_LOOPBACK = {"host": "127.0.0.1", "protocol": "tls", "dashboard": False}
_WATCH_SECONDS = 2.0
_REMINDER_SECONDS = 300.0
_REPLACEMENT_SECONDS = 180.0  # that our own cluster may be without any worker
_SETTINGS = {
    "distributed.nanny.pre-spawn-environ": {
        "MALLOC_TRIM_THRESHOLD_": None,  # Dask's own value makes the LSTM three times slower
        "MALLOC_ARENA_MAX": 1,  # a thread's arena gives memory back whatever `mallopt` says
        "DASK_LOGGING__DISTRIBUTED": "critical",  # as in `_silence_dask`
        "OMP_NUM_THREADS": 1,
        "MKL_NUM_THREADS": 1,
        "OPENBLAS_NUM_THREADS": 1,
    },
    "distributed.worker.multiprocessing-method": "spawn",
    "distributed.worker.profile.enabled": False,
    "distributed.worker.http.routes": [],
    "distributed.scheduler.http.routes": [],
    "distributed.scheduler.allowed-failures": 1,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.diagnostics.nvml": False,
    "distributed.comm.timeouts.connect": "120s",
}


class _WithoutHttp:
    """Dask opens an HTTP port even with no dashboard, and that port asks for no credentials."""

    def start_http_server(self, *args: Any, **kwargs: Any) -> None:
        pass


class _Scheduler(_WithoutHttp, Scheduler):  # type: ignore[misc]
    pass


class _Worker(_WithoutHttp, Worker):  # type: ignore[misc]
    pass


class _Nanny(Nanny):  # type: ignore[misc]
    async def instantiate(self) -> Any:
        """Dask replaces a worker that dies later, but not one that dies while the nanny starts."""
        for _ in range(3):
            status = await super().instantiate()
            if Status.running in (status, self.status):
                return status
        raise ChempipeError("A worker died three times as it started. Is there enough memory?")

    async def kill(self, *args: Any, **kwargs: Any) -> None:
        """A worker has nothing to save, and Python takes over a second to put torch away."""
        deadline = time.monotonic() + 10
        while self.process and self.process.process and time.monotonic() < deadline:
            if pid := self.pid:  # it has none for a moment as it starts
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            await asyncio.sleep(0.005)


@contextmanager
def own_cluster(devices: Sequence[str]) -> Iterator[Client]:
    """Start a single-threaded worker for each value of CUDA_VISIBLE_DEVICES.

    A nanny replaces a worker that dies, and a worker ends when this process does, however it does.
    Every port needs a TLS key that is made for this cluster, and reaches the workers by a pipe.
    """
    _silence_dask()
    environment = os.environ.copy()  # nannies change it
    with ExitStack() as stack:
        stack.callback(_restore, environment)
        stack.enter_context(dask.config.set(_SETTINGS))
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="chempipe-"))
        security = Security.temporary()
        common = _LOOPBACK | {"security": security}
        workers = {n: _worker(device, scratch, common) for n, device in enumerate(devices)}
        scheduler = {"cls": _Scheduler, "options": common | {"port": 0}}
        with _hiding_interrupts():
            try:
                cluster = SpecCluster(workers, scheduler, security=security)
            except RuntimeError as error:
                raise ChempipeError(
                    f"The workers did not start: {error.__cause__ or error} Try fewer --workers."
                ) from None
            stack.enter_context(cluster)
        client = stack.enter_context(Client(cluster, security=security, set_as_default=False))

        def give_up(seconds: float) -> None:
            if seconds >= _REPLACEMENT_SECONDS:
                say("Every worker has died, and none could be started again.")
                client.close()

        stack.enter_context(_watching(client, give_up))
        yield client


@contextmanager
def existing_cluster(address: str) -> Iterator[Client]:
    _silence_dask()
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ChempipeError(
            f"{address}: no Dask scheduler answers there ({error}). "
            "Give the address that `dask scheduler` printed."
        ) from None
    reminders = 0

    def remind(seconds: float) -> None:
        nonlocal reminders
        reminders = reminders if seconds else 0
        if seconds >= reminders * _REMINDER_SECONDS:
            reminders += 1
            say(f"{address} has no workers. Waiting for one; Ctrl-C keeps the finished work.")

    with client, _watching(client, remind):
        yield client


@contextmanager
def _watching(client: Client, without_workers: Callable[[float], None]) -> Iterator[None]:
    """While the cluster has no worker, keep calling a function with how long that has lasted."""
    ended = threading.Event()

    def watch() -> None:
        since = None
        with suppress(Exception):  # the client has closed, which `dispatch` reports
            while not ended.is_set():
                if client.nthreads():
                    since = None
                elif not ended.is_set():
                    now = time.monotonic()
                    since = since or now
                    without_workers(now - since)
                ended.wait(_WATCH_SECONDS)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _silence_dask() -> None:
    """`dispatch` says what went wrong. Dask's `silence_logs` ends before its last tracebacks."""
    for name in "distributed", "distributed.client", "distributed.gc":
        logging.getLogger(name).setLevel(logging.CRITICAL)


def _worker(device: str, scratch: str, common: dict[str, Any]) -> dict[str, Any]:
    options = {
        "worker_class": _Worker,
        "nthreads": 1,
        "memory_limit": 0,  # Dask has nothing to spill, so could only pause or kill
        "local_directory": scratch,
        "env": {"CUDA_VISIBLE_DEVICES": device},
        "silence_logs": logging.CRITICAL,
    }
    return {"cls": _Nanny, "options": common | options}


@contextmanager
def _hiding_interrupts() -> Iterator[None]:
    """Threads started here, and the workers that they start, never see Ctrl-C: we stop them."""
    resource_tracker.ensure_running()  # starting later, it would unblock the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _restore(environment: dict[str, str]) -> None:
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update(environment)
