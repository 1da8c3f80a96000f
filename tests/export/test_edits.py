"""An exported file that someone has edited is never destroyed."""

import json
import os
import shutil
from pathlib import Path

import pytest

from workbench import jsonl, snapshot, titles, write


def edit(name):
    """Change a file, and leave its size and time as they were."""
    path = Path("annotations", name)
    status, content = path.stat(), path.read_bytes().replace(b"1", b"9", 1)
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    return content


@pytest.mark.parametrize("change", ["options", "suffix", "input", "removal"])
def test_whatever_would_replace_it(bench, change):
    bench.run("annotate", jsonl("a.jsonl", {1: "aspirin"}))
    edited = edit("a-000.pubtator")
    if change == "removal":
        bench.run("remove", "a.jsonl")
    given = {"options": ["--profile", "cdr"], "suffix": ["--compress"], "input": ["a.jsonl"]}
    jsonl("a.jsonl", {2: "asthma"})
    result = bench.run("annotate", *given.get(change, []), "--json")
    assert snapshot("annotations", "*edited*") == {"a-000.pubtator.edited": edited}
    assert json.loads(result.stdout)["set_aside"] == ["a-000.pubtator.edited"]
    assert "a-000.pubtator.edited" in result.stderr


def test_each_edit_is_kept_and_none_becomes_an_input(bench):
    jsonl("a.edited.jsonl", {1: "aspirin"})
    bench.run("annotate", jsonl("a.jsonl", {2: "b"}), "--out", ".")
    bench.run("annotate", ".", "--out", ".")
    for note in ("First", "Second"):
        write("a-000.pubtator", f"1|t|{note}\n")
        assert bench.json("annotate", ".", "--out", ".")["documents"] == 2
    assert snapshot(".", "a-*edited*") == {
        "a-000.pubtator.edited": b"1|t|First\n",
        "a-000.pubtator.edited-2": b"1|t|Second\n",
    }
    assert titles(".") == [("1", "aspirin"), ("2", "b")]


@pytest.mark.parametrize("name", ["deleted.txt", "p-000.pubtator-map.tsv", "manifest.json"])
def test_the_other_files_too(bench, name):
    bench.run("annotate", write("p.txt", "A.\n\nB.\n\nC."), "--out", "-")
    bench.run("export", "--changed-since", 0, "--profile", "biorex")
    path = Path("annotations", name)
    before = path.read_bytes()
    path.write_bytes(edited := before.replace(b'"run"', b'"note": "Mine", "run"') + b"\n")
    assert bench.json("export", "--changed-since", 0)["set_aside"] == [f"{name}.edited"]
    assert Path(f"{path}.edited").read_bytes() == edited and b"Mine" not in path.read_bytes()


def test_a_copied_folder_is_not_taken_for_an_edited_one(bench):
    bench.run("annotate", jsonl("a.jsonl", {1: "aspirin"}))
    shutil.copytree("annotations", "copy", copy_function=shutil.copy)
    os.utime("copy/a-000.pubtator", (0, 0))
    summary = bench.json("export", "--out", "copy")
    assert (summary["written"], summary["set_aside"]) == (0, [])
    assert not bench.json("export", "--out", "copy", "--profile", "cdr")["set_aside"]
