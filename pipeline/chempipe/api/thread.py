"""The one thread that does the API's work, whichever thread asks for it.

torch's thread count, denormal flag, autocast and default device each belong to a thread. So this
one is set up like a command's worker, and the caller's settings are neither felt nor changed.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

import torch

from chempipe.annotator import prepare_worker

_Result = TypeVar("_Result")


class _Thread:
    """Not an executor, which refuses work once the main thread ends, though others run on."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._starting, self._started = threading.Lock(), False

    def run(self, work: Callable[[], _Result]) -> _Result:
        with self._starting:
            if not self._started:
                self._start()
        return self._ask(work)

    def _start(self) -> None:
        threading.Thread(target=self._serve, name="chempipe", daemon=True).start()
        self._started = True
        # A thread takes the count that was set last anywhere, when it first uses torch. Let this
        # one do so now, and then leave that count as it was for the caller's future threads.
        inherited = self._ask(torch.get_num_threads)
        self._ask(prepare_worker)
        restoring = threading.Thread(target=torch.set_num_threads, args=[inherited])
        restoring.start()
        restoring.join()

    def _ask(self, work: Callable[[], _Result]) -> _Result:
        answer: Future[_Result] = Future()
        self._jobs.put((work, answer))
        return answer.result()

    def _serve(self) -> None:
        while True:
            _do(*self._jobs.get())


def _do(work: Callable[[], _Result], answer: Future[_Result]) -> None:
    try:
        answer.set_result(work())
    except BaseException as error:
        answer.set_exception(error)


_thread = _Thread()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_thread.forget)  # threads do not survive a fork
in_own_thread = _thread.run
