"""Timing whole processes."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

CORES = sorted(os.sched_getaffinity(0))
DATA = click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))


@dataclass(frozen=True, kw_only=True)
class Finished:
    seconds: float  # by the wall clock
    cpu_seconds: float  # of the process and its workers
    megabytes: float  # the peak of the largest process, workers included
    output: str

    @property
    def summary(self) -> Any:
        return json.loads(self.output)


def python(
    *arguments: object, cores: Collection[int] = CORES, environment: Mapping[str, str] = {}
) -> Finished:
    """Run Python, pinned to these cores."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
            env={**os.environ, **environment},
            stdout=out,
            stderr=errors,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if process.returncode:
            raise click.ClickException(errors.read()[-3000:])
        cpu = usage.ru_utime + usage.ru_stime
        return Finished(
            seconds=seconds, cpu_seconds=cpu, megabytes=usage.ru_maxrss / 1024, output=out.read()
        )


def chempipe(
    *arguments: object, cores: Collection[int] = CORES, environment: Mapping[str, str] = {}
) -> Finished:
    return python("-m", "chempipe", *arguments, cores=cores, environment=environment)


def places(folder: Path) -> tuple[object, ...]:
    """The options that put a run's corpus and output in this folder."""
    return "--corpus", folder / "corpus", "--out", folder / "out"


def report(what: str, figure: str) -> None:
    """Print a row of a Markdown table."""
    click.echo(f"| {what} | {figure} |")
