"""Running one function over many jobs: here, on threads, or on Dask's workers."""

import errno
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from chempipe.errors import ChempipeError, UsageError
from chempipe.progress import describe
from chempipe.runtime.devices import allowed_cores, choose_gpus, default_workers, share_out

if TYPE_CHECKING:
    from distributed import Client

Job = TypeVar("Job")
Result = TypeVar("Result")

ATTEMPTS = 3
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


class SetupError(ChempipeError):
    """No job could succeed, so the run stops."""


@dataclass(frozen=True, kw_only=True)
class Failure:
    reason: str
    expected: bool = False  # the reason names its file and remedy, and trying again is no use
    fatal: bool = False


@dataclass(frozen=True, kw_only=True)
class Pool:
    """Where work runs. With no `workers` given, the size of the work decides."""

    workers: int | None = None
    gpus: Sequence[str] = ()
    scheduler: str | None = None

    @classmethod
    def choose(cls, workers: int | None, gpus: int | None, scheduler: str | None) -> "Pool":
        if scheduler and (workers or gpus is not None):
            raise UsageError(
                "--scheduler uses its own workers and GPUs: drop --workers and --gpus."
            )
        if workers and gpus and workers < gpus:
            raise UsageError(f"--gpus {gpus} needs at least {gpus} --workers: one for each GPU.")
        return cls(
            workers=workers, gpus=[] if scheduler else choose_gpus(gpus), scheduler=scheduler
        )

    @contextmanager
    def processes(
        self, function: Callable[[Job], Result], jobs: Sequence[Job], large: bool
    ) -> Iterator[Iterator[tuple[int, Result | Failure]]]:
        """Yield each job's index and outcome as it ends. Small work stays in this process."""
        if not jobs or not (self.scheduler or self.workers or (large and len(jobs) > 1)):
            yield _checked(enumerate(_persist(function, job) for job in jobs))
            return
        from chempipe.runtime.cluster import existing_cluster, own_cluster

        size = min(self.workers or max(default_workers(), len(self.gpus)), len(jobs))
        devices = share_out(self.gpus, size)
        with existing_cluster(self.scheduler) if self.scheduler else own_cluster(devices) as client:
            yield _checked(_on_cluster(client, function, jobs))

    @contextmanager
    def threads(
        self, function: Callable[[Job], Result], jobs: Sequence[Job]
    ) -> Iterator[Iterator[tuple[int, Result | Failure]]]:
        """Like `processes`, for work that releases the GIL and so needs no cluster of our own."""
        if self.scheduler or len(jobs) < 2:
            with Pool(scheduler=self.scheduler).processes(function, jobs, False) as outcomes:
                yield outcomes
            return
        executor = ThreadPoolExecutor(self.workers or allowed_cores())
        try:
            yield _checked(enumerate(executor.map(partial(_persist, function), jobs)))
        finally:
            executor.shutdown(cancel_futures=True)


def _checked(
    outcomes: Iterator[tuple[int, Result | Failure]],
) -> Iterator[tuple[int, Result | Failure]]:
    for index, outcome in outcomes:
        if isinstance(outcome, Failure) and outcome.fatal:
            raise ChempipeError(outcome.reason)
        yield index, outcome


def _attempt(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return function(job)
    except ChempipeError as error:
        return Failure(reason=str(error), expected=True, fatal=isinstance(error, SetupError))
    except OSError as error:
        return Failure(reason=describe(error), fatal=error.errno in _FULL)
    except Exception as error:
        return Failure(reason=f"{type(error).__name__}: {error}")


def _worth_retrying(outcome: object) -> bool:
    return isinstance(outcome, Failure) and not (outcome.expected or outcome.fatal)


def _persist(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    for _ in range(ATTEMPTS):
        if not _worth_retrying(outcome := _attempt(function, job)):
            break
    return outcome


def _on_cluster(
    client: "Client", function: Callable[[Job], Result], jobs: Sequence[Job]
) -> Iterator[tuple[int, Result | Failure]]:
    """Dask itself gives a job to another worker when one dies, until it has killed several."""
    from distributed import KilledWorker, as_completed

    attempts: Counter[int] = Counter()
    indices = {}

    def submit(index: int) -> Any:
        attempts[index] += 1
        key = (f"{function.__name__}-{batch}", index, attempts[index])
        indices[key] = index
        # Bound in, the job is opaque: Dask would otherwise search all through it for futures.
        return client.submit(partial(_attempt, function, jobs[index]), key=key, priority=-index)

    batch = uuid.uuid4().hex
    running = as_completed(loop=client.loop, with_results=True, raise_errors=False)
    running.update(map(submit, range(len(jobs))))
    for future, outcome in running:
        index, status = indices.pop(future.key), future.status
        future.release()  # or Dask would do it again, were its worker to die
        if isinstance(outcome, BaseException) or status == "cancelled":
            raise ChempipeError(
                "The Dask cluster stopped. Finished work is kept: run the same command again."
            )
        if isinstance(outcome, tuple):  # what was raised outside `_attempt`
            if not isinstance(outcome[1], KilledWorker):
                raise ChempipeError(
                    f"A worker cannot run chempipe ({outcome[1]}). Install this release on each."
                )
            yield index, Failure(reason="every worker that tried it died, perhaps out of memory")
        elif _worth_retrying(outcome) and attempts[index] < ATTEMPTS:
            running.add(submit(index))
        else:
            yield index, outcome
