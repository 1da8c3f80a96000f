"""Jobs onto a Dask cluster, and their outcomes back, whatever happens to the workers."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from itertools import islice

from distributed import Client, Future, KilledWorker, as_completed

from chempipe.errors import ChempipeError
from chempipe.workers.attempts import ATTEMPTS, Failure, Job, Result, attempt, worth_retrying

_DIED = Failure(reason="every worker that tried it died, perhaps of a GPU fault or lack of memory")
_HOPELESS = 20  # jobs in a row whose workers died


def dispatch(
    client: Client, function: Callable[[Job], Result], jobs: Iterable[Job], ahead: int | None = None
) -> Iterator[tuple[int, Result | Failure]]:
    """Yield each job's index and outcome. At most `ahead` jobs are taken before they are done.

    Dask moves a job when its worker dies, and gives up if that happens again. It may then blame a
    job that only stood next to the culprit, so each of those has a last try alone.
    """
    suspects, in_a_row = [], 0
    for index, job, outcome in _outcomes(client, function, enumerate(jobs), ahead):
        in_a_row = in_a_row + 1 if outcome is _DIED else 0
        if in_a_row == _HOPELESS:
            raise ChempipeError(
                "The workers keep dying, perhaps of a GPU fault or lack of memory. Finished work "
                "is kept: run the command again with fewer workers."
            )
        if outcome is _DIED:
            suspects.append((index, job))
        else:
            yield index, outcome
    for suspect in suspects:
        for index, _, outcome in _outcomes(client, function, iter([suspect]), None):
            yield index, outcome


def _outcomes(
    client: Client,
    function: Callable[[Job], Result],
    waiting: Iterator[tuple[int, Job]],
    ahead: int | None,
) -> Iterator[tuple[int, Job, Result | Failure]]:
    name = f"{function.__name__}-{uuid.uuid4().hex}"

    jobs: dict[int, Job] = {}

    def submit(index: int, job: Job, tries: int = 1) -> Future:
        jobs[index] = job
        # Bound in, the job is opaque: Dask would otherwise search all through it for futures.
        task = partial(attempt, function, job)
        return client.submit(task, key=(name, index, tries), priority=-index)

    # Not `with_results`, which waits for ever if a result is lost and making it again fails.
    running = as_completed(loop=client.loop)

    def take(count: int | None) -> None:
        for index, job in islice(waiting, count):  # not in `update`, which holds a lock meanwhile
            running.add(submit(index, job))

    take(ahead)
    for future in running:
        _, index, tries = future.key
        try:
            outcome = future.result()
        except KilledWorker:
            outcome = _DIED
        except (CancelledError, OSError):
            raise ChempipeError(
                "The Dask cluster stopped. Finished work is kept: run the same command again."
            ) from None
        except Exception as error:  # raised outside `attempt`, in unpickling it for example
            raise ChempipeError(
                f"The cluster cannot run chempipe ({error}). Install this release all over it."
            ) from None
        future.release()  # or Dask would do it again, were its worker to die
        if outcome is not _DIED and worth_retrying(outcome) and tries < ATTEMPTS:
            running.add(submit(index, jobs[index], tries + 1))
        else:
            take(1)
            yield index, jobs.pop(index), outcome
