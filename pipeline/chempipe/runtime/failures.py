"""What went wrong in a run that goes on regardless."""

from chempipe.progress import say
from chempipe.runtime.pool import Failure


class Failures(list[str]):
    """Each is said when it happens, and kept for the summary and the exit status."""

    def add(self, message: str) -> None:
        say(f"Error: {message}")
        self.append(message)

    def add_job(self, what: str, failure: Failure) -> None:
        self.add(failure.reason if failure.expected else f"{what} failed: {failure.reason}")
