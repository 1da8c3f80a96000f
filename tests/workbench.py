"""Runs chempipe's commands in this process, on invented citations, with a rule for a model."""

import gzip
import io
import json
import re
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pytest
from click.testing import CliRunner

from chempipe.cli import main
from chempipe.schema import MENTION
from chempipe.workers import resident

_RULES = {
    "aspirin": ("Chemical", ["MESH:D001241"], 0.9),
    "asthma": ("Disease", ["MESH:D001249"], 0.6),
    "zorbamine": ("Chemical", [], 0.3),
}
_QUOTED = ("Disease", ["MESH:D000001", "MESH:D000002"], 0.8)


class Document(NamedTuple):
    id: str
    title: str
    abstract: str
    rows: list


class RuleAnnotator:
    """Finds three words, and anything «quoted»."""

    def annotate(self, passages, tags=None):
        self.tags = tags
        return pa.array([list(self._mentions(d)) for d in passages.to_pylist()], pa.list_(MENTION))

    def _mentions(self, passages):
        for index, passage in enumerate(passages):
            for found in re.finditer("|".join([*_RULES, "«[^«»]*»"]), passage["text"]):
                start, end = (passage["offset"] + at for at in found.span())
                yield (index, start, end, found[0], *_RULES.get(found[0], _QUOTED), [], None, 0)


class Workbench:
    def __init__(self):
        self.annotator = RuleAnnotator()

    def run(self, *args, status=0):
        result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
        assert status in (result.exit_code, None), result.stderr
        return result

    def json(self, *args, status=0):
        return json.loads(self.run(*args, "--json", status=status).stdout)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """A workbench in an empty current folder."""
    workbench = Workbench()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CHEMPIPE_CORPUS", raising=False)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(resident, "annotator", lambda method, gpu: workbench.annotator)
    return workbench


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def citation(pmid, title, version=1, journal="J"):
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID><Article>'
        f"<Journal><Title>{journal}</Title></Journal><ArticleTitle>{title}</ArticleTitle>"
        "</Article></MedlineCitation></PubmedArticle>"
    )


def medline(path, *citations, deleted=()):
    """Write PubMed XML. A number stands for NLM's file of that number."""
    path = f"dumps/pubmed26n{path:04}.xml.gz" if isinstance(path, int) else path
    pmids = "".join(f'<PMID Version="{version}">{pmid}</PMID>' for pmid, version in deleted)
    body = "\n".join(citations) + (pmids and f"<DeleteCitation>{pmids}</DeleteCitation>")
    return write(path, gzip.compress(f"<PubmedArticleSet>{body}</PubmedArticleSet>".encode()))


def jsonl(path, titles):
    lines = (json.dumps({"id": str(id_), "title": title}) + "\n" for id_, title in titles.items())
    return write(path, "".join(lines))


def article(number, text, version=1, pmid=None):
    """An invented JATS article."""
    ids = {"pmcid": f"PMC{number}", "pmcid-ver": f"PMC{number}.{version}", "pmid": pmid}
    meta = "".join(f'<article-id pub-id-type="{k}">{v}</article-id>' for k, v in ids.items() if v)
    meta += f"<title-group><article-title>{text}</article-title></title-group>"
    return f"<article><front><article-meta>{meta}</article-meta></front></article>"


def archive(path, files):
    """Write a zip or a tar, as the name says. `files` is a dict, or its items."""
    pairs = files.items() if isinstance(files, dict) else files
    pairs = [(name, text.encode() if isinstance(text, str) else text) for name, text in pairs]
    packed, suffix = io.BytesIO(), Path(path).suffix[1:]
    if suffix == "zip":
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, content in pairs:
                zipped.writestr(name, content)
    else:
        with tarfile.open(fileobj=packed, mode=f"w:{suffix.replace('tar', '')}") as tarred:
            for name, content in pairs:
                header = tarfile.TarInfo(name)
                header.size = len(content)
                tarred.addfile(header, io.BytesIO(content))
    return write(path, packed.getvalue())


def parse_pubtator(content):
    """Parse strictly: every mention has six columns and equals its slice of the text."""
    assert content.splitlines() == content.split("\n")[:-1]
    documents = []
    for block in content.split("\n\n")[:-1]:
        first, second, *lines = block.split("\n")
        id_, title = first.split("|t|", 1)
        assert second.startswith(f"{id_}|a|")
        abstract, rows = second.removeprefix(f"{id_}|a|"), [line.split("\t") for line in lines]
        for row in rows:
            assert row[0] == id_ and all(row)
            if row[1].isdigit():
                assert len(row) == 6 and f"{title} {abstract}"[int(row[1]) : int(row[2])] == row[3]
        documents.append(Document(id_, title, abstract, [tuple(row[1:]) for row in rows]))
    return documents


def exported(folder="annotations"):
    paths = sorted(Path(folder).glob("*.pubtator"))
    return [d for path in paths for d in parse_pubtator(path.read_bytes().decode())]


def titles(folder="annotations"):
    return sorted((document.id, document.title) for document in exported(folder))


def snapshot(folder, pattern="**/*"):
    files = (path for path in Path(folder).glob(pattern) if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
