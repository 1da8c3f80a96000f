"""Running one function over many jobs: here, on threads, or on Dask's workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from chempipe.errors import ChempipeError, UsageError
from chempipe.workers.attempts import Failure, Job, Result, persist
from chempipe.workers.devices import choose_gpus, default_workers, is_default_gpu, share_out
from chempipe.workers.limits import allowed_cores

_AHEAD = 3  # jobs for each worker


@dataclass(frozen=True, kw_only=True)
class Pool:
    """Where work runs. With no `workers` given, the size of the work decides."""

    workers: int | None = None
    gpus: Sequence[str] = ()
    gpus_required: bool = False  # the user asked for them, so the CPU will not do
    scheduler: str | None = None

    @classmethod
    def choose(cls, workers: int | None, gpus: int | None, scheduler: str | None) -> "Pool":
        if scheduler and (workers or gpus is not None):
            raise UsageError(
                "--scheduler uses its own workers and GPUs: drop --workers and --gpus."
            )
        if workers and gpus and workers < gpus:
            raise UsageError(f"--gpus {gpus} needs at least {gpus} --workers: one for each GPU.")
        chosen = [] if scheduler else choose_gpus(gpus)[:workers]
        return cls(workers=workers, gpus=chosen, gpus_required=bool(gpus), scheduler=scheduler)

    @property
    def use_gpu(self) -> bool | None:
        """Whether a job must use a GPU. None means that it takes one if it has one that works."""
        return None if self.scheduler or (self.gpus and not self.gpus_required) else bool(self.gpus)

    @contextmanager
    def processes(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], large: bool
    ) -> Iterator[Iterator[tuple[int, Result | Failure]]]:
        """Yield each job's index and outcome as it ends. Small work stays in this process.

        Jobs that come from an iterator are taken only a few ahead of the workers.
        """
        other_gpu = self.gpus and not is_default_gpu(self.gpus[0])
        rest = iter(jobs)
        first = list(islice(rest, 2))
        if not first or not (self.scheduler or self.workers or other_gpu or (large and first[1:])):
            yield _checked(enumerate(persist(function, job) for job in chain(first, rest)))
            return
        from chempipe.workers.cluster import existing_cluster, own_cluster
        from chempipe.workers.dispatch import dispatch

        size = self.workers or default_workers(self.gpus)
        first += islice(rest, max(size - len(first), 0))
        size = min(size, len(first))
        devices = share_out(self.gpus, size)
        with existing_cluster(self.scheduler) if self.scheduler else own_cluster(devices) as client:
            busy = len(client.nthreads()) if self.scheduler else size
            ahead = None if isinstance(jobs, Sequence) else _AHEAD * max(busy, 2)
            yield _checked(dispatch(client, function, chain(first, rest), ahead))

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
            yield _checked(enumerate(executor.map(partial(persist, function), jobs)))
        finally:
            executor.shutdown(cancel_futures=True)


def _checked(
    outcomes: Iterator[tuple[int, Result | Failure]],
) -> Iterator[tuple[int, Result | Failure]]:
    for index, outcome in outcomes:
        if isinstance(outcome, Failure) and outcome.fatal:
            raise ChempipeError(outcome.reason)
        yield index, outcome
