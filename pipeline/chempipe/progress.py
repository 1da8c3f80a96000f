"""Progress and messages, on standard error."""

import errno
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

LOG_SECONDS = 10.0

# Control characters but for tab and line feed, and those that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Advance(Protocol):
    def __call__(self, amount: float = 1, note: str = "") -> None:
        """Count more work as done. The note, such as a loss, is shown beside the rate."""


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    """Print a line as plain text, above the progress bar if there is one."""
    sys.stderr.write(printable(message) + "\n")
    sys.stderr.flush()


def count(number: int, noun: str) -> str:
    """Such as "1 file" and "1,334 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def speed(documents: int, seconds: float) -> str:
    """Such as "in 2.0 s (1,500 a second)"."""
    return f"in {seconds:.1f} s" + (f" ({documents / seconds:,.0f} a second)" if documents else "")


def describe(error: BaseException) -> str:
    """An error as a message. The system's own get their file's name and a remedy."""
    if not isinstance(error, OSError) or not error.errno:
        return str(error) or type(error).__name__
    name = error.filename2 or error.filename  # of a rename, the one that the user can see
    place = f"{name}: " if name else ""
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    remedy = "Make room" if full else "Put that right"
    return f"{place}{os.strerror(error.errno)}. {remedy}, and run the same command again."


@contextmanager
def progress(description: str, total: float, unit: str) -> Iterator[Advance]:
    """Show the rate and the time left: as a bar on a terminal, and otherwise as log lines."""
    started = logged = time.monotonic()
    done = 0.0

    def figures(amount: float, note: str) -> str:
        nonlocal done
        done += amount
        rate = done / max(time.monotonic() - started, 1e-9)
        left = timedelta(seconds=round(max(total - done, 0) / rate)) if rate else "?"
        speed = f"{rate:,.0f}" if rate >= 10 else f"{rate:.2g}"
        line = f"{done:,.0f}/{total:,.0f} {unit}, {speed} a second, {left} left"
        return f"{line}, {note}" if note else line

    def log(amount: float = 1, note: str = "") -> None:
        nonlocal logged
        line = figures(amount, note)
        if time.monotonic() - logged >= LOG_SECONDS:
            logged = time.monotonic()
            say(f"{description}: {line}")

    if not sys.stderr.isatty():
        yield log
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    with Progress(
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TextColumn("{task.fields[figures]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(description), total=total, figures="")

        def draw(amount: float = 1, note: str = "") -> None:
            bar.update(task, advance=amount, figures=printable(figures(amount, note)))

        yield draw
