"""What a command is not given stays as the corpus and the folder had it."""

import json
import shutil
from pathlib import Path

import pytest

from chempipe import bundles
from workbench import exported, jsonl, snapshot, write


def manifest():
    return json.loads(Path("annotations/manifest.json").read_text())


@pytest.fixture
def own(bench):
    """Annotate with a model folder and a dictionary of the user's own."""
    shutil.copytree(bundles.find_model("chemdner"), "ours.model", copy_function=shutil.copy)
    write("names.csv", "name,id,type\nzorbamine,OUR:1,Chemical\n")
    bench.run("dictionary", "build", "names.csv", "--alone", "--out", "ours.dictionary")
    given = "--model", "ours.model", "--dictionary", "ours.dictionary"
    bench.run("annotate", jsonl("a.jsonl", {1: "aspirin"}), *given)


def test_the_model_and_the_dictionary_stay_until_they_are_set_back(bench, own):
    first = manifest()
    assert bench.json("annotate", jsonl("b.jsonl", {2: "asthma"}))["annotated"] == 1
    assert (manifest()["model"], manifest()["dictionary"]) == (first["model"], first["dictionary"])
    assert bench.json("annotate", "--dictionary", "default")["annotated"] == 2
    assert manifest()["model"] == first["model"] and manifest()["dictionary"] != first["dictionary"]
    assert bench.json("annotate", "--model", "default")["annotated"] == 2


def test_tag_uses_the_corpus_dictionary(bench, own):
    bench.run("tag")
    assert bench.json("tag", "--dictionary", "ours.dictionary")["tagged"] == 0


@pytest.mark.parametrize("kind", ["model", "dictionary"])
def test_one_that_has_gone_stops_the_run_before_any_change(bench, own, kind):
    Path(f"ours.{kind}").rename("moved")
    before = snapshot("corpus"), snapshot("annotations")
    message = bench.run("annotate", jsonl("b.jsonl", {2: "asthma"}), status=2).stderr
    assert f"ours.{kind}" in message and f"--{kind}" in message
    assert (snapshot("corpus"), snapshot("annotations")) == before
    assert bench.json("annotate", f"--{kind}", "moved")["annotated"] == 0


def test_export_options_stay_until_each_is_set_back(bench):
    given = [
        ("--format bioc-xml", "--format bioc-xml"),
        ("--profile biorex", "--profile pubtator3"),
        ("--compress", "--no-compress"),
        ("--min-score 0.5", "--min-score 0"),
        ("--keep-input-annotations", "--no-keep-input-annotations"),
        ("--types Disease", "--types all"),
        ("--years 2020:", "--years all"),
        ("--language eng", "--language all"),
        ("--ids ids.txt", "--ids all"),
        ("--concept MESH:D001249", "--concept all"),
    ]
    write("ids.txt", "1\n")
    write("a.csv", "id,title,year,language\n1,aspirin asthma,2021,eng\n")
    bench.run("annotate", "a.csv", *" ".join(option for option, _ in given).split())
    before = snapshot("annotations", "a-*"), manifest()["formats"]
    assert bench.json("annotate")["written"] == bench.json("export")["written"] == 0
    assert (snapshot("annotations", "a-*"), manifest()["formats"]) == before
    for _, back in given:
        bench.run("export", *back.split())
    bench.run("export", "--format", "bioc-xml", "--out", "new")
    assert manifest()["formats"] == json.loads(Path("new/manifest.json").read_text())["formats"]
    assert list(before[0]) == ["a-000.bioc.xml.gz"]


def test_an_option_changes_the_format_that_is_named_or_else_all(bench):
    def profiles():
        return {name: options["profile"] for name, options in manifest()["formats"].items()}

    bench.run("annotate", jsonl("a.jsonl", {1: "aspirin"}), "--profile", "biorex")
    bench.run("export", "--format", "bioc-xml")
    assert profiles() == {"pubtator": "biorex", "bioc-xml": "biorex"}
    bench.run("export", "--format", "bioc-xml", "--profile", "cdr")
    assert profiles() == {"pubtator": "biorex", "bioc-xml": "cdr"}
    bench.run("export", "--profile", "pubtator3")
    assert profiles() == {"pubtator": "pubtator3", "bioc-xml": "pubtator3"}
    Path("annotations/a-000.pubtator").unlink()
    bench.run("export")
    assert profiles() == {"bioc-xml": "pubtator3"}


def test_options_outlast_a_folder_with_no_files(bench):
    bench.run("annotate", jsonl("a.jsonl", {1: "aspirin"}), "--profile", "biorex")
    bench.run("remove", "a.jsonl")
    assert bench.json("annotate")["files"] == 0
    bench.run("annotate", "a.jsonl")
    Path("annotations/a-000.pubtator").unlink()
    bench.run("annotate")
    assert exported()[0].rows[0][3] == "ChemicalEntity"


@pytest.mark.parametrize("option", ["--corpus", "--model", "--dictionary", "--ids", "--types"])
def test_an_unset_shell_variable_is_refused(bench, option):
    jsonl(".hidden/a.jsonl", {1: "aspirin"})
    bench.run("annotate", ".hidden/a.jsonl", option, "", status=2)
    assert [path.name for path in Path().iterdir()] == [".hidden"]
