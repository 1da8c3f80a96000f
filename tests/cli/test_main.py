"""What every command shares: help, errors, progress and light imports."""

import subprocess
import sys

import pytest

from chempipe import progress
from workbench import jsonl

CORPUS_COMMANDS = ["ingest", "tag", "annotate", "export", "status", "remove"]


@pytest.mark.parametrize("name", CORPUS_COMMANDS)
def test_help_has_an_example(bench, name):
    assert f"\n    chempipe {name} " in bench.run(name, "--help").stdout


def test_version_names_the_models_and_the_dictionary(bench):
    lines = [line.split()[:2] for line in bench.run("--version").stdout.splitlines()]
    assert lines[0][0] == "chempipe"
    assert ["model", "default"] in lines and ["dictionary", "default"] in lines


@pytest.mark.parametrize("name", ["tag", "annotate", "export", "status"])
def test_no_corpus_says_what_to_run(bench, monkeypatch, name):
    monkeypatch.setenv("CHEMPIPE_CORPUS", "elsewhere")
    message = bench.run(name, status=2).stderr
    assert "elsewhere" in message and "chempipe ingest" in message


@pytest.mark.parametrize(
    ("args", "unwanted"),
    [
        (["annotate", "--help"], {"pyarrow", "numpy"}),
        (["status"], {"numba", "torch", "dask"}),
        (["ingest", "in.jsonl"], {"numba", "torch", "dask"}),
        (["export", "--out", "new"], {"torch", "distributed"}),
        (["export"], {"numba", "torch", "distributed"}),
        (["annotate"], {"numba", "torch", "distributed"}),
    ],
)
def test_commands_import_only_what_they_need(bench, args, unwanted):
    bench.run("annotate", jsonl("in.jsonl", {1: "aspirin"}))
    command = [sys.executable, "-X", "importtime", "-m", "chempipe", *args]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "click" in imported and not imported & unwanted


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("ingest in.jsonl >&-", 0, "holds 1 live"),
        ("ingest in.jsonl <&- >&- 2>&-", 0, ""),
        ("status --json >&-", 1, "standard output is closed"),
        ("export --out - >&-", 1, "standard output is closed"),
        ("--help >&-", 1, "standard output is closed"),
        ("status >/dev/full", 1, "No space left"),
    ],
)
def test_a_closed_or_full_standard_output(bench, command, status, message):
    bench.run("annotate", jsonl("in.jsonl", {1: "aspirin"}))
    line = ["sh", "-c", f'"$0" -m chempipe {command}', sys.executable]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == status and message in done.stderr and "Traceback" not in done.stderr


def test_log_lines_give_rate_and_time_left_as_plain_text(monkeypatch, capsys):
    clock = iter([0, 20, 20, 20])
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock, 20))
    with progress.progress("Annotating", 4000, "documents") as advance:
        advance(1000, "[red]\x1b[2J")
    line = "Annotating: 1,000/4,000 documents, 50 a second, 0:01:00 left, [red]\\x1b[2J\n"
    assert capsys.readouterr().err == line
