"""A copy that applies each delta equals the full export, whatever happens to the corpus."""

import json
import random
from pathlib import Path

import pyarrow as pa
import pytest

from chempipe.corpus import mentions, shards
from chempipe.formats import read
from chempipe.intake import intake
from chempipe.workers import resident
from workbench import (
    RuleAnnotator,
    archive,
    article,
    citation,
    jsonl,
    medline,
    parse_pubtator,
    titles,
    write,
)

IDS = ["1", "2", "3", "a|b", "a_b", "a\nb", "1~2", "1#0"]
TEXTS = ["aspirin", "no asthma. An aspirin", "zorbamine ", "nothing"]
OPTIONS = [
    "",
    "--profile biorex",
    "--profile biorex --years 2020: --language eng",
    "--profile biorex --concept MESH:D001249",
    "--profile biorex --format bioc-json --keep-input-annotations",
    "--profile cdr --ids ids.txt",
    "--format jsonl --years :2019",
    "--format jsonl --concept MESH:D001241 --types Disease",
    "--format sentences --min-score 0.5",
]


class OtherModel(RuleAnnotator):
    """Misses each document's first mention."""

    def annotate(self, passages, tags=None):
        found = super().annotate(passages, tags)
        return pa.array([document[1:] for document in found.to_pylist()], found.type)


@pytest.fixture(autouse=True)
def small_shards_and_two_models(bench, monkeypatch):
    monkeypatch.setattr(read, "BATCH_ROWS", 4)
    monkeypatch.setattr(shards, "SHARD_ROWS", 4)
    monkeypatch.setattr(mentions, "_GROUP_ROWS", 2)
    models = {"default": RuleAnnotator(), "chemdner": OtherModel()}
    monkeypatch.setattr(resident, "annotator", lambda method, gpu: models[method.model])


def contents(folder, pattern="*"):
    """A folder's documents or sentences, as (id, all that is written of it)."""
    found = []
    for path in Path(folder).glob(pattern):
        if path.suffix == ".pubtator":
            found += [(d.id, repr(d)) for d in parse_pubtator(path.read_text())]
        elif path.suffix == ".jsonl":
            found += [(json.loads(line)["id"], line) for line in path.read_text().splitlines()]
        elif path.name.endswith(".bioc.json"):
            found += [(d["id"], repr(d)) for d in json.loads(path.read_text())["documents"]]
    return sorted(found)


def deleted(folder="delta"):
    return Path(folder, "deleted.txt").read_text().splitlines()


def apply(copy, folder="delta", pattern="*"):
    """Do as the manual says."""
    new = contents(folder, pattern)
    gone = {*deleted(folder), *(id_ for id_, _ in new)}
    return sorted([item for item in copy if item[0] not in gone] + new)


class History:
    """Makes small changes at random, so that most records stay as they were."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.files = {}

    def record(self, name):
        rng = self.rng
        return {
            "id": rng.choice(IDS[:3] if ".xml" in name else IDS),
            "texts": rng.choices(TEXTS, k=rng.choice([1, 2, 3, 4])),
            "year": rng.choice([2019, 2020, 2020]),
            "language": rng.choice(["eng", "eng", "ger"]),
        }

    def edit(self, name):
        rng, records = self.rng, self.files.setdefault(name, [])
        for _ in range(rng.randint(1, 2) if records else 5):
            place, new = rng.randrange(len(records) + 1), self.record(name)
            if place < len(records) and rng.random() < 0.7:
                field = rng.choice([*new, None])
                records[place : place + 1] = [records[place] | {field: new[field]}] if field else []
            else:
                records.insert(place, new)
        records += [] if records else [self.record(name)]
        if ".xml" in name:
            gone = [(rng.choice(IDS[:3]), 1)] * (rng.random() < 0.3)
            return medline(name, *map(self.citation, records), deleted=gone)
        lines = map(self.bioc if "bioc" in name else self.row, records)
        return write(name, "".join(json.dumps(line) + "\n" for line in lines))

    def citation(self, record):
        details = (
            f"<JournalIssue><PubDate><Year>{record['year']}</Year></PubDate></JournalIssue>"
            f"</Journal><Language>{record['language']}</Language>"
        )
        return citation(record["id"], record["texts"][0]).replace("</Journal>", details)

    def row(self, record):
        texts = zip(("title", "abstract", "body", "content"), record["texts"], strict=False)
        return record | dict(texts) | {"texts": None}

    def bioc(self, record):
        passages = [{"offset": 30 * n, "text": text} for n, text in enumerate(record["texts"])]
        own = {"text": "", "infons": {"type": "Gene"}, "locations": [{"offset": 0, "length": 2}]}
        passages[0]["annotations"] = [own | {"id": "T1" if record["year"] == 2019 else "x"}]
        infons = {name: str(record[name]) for name in ("year", "language")}
        return {"id": record["id"], "infons": infons, "passages": passages}

    def step(self, bench):
        """Change the corpus or its inputs. Return what to give `annotate`."""
        rng, dice = self.rng, self.rng.random()
        if dice < 0.2 and len(self.files) > 1:
            name = rng.choice(list(self.files))
            del self.files[name]
            bench.run("remove", name)
            return []
        names = ["a.jsonl", "b.jsonl", "c.bioc.jsonl", "d.bioc.jsonl"]
        names += [f"pubmed26n000{number}.xml.gz" for number in (1, 2)]
        paths = [self.edit(name) for name in rng.sample(names, 1 if self.files else 4)]
        if rng.random() < 0.3:
            bench.run("ingest", *paths)
        return [*paths, *(["--model", rng.choice(["default", "chemdner"])] if dice > 0.7 else [])]


class SmallFiles(History):
    """The same for many files of one record, loose and in archives, with articles among them."""

    def content(self, name):
        rng, record = self.rng, self.record(name)
        if name.endswith(".nxml"):
            pmid = rng.choice([None, *IDS[:2]])
            return article(rng.randint(1, 3), record["texts"][0], rng.randint(1, 2), pmid)
        if name.endswith(".xml"):
            gone = f"<DeleteCitation><PMID>{record['id']}</PMID></DeleteCitation>"
            body = gone if rng.random() < 0.2 else self.citation(record)
            return f"<PubmedArticleSet>{body}</PubmedArticleSet>"
        if name.endswith(".txt"):
            return "\n\n".join(record["texts"])
        document = self.bioc(record)
        document["infons"] |= {"pmcid": f"PMC{rng.randint(1, 3)}"} if rng.random() < 0.5 else {}
        return json.dumps(document)

    def step(self, bench):
        rng = self.rng
        if rng.random() < 0.25 and (
            held := self.files and bench.json("status", "--inputs")["files"]
        ):
            bench.run("remove", rng.choice(held)["path"])
            return []
        given = set()
        for _ in range(rng.randint(1, 3) if self.files else 14):
            place = rng.choice(["loose", "loose", "a.tar.gz", "b.zip"])
            name = f"{rng.randint(1, 3)}.{rng.choice(['nxml', 'xml', 'txt', 'bioc.json'])}"
            files = self.files.setdefault(place, {})
            if len(files) > 2 and rng.random() < 0.2:
                del files[rng.choice(list(files))]
            files[name] = self.content(name)
            write(f"loose/{name}", files[name]) if place == "loose" else archive(place, files)
            given.add(place)
        if rng.random() < 0.2:
            given.add(medline("pubmed26n0001.xml.gz", self.citation(self.record(".xml"))).name)
        model = ["--model", rng.choice(["default", "chemdner"])] if rng.random() < 0.15 else []
        return [*sorted(given), *model]


@pytest.mark.parametrize(
    ("kind", "options"), [*((History, o) for o in OPTIONS), *((SmallFiles, o) for o in OPTIONS[:4])]
)
def test_a_copy_that_applies_each_delta_equals_the_export(bench, monkeypatch, kind, options):
    monkeypatch.setattr(intake, "FEW_FILES", 2 if kind is SmallFiles else 20)
    history, copies = kind(options), {0: []}
    write("ids.txt", "1\n3\na|b\n")
    for _ in range(10):
        last = max(copies)
        given = [*history.step(bench), *options.split()]
        run = bench.json("annotate", *given, "--changed-since", last, "--out", "delta")["run"]
        bench.run("export", *options.split())
        copies[run] = contents("annotations")
        for since in (last, history.rng.choice(list(copies))):
            if since != last:
                bench.run("export", "--changed-since", since, "--out", "delta")
            assert apply(copies[since]) == copies[run]
            if "--concept" not in options and "sentences" not in options:
                assert set(deleted()) <= {id_ for id_, _ in copies[since]}
    assert any(copies.values())


@pytest.mark.parametrize("seed", range(2))
def test_formats_that_spell_ids_differently_share_one_deleted_txt(bench, seed):
    history, run = History(seed), 0
    copies = {"*.pubtator": [], "*.jsonl": []}
    for _ in range(8):
        since, run = run, bench.json("annotate", *history.step(bench), "--profile", "biorex")["run"]
        bench.run("export", "--format", "jsonl")
        for format_ in ("pubtator", "jsonl"):
            delta = "--changed-since", since, "--out", "delta", "--profile", "biorex"
            bench.run("export", *delta, "--format", format_)
        for pattern, copy in copies.items():
            copies[pattern] = apply(copy, pattern=pattern)
            assert copies[pattern] == contents("annotations", pattern)


def test_biorex_deletes_the_ids_that_it_exported(bench):
    paths = jsonl("a.jsonl", {7: "a", "a|b": "a"}), jsonl("b.jsonl", {7: "b", 8: "b"})
    paper = write("paper.txt", "A.\n\nB.\n\nC.\n\nD.\n")
    run = bench.json("annotate", *paths, paper, "--profile", "biorex")["run"]
    bench.run("remove", "a.jsonl")
    write(paper, "A.\n\nB.\n\nC.\n")
    bench.run("annotate", paper, "--profile", "biorex", "--changed-since", run, "--out", "delta")
    assert deleted() == ["7", "7~2", "a_b", "paper#3"]
    assert [id_ for id_, _ in titles("delta")] == ["7", "paper#0", "paper#1", "paper#2"]


def test_both_rows_with_an_id_are_sent_when_one_changes(bench):
    rows = "id,title\n9,Stays\n9,{}\n5,Untouched\n"
    run = bench.json("annotate", write("in.csv", rows.format("Old")))["run"]
    write("in.csv", rows.format("New"))
    bench.run("annotate", "in.csv", "--changed-since", run, "--out", "delta")
    assert (titles("delta"), deleted()) == ([("9", "New"), ("9", "Stays")], [])


def test_a_change_of_model_and_back(bench):
    bench.run("annotate", medline(1, citation(1, "aspirin")))
    revised = medline(2, citation(1, "aspirin"))
    run = bench.json("annotate", revised, "--model", "chemdner")["run"]
    copy = contents("annotations")
    assert len(list(Path("corpus/mentions").iterdir())) == 1  # none of the other model's stay
    bench.run("annotate", "--model", "default", "--changed-since", run, "--out", "delta")
    bench.run("export")
    assert apply(copy) == contents("annotations") != copy
