import gzip
import struct

import pytest

from chempipe.errors import InputError
from chempipe.evaluation.gold_files import read_gold
from chempipe.features.tagger import LABELS
from chempipe.training.examples import allowed_tags, load_corpus
from chempipe.training.recipe import Corpus
from chempipe.training.vectors import read_vectors
from invented_corpus import pubtator
from tiny_models import tagger

CONLL = (
    "Vitamin\tNN\tB\tB-Chemical\nK2\tXX\tI\tI-Chemical\n\nNO\tNN\tO\tI-Chemical\n\nEnd\tNN\tO\tO\n"
)
COLUMNS = ("token", "pos", "dictionary", "label")


def load(folder, **settings):
    return load_corpus(Corpus(**settings), folder, "main", tagger())


def mention_texts(gold):
    texts = [" ".join(p["text"] for p in passages) for passages in gold.passages.to_pylist()]
    return [[t[m.start : m.end] for m in ms] for t, ms in zip(texts, gold.labels, strict=True)]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_conll_keeps_its_tokens_features_and_documents(tmp_path, saved):
    (tmp_path / "a.conll").write_bytes(saved(CONLL).encode())
    (tmp_path / "a.documents.txt").write_text("2\n1\n")
    material, _ = load(tmp_path, files=("a.conll",), columns=COLUMNS)
    assert mention_texts(material.gold) == [["Vitamin K2", "NO"], []]
    tags = material.tagged.tags
    assert [LABELS["dictionary"][i] for i in tags["dictionary"]] == [
        "B-Chemical",
        "I-Chemical",
        "O",
        "O",
    ]
    assert tags["pos"][:2].tolist() == [LABELS["pos"].index("NN"), len(LABELS["pos"])]


def test_conll_with_other_columns_names_the_line(tmp_path):
    (tmp_path / "a.conll").write_text(CONLL)
    with pytest.raises(InputError, match=r"a\.conll: line 1 has 4 columns"):
        load(tmp_path, files=("a.conll",))


def test_chemdners_offsets_start_afresh_in_the_abstract(tmp_path):
    (tmp_path / "x.abstracts.txt").write_text("1\tOn β-zinc.\tWe gave iron.\n")
    rows = "1\tT\t3\t9\tβ-zinc\tTRIVIAL\n1\tA\t8\t12\tiron\tSYSTEMATIC\n1\tA\t2\t2\t\tFAMILY\n"
    (tmp_path / "x.annotations.txt").write_text(rows)
    gold = read_gold([tmp_path / "x.abstracts.txt"])
    assert mention_texts(gold) == [["β-zinc", "iron"]] and gold.types() == ("Chemical",)


def test_a_type_that_a_corpus_lacks_is_unknown_there(tmp_path):
    rows = "1\t0\t9\tzinc salt\tChemical\t-\n1\t5\t9\tsalt\tChemical\t-\n"
    (tmp_path / "a.txt").write_text(f"1|t|zinc salt flu\n1|a|\n{rows}\n")
    material, _ = load(tmp_path, files=("a.txt",))
    allowed = allowed_tags(material, ("Disease", "Chemical")).astype(int).tolist()
    assert allowed == [[0, 0, 0, 1, 0], [0, 0, 0, 0, 1], [1, 1, 1, 0, 0]]


def test_held_out_and_excluded_documents_never_train(tmp_path):
    (tmp_path / "a.txt").write_text(pubtator(25, 1))
    (tmp_path / "b.txt").write_text(pubtator(5, 1))
    trained, held = load(
        tmp_path, files=("a.txt",), without=("b.txt",), hold_out=0.2, replaced_copies=1
    )
    assert len(held.gold.ids) == 4 and len(trained.gold.ids) == 32
    assert sorted({*trained.gold.ids} | {*held.gold.ids}) == [str(n) for n in range(1005, 1025)]


def test_replaced_mentions_keep_their_context_and_types(tmp_path):
    (tmp_path / "a.txt").write_text(pubtator(10, 1))
    gold = load(tmp_path, files=("a.txt",), replaced_copies=1)[0].gold

    def frame(document):
        text = " ".join(p["text"] for p in gold.passages[document].as_py())
        for start, end, type_, *_ in reversed(gold.labels[document]):
            text = text[:start] + type_ + text[end:]
        return text

    assert [frame(d) for d in range(10)] == [frame(d) for d in range(10, 20)]
    assert mention_texts(gold)[:10] != mention_texts(gold)[10:]


def test_word2vec_files_are_read_as_text_and_as_binary(tmp_path):
    (tmp_path / "v.txt").write_text("2 2\nβ 1 2.5 \r\nthe 3 4\n")
    rows = "β ".encode() + struct.pack("<2f", 1, 2.5) + b"\nthe " + struct.pack("<2f", 3, 4)
    (tmp_path / "v.bin.gz").write_bytes(gzip.compress(b"2 2\n" + rows))
    for name in "v.txt", "v.bin.gz":
        words, vectors = read_vectors(tmp_path / name, 10)
        assert (words, vectors.tolist()) == (["β", "the"], [[1, 2.5], [3, 4]])
    (tmp_path / "v.txt").write_text("2 2\nβ 1 2\nthe 3\n")
    with pytest.raises(InputError, match="at word 2"):
        read_vectors(tmp_path / "v.txt", 10)


@pytest.mark.parametrize("labels", ["S B I E S", "U B I L U", "S B M E S", "B B I I B"])
def test_conlls_label_schemes_give_the_same_mentions(tmp_path, labels):
    rows = (f"{word} {label}-X\n" for word, label in zip("abcde", labels.split(), strict=True))
    (tmp_path / "a.conll").write_text("".join(rows))
    assert mention_texts(load(tmp_path, files=("*",))[0].gold) == [["a", "b c d", "e"]]


def test_wildcards_give_each_document_once_and_nothing_else(tmp_path):
    (tmp_path / "a[1].txt").write_text(pubtator(2, 1))
    (tmp_path / "x.abstracts.txt").write_text("7\tZinc\tIt works.\n")
    (tmp_path / "x.annotations.txt").write_text("7\tT\t0\t4\tZinc\tTRIVIAL\n")
    for name in "README.md", "a[1].txt.md5", "manifest.json":
        (tmp_path / name).write_text("Aspirin is not labelled here.\n")
    assert load(tmp_path, files=("a[1].txt", "*"))[0].gold.ids == ["1000", "1001", "7"]
    (tmp_path / "notes.txt").write_text("Aspirin is not labelled here.\n")
    with pytest.raises(InputError, match=r"notes\.txt: read as text, which holds no annotations"):
        load(tmp_path, files=("*",))


@pytest.mark.parametrize(("span", "found"), [("3\t7", "'inc '"), ("90\t94", "nothing")])
def test_a_label_must_fit_its_text(tmp_path, span, found):
    (tmp_path / "a.txt").write_text(f"1|t|β zinc salt\n1|a|\n1\t{span}\tzinc\tChemical\t-\n")
    (tmp_path / "x.abstracts.txt").write_text("1\tβ zinc salt\tNone.\n")
    (tmp_path / "x.annotations.txt").write_text(f"1\tT\t{span}\tzinc\tTRIVIAL\n")
    for name in "a.txt", "x.abstracts.txt":
        with pytest.raises(InputError, match=f"where the text has {found}"):
            load(tmp_path, files=(name,))


def test_held_out_documents_need_no_mentions(tmp_path):
    (tmp_path / "a.txt").write_text(pubtator(1, 1) + pubtator(6, 2, types=("", "")))
    trained, held = load(tmp_path, files=("a.txt",), hold_out=0.15)
    assert not held.gold.types() and held.types == trained.types == ("Chemical", "Disease")


def test_a_corpus_needs_text(tmp_path):
    (tmp_path / "a.txt").write_text("1|t|\n1|a|\n")
    with pytest.raises(InputError, match="no text is left"):
        load(tmp_path, files=("a.txt",), labels="none")


SPECIES = (
    "1|t|Lepus timidus bit patients near Lepus in TP53 studies\n1|a|\n"
    "1\t0\t13\tLepus timidus\tOrganismTaxon\t-\n1\t32\t37\tLepus\tGenus\t-\n\n"
)


def test_unsure_words_and_types_may_have_any_label(tmp_path):
    (tmp_path / "a.pubtator").write_text(SPECIES)
    unsure = {"unsure_types": ("Genus",), "unsure_words": "patients|timidus"}
    material, _ = load(tmp_path, files=("a.pubtator",), **unsure)
    assert material.types == ("Species",)
    assert allowed_tags(material, material.types).sum(1).tolist() == [1, 1, 1, 3, 1, 3, 1, 1, 1, 1]


def test_a_binomial_is_replaced_by_other_binomials(tmp_path):
    (tmp_path / "a.pubtator").write_text(SPECIES)
    material, _ = load(tmp_path, files=("a.pubtator",), replaced_copies=20)
    species, genera = map(set, zip(*mention_texts(material.gold), strict=True))
    assert len(species) > 3 and all(len(name.split()) == 2 for name in species)
    assert genera == {"Lepus"}
