import pyarrow as pa
import pytest

from chempipe.formats.write.conll import conll
from chempipe.schema import MENTION, PASSAGE, TAGS


@pytest.mark.parametrize(("left_out", "label"), [(0, "B-Gene"), (1, "O")])
def test_a_token_is_cut_where_a_gene_runs_into_its_variant(left_out, label):
    mentions = [
        {"passage": 0, "start": 12, "end": 16, "type": "Gene"},
        {"passage": 0, "start": 16, "end": 20, "type": "Variant"},
    ]
    tags = {
        "start": [10, 12, 17, 19],
        "length": [1, 5, 2, 1],
        "opens_sentence": [True, True, False, False],
        "pos": ["SYM", "NN", "CD", "NN"],
        "chunk": ["O", "B-NP", "I-NP", "I-NP"],
        "dictionary": ["O"] * 4,
    }
    passage = {"offset": 10, "section": "title", "text": "é QRASG12C"}
    documents = pa.record_batch(
        {
            "id": ["1"],
            "passages": pa.array([[passage]], pa.list_(PASSAGE)),
            "mentions": pa.array([mentions[left_out:]], pa.list_(MENTION)),
            **{name: pa.array([tags[name]], TAGS.field(name).type) for name in tags},
        }
    )
    assert [line.split() for line in conll(documents)[0].as_py().splitlines()[4:]] == [
        ["QRAS", "12", "16", "NN", "B-NP", "O", label],
        ["G", "16", "17", "NN", "I-NP", "O", "B-Variant"],
        ["12", "17", "19", "CD", "I-NP", "O", "I-Variant"],
        ["C", "19", "20", "NN", "I-NP", "O", "I-Variant"],
        [],
    ]
