import pyarrow as pa
import pytest

from chempipe.dictionary.keys import folded, hash_names, normalise, plural_marks, punctuation_marks


def keys(*names):
    strings = folded(pa.array(names))
    return set(hash_names(normalise(strings))[0] + punctuation_marks(strings))


@pytest.mark.parametrize(
    "names",
    [
        ("4-zorbol", "4'-zorbol", "4''-zorbol"),
        ("1,2-zorbol", "12-zorbol"),
        ("1,12-zorbol", "11,2-zorbol", "1,1,2-zorbol"),
        ("2,4'-zorbol", "2',4-zorbol"),
        ("N,N-dizorbyl", "N,N'-dizorbyl"),
        ("ZO2", "ZO2-"),
    ],
)
def test_isomers_and_ions_keep_apart(names):
    assert len(keys(*names)) == len(names)


@pytest.mark.parametrize(
    "names",
    [
        ("4'-zorbol", "4′ Zorbol", "4’zorbol"),
        ("4''-zorbol", "4″-zorbol"),
        ("1,2-zorbol", "1, 2 zorbol", "1.2-zorbol"),
        ("ZB-55,940", "ZB 55940"),
        ("Quill's fever", "Quill fever"),
        ("ZO2-", "ZO(2)(-)"),
    ],
)
def test_spellings_of_one_name_meet(names):
    assert len(keys(*names)) == 1


def test_a_plural_is_not_the_name_that_ends_in_the_next_letter():
    strings = pa.array(["zorbis", "zorbit"])
    assert len(set(hash_names(normalise(strings))[0] + plural_marks(strings))) == 2
