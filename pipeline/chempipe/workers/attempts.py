"""A job's outcome is its result or a `Failure`: one job's exception never ends a run."""

import errno
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from chempipe.errors import ChempipeError
from chempipe.progress import describe, say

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


class Failures(list[str]):
    """What went wrong in a run that goes on. Each is said at once, and kept for the summary."""

    def add(self, message: str) -> None:
        say(f"Error: {message}")
        self.append(message)

    def add_job(self, what: str, failure: Failure) -> None:
        self.add(failure.reason if failure.expected else f"{what} failed: {failure.reason}")


def attempt(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return function(job)
    except ChempipeError as error:
        return Failure(reason=str(error), expected=True, fatal=isinstance(error, SetupError))
    except OSError as error:
        return Failure(reason=describe(error), fatal=error.errno in _FULL)
    except Exception as error:
        return Failure(reason=f"{type(error).__name__}: {error}")


def worth_retrying(outcome: object) -> bool:
    return isinstance(outcome, Failure) and not (outcome.expected or outcome.fatal)


def persist(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    for _ in range(ATTEMPTS):
        if not worth_retrying(outcome := attempt(function, job)):
            break
    return outcome
