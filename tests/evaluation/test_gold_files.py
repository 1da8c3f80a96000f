"""Gold files as tools and editors leave them. The texts are invented."""

import pytest

from chempipe.errors import InputError
from chempipe.evaluation.gold_files import read_gold


def mention_text(tmp_path, title, row):
    path = tmp_path / "gold.pubtator"
    path.write_text(f"1|t|{title}\n1|a|Use β-zorbol.  \n1\t{row}\tChemical\tD1  \n  \n")
    gold = read_gold([path], checked=True)
    [[label]], [passages] = gold.labels, gold.passages.to_pylist()
    return " ".join(passage["text"] for passage in passages)[label.start : label.end]


@pytest.mark.parametrize(
    ("title", "row"),
    [("One.", "9\t17\tb-zorbol"), ("One.  ", "9\t17\tβ-zorbol"), ("One.  ", "11\t19\tβ-zorbol")],
)
def test_folded_letters_and_trailing_spaces(tmp_path, title, row):
    assert mention_text(tmp_path, title, row) == "β-zorbol"


def test_shifted_offsets_are_still_refused(tmp_path):
    with pytest.raises(InputError, match="Correct the offsets"):
        mention_text(tmp_path, "One.", "10\t18\tb-zorbol")
