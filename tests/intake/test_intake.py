"""Which files are taken in, and what happens when they change, move or are damaged."""

import gzip
import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

from workbench import citation, jsonl, medline, snapshot, titles, write


def test_unchanged_moved_copied_and_changed(bench):
    bench.run("ingest", jsonl("a/in.jsonl", {1: "One"}))
    before = snapshot("corpus")
    assert bench.json("ingest", "a", "a/in.jsonl")["unchanged"] == 1
    assert snapshot("corpus") == before

    Path("a").rename("b")
    assert bench.json("ingest", "b")["files"] == 0
    shutil.copytree("b", "c")
    assert "has the content of" in bench.run("ingest", "c").stderr

    times = Path("b/in.jsonl").stat()
    os.utime(jsonl("b/in.jsonl", {1: "Two"}), ns=(times.st_atime_ns, times.st_mtime_ns))
    assert "replaces its earlier self" in bench.run("annotate", "c", "b").stderr
    assert titles() == [("1", "One"), ("1", "Two")]


@pytest.mark.parametrize("layout", ["MD5({name})= {sum}\n", "{sum}  {name}\r\n", "\ufeff{SUM}"])
def test_md5_files_are_checked(bench, layout):
    path = medline(1, citation(1, "One"))
    for content, status in ((b"other", 1), (path.read_bytes(), 0)):
        digest = hashlib.md5(content).hexdigest()
        write(f"{path}.md5", layout.format(name=path.name, sum=digest, SUM=digest.upper()))
        assert bench.json("ingest", path, f"{path}.md5", status=status)["documents"] == 1 - status


def test_a_bad_input_is_named_and_changes_nothing(bench):
    good = medline(1, citation(1, "One"))
    Path("nothing").mkdir()
    bad = ["absent.xml", "nothing", write("empty.xml", ""), write("cut.gz", good.read_bytes()[:-9])]
    for command in ("ingest", "annotate"):
        bench.run(command, *bad, status=1)
        assert not Path("corpus").exists() and not Path("annotations").exists()
    bench.run("annotate", good)
    before = snapshot("corpus")
    for path in (*bad, write(good, good.read_bytes()[:-9])):
        for command in ("ingest", "annotate"):
            assert str(path) in bench.run(command, path, status=1).stderr
            assert snapshot("corpus") == before


@pytest.mark.parametrize("remedy", ["ingest dumps", "remove dumps/pubmed26n0002.xml.gz"])
def test_a_refused_nlm_file_is_missing_until_it_is_read_or_removed(bench, remedy):
    def manifest():
        bench.run("annotate")
        fields = json.loads(Path("annotations/manifest.json").read_text())
        return fields["complete"], fields["refused"], fields["gaps"]

    medline(1, citation(1, "Old"))
    last = medline(2, citation(1, "New"))
    write(last, last.read_bytes()[:-6])
    bench.run("ingest", "dumps", status=1)
    last.unlink()
    assert manifest() == (False, ["pubmed26n0002"], ["pubmed26n0002"])
    assert last.name in bench.run("status", "--verify", status=1).stderr
    medline(2, citation(1, "New"))
    bench.run(*remedy.split())
    assert manifest() == (True, [], [])
    bench.run("status", "--verify")


def test_what_a_folder_holds_besides_inputs_is_passed_over(bench):
    medline(1, citation(1, "One"))
    for name in ("README.txt", "pubmed26n0001_stats.html", ".hidden", ".git/config", "x.md5"):
        write(f"dumps/{name}", "Not an input.")
    Path("dumps/loop").symlink_to("..")
    for _ in range(2):
        assert bench.json("annotate", ".", "--out", "dumps")["documents"] == 1


def test_two_baseline_years_are_refused(bench):
    bench.run("ingest", medline("pubmed25n0009.xml.gz", citation(1, "Old")))
    new = medline(1, citation(1, "New"))
    message = bench.run("ingest", new, status=2).stderr
    assert "pubmed25n0009" in message and "pubmed26n0001" in message
    bench.run("annotate", new, "--mix-years")
    assert titles() == [("1", "New")]


def test_any_name_stays_inside_and_apart(bench):
    names = ["a/x.jsonl", "b/x.jsonl", "b/X.json", "x_2", "..\\..\\up", "-\x1b[2J\n*", "é" * 127]
    names += [os.fsdecode(b"\xff.jsonl"), "manifest.json", "...jsonl"]
    paths = [jsonl(Path("in", name), {1: f"Title {n}"}) for n, name in enumerate(names)]
    for _ in range(2):
        bench.run("annotate", *paths)
    assert len(titles()) == len({name.casefold() for name in snapshot("annotations")}) - 1 == 10
    assert sorted(path.name for path in Path().iterdir()) == ["annotations", "corpus", "in"]
    assert "\x1b" not in bench.run("status", "--inputs").stdout


def test_remove_by_path_folder_or_name(bench):
    for name in ("a/1", "a/2", "b/3", "b/4"):
        jsonl(f"{name}.jsonl", {name: "Secret aspirin"})
    bench.run("annotate", "a", "b")
    bench.run("remove", "a", "absent", status=2)
    bench.run("remove", "", status=2)
    Path("b/3.jsonl").unlink()
    assert len(bench.json("remove", "a", "b/3.jsonl")["removed"]) == 3
    bench.run("export")
    assert titles() == [("b/4", "Secret aspirin")]
    bench.run("remove", "4")
    assert bench.json("annotate")["documents"] == 0
    assert not snapshot("corpus/documents") and not snapshot("corpus/mentions")
    assert list(snapshot("annotations")) == ["manifest.json"]


def test_a_folder_of_the_users_is_never_taken_for_a_corpus(bench):
    write("mine/documents/paper.01234567.parquet", "Mine")
    before = snapshot("mine")
    bench.run("ingest", jsonl("in.jsonl", {1: "One"}), "--corpus", "mine", status=2)
    assert snapshot("mine") == before


@pytest.mark.parametrize("out", [".", "annotations"])
def test_a_shells_star_does_not_feed_a_corpus_its_own_output(bench, out):
    jsonl("a.jsonl", {1: "One"})
    for _ in range(2):
        assert bench.json("annotate", *Path().iterdir(), "--out", out)["documents"] == 1
    assert bench.json("ingest", Path(out, "a-000.pubtator"), "--corpus", "other")["documents"] == 1


def test_two_files_with_one_nlm_name_must_agree(bench):
    packed = medline(1, citation(1, "One"))
    write("copy/pubmed26n0001.xml", gzip.decompress(packed.read_bytes()))
    assert bench.json("ingest", "dumps", "copy")["documents"] == 1
    other = medline("other/pubmed26n0001.xml.gz", citation(2, "Two"))
    message = bench.run("ingest", "dumps", "other", status=1).stderr
    assert str(packed) in message and str(other) in message


def test_removing_a_folder_removes_what_its_links_brought_in(bench):
    jsonl("staged/own.jsonl", {1: "Own"})
    Path("staged/link.jsonl").symlink_to(jsonl("real.jsonl", {2: "Linked"}).resolve())
    assert bench.json("ingest", "staged")["documents"] == 2
    assert bench.json("remove", "staged")["documents"] == 0


def test_a_link_that_loops_is_named(bench):
    bench.run("annotate", jsonl("a.jsonl", {1: "One"}))
    Path("loop").symlink_to("loop")
    for command in ("export --out", "ingest a.jsonl --corpus", "remove", "ingest"):
        result = bench.run(*command.split(), "loop", status=None)
        assert result.exit_code and "loop" in result.stderr


@pytest.mark.parametrize(
    ("call", "place"),
    [
        ("filelock.FileLock.acquire", "/corpus: "),
        ("chempipe.intake.walk.exported_names", "Error: in: "),
        ("chempipe.corpus.ledger.staged_path", "/corpus/keys/a."),
    ],
)
def test_a_denial_names_a_place_that_the_user_can_see(bench, monkeypatch, call, place):
    def deny(*args, **options):
        if "staged" in call:
            return Path("absent")
        raise PermissionError(13, "", "somewhere/inside")

    jsonl("in/manifest.json" if "walk" in call else "in/a.jsonl", {1: "One"})
    monkeypatch.setattr(call, deny)
    assert place in bench.run("ingest", "in", status=1).stderr
