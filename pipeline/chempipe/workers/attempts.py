"""A job's outcome is its result or a `Failure`: one job's exception never ends a run."""

import errno
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from chempipe.errors import ChempipeError
from chempipe.progress import describe, printable, say

Job = TypeVar("Job")
Result = TypeVar("Result")

ATTEMPTS = 3
LOG = ".chempipe-errors.log"  # hidden, so that it is never taken for an input
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


class SetupError(ChempipeError):
    """No job could succeed, so the run stops."""


@dataclass(frozen=True, kw_only=True)
class Failure:
    reason: str
    expected: bool = False  # the reason names its file and remedy, and trying again is no use
    fatal: bool = False
    traceback: str = field(default="", compare=False)  # of an error that was not expected


class Failures(list[str]):
    """What went wrong in a run that goes on. Each is said at once, and kept for the summary."""

    def __init__(self, corpus: Path) -> None:
        super().__init__()
        self._log = corpus / LOG

    def add(self, message: str) -> None:
        say(f"Error: {message}")
        self.append(message)

    def add_job(self, what: str, failure: Failure) -> None:
        """Report a job's failure. The traceback of an unexpected one goes to the corpus's log."""
        message = failure.reason if failure.expected else f"{what} failed: {failure.reason}"
        if failure.traceback:
            entry = f"{time.strftime('%Y-%m-%d %H:%M:%S %z')} {what} failed\n{failure.traceback}"
            if self._logged(entry):
                message += f" (traceback in {self._log})"
            else:
                say(entry)
        self.add(message)

    def _logged(self, entry: str) -> bool:
        try:
            with self._log.open("a", encoding="utf-8") as log:
                print(printable(entry), file=log)
        except OSError:  # the corpus may be read-only to this user
            return False
        return True


def attempt(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return function(job)
    except ChempipeError as error:
        return Failure(reason=str(error), expected=True, fatal=isinstance(error, SetupError))
    except OSError as error:
        return Failure(
            reason=describe(error), fatal=is_full(error), traceback=traceback.format_exc()
        )
    except Exception as error:
        return Failure(reason=f"{type(error).__name__}: {error}", traceback=traceback.format_exc())


def is_full(error: Exception) -> bool:
    """Whether an error says that nothing more can be written."""
    return isinstance(error, OSError) and error.errno in _FULL


def worth_retrying(outcome: object) -> bool:
    return isinstance(outcome, Failure) and not (outcome.expected or outcome.fatal)


def persist(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    for _ in range(ATTEMPTS):
        if not worth_retrying(outcome := attempt(function, job)):
            break
    return outcome
