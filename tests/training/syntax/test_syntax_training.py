"""The training command, on a tiny invented data folder."""

import gzip
import io
import tarfile

import pytest
from click.testing import CliRunner

from chempipe.features.syntax_bundle import WEIGHTS
from chempipe.training.syntax.__main__ import main
from chempipe.training.syntax.splits import read_corpora

NAMES = [f"{a}{b}zorbatinib" for a in "abcdef" for b in "aeiou"]  # one an abstract


def phrases(name):
    return [
        ("NP", [("The", "DT"), (name, "NN")]),
        ("VP", [("inhibits", "VBZ")]),
        ("NP", [("zinc-dependent", "JJ"), ("phosphatases", "NNS")]),
    ]


def pos_file(names):
    lines = (" ".join(f"{w}/{t}" for _, words in phrases(n) for w, t in words) for n in names)
    return "".join(f"UI/LS -/: 1/CD\nTI/LS -/: {line} ./.\n" for line in lines)


def tree_file(name):
    body = "".join(
        f'<cons cat="{label}">'
        + " ".join(f'<tok cat="{t}">{w}</tok>' for w, t in words)
        + "</cons>"
        for label, words in phrases(name)
    )
    return f'<a><sentence><cons cat="S">{body}<tok cat="PERIOD">.</tok></cons></sentence></a>'


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.fixture
def data(tmp_path):
    trees = archive({f"trees/{i}.xml": tree_file(name) for i, name in enumerate(NAMES)})
    craft = archive({"1.tree": "( (NP (NN zinc) (HYPH -) (JJ free) (NNS mice)) )"})
    columns = "The x DT B-NP O O\nzinc x NN I-NP O O\ninhibits x VBZ B-VP O O\n. x . O O O\n\n"
    gold = "1|t|The zinc inhibits.\n1|a|\n1\t4\t8\tzinc\tChemical\t-\n1\t9\t11\tin\tChemical\t-\n\n"
    files = {
        "syntax/genia-pos/train.pos.gz": pos_file(NAMES[2:]),
        "syntax/genia-pos/test.pos.gz": pos_file(NAMES[:2]),
        "syntax/genia-treebank/genia-treebank-v1.tar.gz": trees,
        "syntax/genia-treebank/test.pmids": "1\n2\n",
        "syntax/genia-treebank/dev.pmids": "3\n",
        "syntax/craft-treebank/craft-treebank.tar.gz": craft,
        "syntax/cdr-genia-jochem/dev.conll.gz": columns,
        "gold/bc5cdr/dev.pubtator.gz": gold,
        "gold/chemdner/dev.pubtator.gz": gold,
    }
    for name, content in files.items():
        raw = content.encode() if isinstance(content, str) else content
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(gzip.compress(raw) if name.endswith(".gz") else raw)
    return tmp_path


def test_what_either_corpus_holds_out_trains_neither_task(data):
    corpora = read_corpora(data / "syntax")

    def names(split):
        return [[document[0].words[1] for document in part] for part in (split.pos, split.chunk)]

    assert names(corpora.test) == [NAMES[:2], NAMES[1:3]]
    assert names(corpora.validation) == [NAMES[3:4]] * 2
    assert names(corpora.train) == [NAMES[4:]] * 2


def test_training_learns_and_repeats_itself(data):
    runs = [CliRunner().invoke(main, [str(data), str(data / out)]) for out in "ab"]
    assert runs[0].exit_code == 0, runs[0].output
    for measure in "POS accuracy, GENIA's tokens", "chunk F1, our tokens", "same POS tag":
        assert f"100.00  {measure}" in runs[0].output
    assert " 50.00  chemdner" in runs[0].output
    assert (data / "a" / WEIGHTS).read_bytes() == (data / "b" / WEIGHTS).read_bytes()


def test_a_missing_corpus_is_named(data):
    result = CliRunner().invoke(main, [str(data), str(data / "out"), "--final"])
    assert result.exit_code == 1
    assert "test.conll.gz" in result.output
