"""Tar and zip archives, whole, changed, damaged and hostile."""

import gzip
import io
import tarfile
from pathlib import Path

import pytest

from chempipe.corpus import shards
from chempipe.formats.read import streams
from chempipe.intake import jobs, unpack
from workbench import archive, article, citation, medline, snapshot, titles, write

FILES = {"a/PMC1.xml": article(1, "One"), "a/note.txt": "Note", "b/2.pubtator": "2|t|Two\n"}
ALL = [("2", "Two"), ("PMC1", "One"), ("note", "Note")]


@pytest.mark.parametrize("name", ["in.tar", "in.tar.gz", "in.tar.xz", "in.zip"])
def test_an_archive_equals_its_folder(bench, name):
    extras = {"a/figure.PNG": b"\x89PNG", "README.txt": "About", "__MACOSX/a/._note.txt": b"\0"}
    summary = bench.json("annotate", archive(name, FILES | extras))["ingested"]
    assert (summary["files"], summary["passed_over"], titles()) == (3, 1, ALL)
    stored = snapshot("corpus")
    assert bench.json("ingest", name)["unchanged"] == 1 and snapshot("corpus") == stored

    for path, content in (FILES | extras).items():
        write(Path("unpacked", path), content)
    assert bench.json("ingest", "unpacked")["unchanged"] == 3
    assert len(bench.json("remove", name)["removed"]) == 3
    assert not snapshot("corpus/documents")


def test_a_changed_archive_replaces_its_earlier_self_file_by_file(bench):
    bench.run("annotate", archive("in.tar", FILES))
    archive("in.tar", {"moved/PMC1.xml": FILES["a/PMC1.xml"], "a/note.txt": "Changed"})
    assert bench.json("annotate", "in.tar")["annotated"] == 1
    assert titles() == [("PMC1", "One"), ("note", "Changed")]
    Path("in.tar").rename("renamed.tar")
    assert bench.json("ingest", "renamed.tar")["files"] == 0
    assert bench.json("remove", "renamed.tar/a")["documents"] == 1
    assert bench.json("ingest", "renamed.tar")["documents"] == 2


def test_an_archive_of_copies_is_read_once_the_originals_go(bench):
    bench.run("ingest", write("note.txt", "Note"), archive("in.zip", FILES))
    assert bench.json("remove", "note.txt")["documents"] == 2
    assert bench.json("ingest", "in.zip")["documents"] == 3


def test_large_files_and_nlms_have_inputs_of_their_own(bench, monkeypatch):
    for module in jobs, unpack:
        monkeypatch.setattr(module, "SMALL_BYTES", 1000)
    first, second = medline(1, citation(1, "Old")), medline(2, citation(1, "New"))
    files = {path.name: path.read_bytes() for path in (second, first)}
    bench.run("annotate", archive("in.tar", files | {"long.txt": "Long" + "\n" * 2000}))
    assert titles() == [("1", "New"), ("long", "Long")]
    assert set(snapshot("annotations", "*.pubtator")) == {
        "long-000.pubtator",
        "pubmed26n0002-000.pubtator",
    }


def test_a_damaged_or_nested_member_is_set_aside_by_name(bench):
    inner = archive("inner.zip", {"x.txt": "Inner"}).read_bytes()
    bad = {"cut.xml": "<article><front>", "inner.zip": inner, "unnamed": inner, "crc.txt": "z" * 99}
    content = bytearray(archive("in.zip", FILES | bad).read_bytes())
    content[content.index(b"crc.txt") + 9] ^= 0xFF
    write("in.zip", bytes(content))
    message = bench.run("annotate", "in.zip", status=1).stderr
    assert all(f"in.zip/{name}: the file was rejected" in message for name in bad)
    assert titles() == ALL and len(bench.json("status")["rejections"]) == 4
    bench.run("annotate", "in.zip")


def test_a_member_that_was_sound_outlasts_its_damaged_self(bench):
    bench.run("annotate", archive("in.zip", FILES))
    for files in FILES | {"a/PMC1.xml": "<article>"}, {"other.xml": "<article>"}:
        for _ in range(2):
            bench.run("annotate", archive("in.zip", files), status=1)
            assert titles() == ALL


def test_an_archive_of_nothing_usable_is_refused(bench):
    inner = archive("inner.tar", FILES).read_bytes()
    paths = archive("nested.zip", {"inner.tar": inner}), archive("media.tar", {"a.pdf": "%PDF"})
    for path in (*paths, write("page.zip", "<html>Not found</html>"), write("sheet.xlsx", inner)):
        assert path.name in bench.run("ingest", path, status=1).stderr
        assert not Path("corpus").exists()


@pytest.mark.parametrize("harm", ["cut at a header", "cut in a file", "header", "checksum"])
def test_a_damaged_tar_is_named_and_loses_nothing(bench, harm):
    whole = archive("in.tar", FILES).read_bytes()
    damaged = {
        "cut at a header": whole[:2048],
        "cut in a file": whole[:1538],
        "header": whole[:1024] + b"x" + whole[1025:],
        "checksum": gzip.compress(whole)[:-8] + b"\0" * 8,
    }[harm]
    for _ in range(2):  # into an empty corpus, and over its sound self
        assert (
            "truncated or damaged" in bench.run("ingest", write("in.tar", damaged), status=1).stderr
        )
        if Path("annotations").exists():
            assert bench.json("status")["documents"] == 3
        bench.run("annotate", write("in.tar", whole))
        assert titles() == ALL


@pytest.mark.parametrize("name", ["bomb.zip", "bomb.tar.gz", "sparse.tar", "inner.tar"])
def test_a_bomb_is_refused_before_it_is_expanded(bench, monkeypatch, name):
    monkeypatch.setattr(streams, "_FREE_BYTES", 1 << 20)
    text = "a" * (4 << 20)
    if name == "sparse.tar":
        header = tarfile.TarInfo("a.txt")
        header.size = 1 << 50
        write(name, header.tobuf())
    else:
        archive(
            name,
            {"a.txt.gz": gzip.compress(text[:500_000].encode())}
            if "inner" in name
            else {"a.txt": text},
        )
    assert "bomb" in bench.run("ingest", name, status=1).stderr
    assert not Path("corpus").exists()


def test_no_member_is_written_under_its_own_name(bench, tmp_path):
    names = ["../up.txt", f"{tmp_path}/absolute.txt", "twice.txt", "twice.txt"]
    archive("work/in.tar", [(name, f"Text {number}") for number, name in enumerate(names)])
    with tarfile.open("work/in.tar", "a") as tarred:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(write("mine", "Mine").resolve())
        tarred.addfile(link, io.BytesIO())
    assert bench.json("annotate", "work/in.tar")["documents"] == 4
    assert not list(tmp_path.rglob("*.txt"))


def test_workers_share_one_archive(bench, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_ROWS", 2)
    path = archive("in.tar.gz", {f"PMC{n}.xml": article(n, "Text") for n in range(1, 21)})
    assert bench.json("ingest", path, "--workers", 2)["documents"] == 20
    assert not list(Path("corpus").glob(".*/*"))
