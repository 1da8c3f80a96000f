"""`chempipe show`, in the terminal and as a page."""

import json
import re
from pathlib import Path

import lxml.html
import pytest

from chempipe import Corpus
from chempipe.progress import printable
from chempipe.view import attention
from tiny_models import random_model
from workbench import jsonl, write

HOSTILE = '</script><img src=x onerror="a()"> {{ 7 }} &amp; [red]:smile: \x1b[2J\x9b\u202e\x00\r'


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    """The real set-up would outlast the test."""
    monkeypatch.setattr(attention, "prepare_worker", lambda: None)
    for name in "FORCE_COLOR", "NO_COLOR":
        monkeypatch.delenv(name, raising=False)


def page(bench, *ids, status=0):
    bench.run("show", *ids, "--html", "page.html", status=status)
    tree = lxml.html.fromstring(Path("page.html").read_text("utf-8"))
    return tree, json.loads(tree.get_element_by_id("details").text)


def test_terminal_marks_mentions_in_the_order_asked(bench, monkeypatch):
    bench.run("annotate", jsonl("in.jsonl", {1: "aspirin, asthma, aspirin", 2: "zorbamine"}))
    lines = [" ".join(line.split()) for line in bench.run("show", 2, 1).stdout.splitlines()]
    assert lines.index("[zorbamine]") < lines.index("[aspirin], [asthma], [aspirin]")
    assert "Chemical aspirin MESH:D001241 2 0.90" in lines
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    assert re.search(r"153maspirin.*223masthma", bench.run("show", 1).stdout)


def test_faults_are_named_and_the_rest_is_shown(bench):
    bench.run("annotate", jsonl("in.jsonl", {1: "aspirin"}))
    bench.run("ingest", jsonl("later.jsonl", {2: "Not yet"}))
    result = bench.run("show", 1, 2, 3, status=1)
    assert "[aspirin]" in result.stdout and "Not yet" in result.stdout
    assert "2: not annotated yet" in result.stderr and "3: no live document" in result.stderr
    assert len(page(bench, 1, 2, 3, status=1)[0].findall(".//article")) == 2


def test_a_page_never_replaces_data(bench):
    bench.run("annotate", jsonl("in.jsonl", {1: "aspirin"}))
    assert ".html" in bench.run("show", 1, "--html", "in.jsonl", status=2).stderr
    assert "aspirin" in json.loads(Path("in.jsonl").read_text())["title"]


def test_text_stays_text(bench):
    text, id_ = f"{HOSTILE} «{HOSTILE}» 😀 aspirin", f"{HOSTILE}1"
    escaped = text.replace("&", "&amp;")  # character references in JSON are decoded
    bench.run("annotate", write("in.jsonl", json.dumps({"id": id_, "title": escaped})))
    [id_] = Corpus().documents("id").to_arrow()["id"].to_pylist()
    shown = bench.run("show", id_).stdout
    assert shown == printable(shown) and f"[«{printable(HOSTILE)}»]" in shown

    tree, _ = page(bench, id_)
    source = Path("page.html").read_bytes().decode()
    assert source == printable(source)
    assert tree.find(".//h1").text_content() == printable(text)
    assert len(tree.findall(".//script")) == 2 and not tree.xpath("//*[@src or @onerror]")
    assert {link.partition("?")[0] for link in tree.xpath("//@href")} == {
        "https://meshb.nlm.nih.gov/record/ui"
    }


def test_attention_points_at_the_right_words_within_its_window(bench):
    filler = "The rats were weighed each day. " * 200
    paragraphs = ["😀 aspirin eased asthma.", "Then aspirin was stopped.", filler, "Last, aspirin."]
    bench.run("annotate", write("long.txt", "\n\n".join(paragraphs)))
    tree, [mentions] = page(bench, "long")
    [text] = tree.find_class("text")
    assert [p.text_content() for p in text] == [paragraph.strip() for paragraph in paragraphs]
    spans = text.findall(".//span")
    assert len(mentions) == len(text.findall(".//mark")) == 4
    for mention in mentions:
        assert 0 < sum(weight for _, weight, _ in mention["words"]) <= 1.005
        assert all(spans[i].text == word for word, _, places in mention["words"] for i in places)
    tops = [mention["words"][0] for mention in mentions]
    assert [(word, len(places)) for word, _, places in tops[::3]] == [
        ("aspirin", 2),
        ("aspirin", 1),
    ]


def test_pages_do_without_attention(bench):
    random_model(attention="none").save(Path("model"))
    bench.run("annotate", jsonl("in.jsonl", {1: "aspirin"}), "--model", "model")
    assert page(bench, 1)[1][0][0]["words"] == []
    random_model().save(Path("model"))
    assert "has changed" in bench.run("show", 1, "--html", "page.html").stderr
    assert page(bench, 1)[1][0][0]["words"] == []
