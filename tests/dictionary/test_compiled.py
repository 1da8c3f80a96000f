import numpy as np
import pyarrow as pa
import pytest

from chempipe.dictionary import compiled


@pytest.fixture
def cached(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "cache_folder", lambda: tmp_path)

    def cached(content):
        def build():
            cached.builds += 1
            return {"numbers": np.arange(1000), "words": pa.array(["a", content.decode()])}

        index = compiled.cached("kind", content, build)
        return index["numbers"].sum(), index["words"].to_pylist()

    cached.builds = 0
    return cached


def test_an_index_is_built_once_for_each_content(cached):
    assert [cached(b"x"), cached(b"x"), cached(b"y")[1]] == [(499500, ["a", "x"])] * 2 + [
        ["a", "y"]
    ]
    assert cached.builds == 2


@pytest.mark.parametrize("size", [0, 5, 4000])
def test_a_file_that_is_cut_short_is_built_again(cached, tmp_path, size):
    expected = cached(b"x")
    [file] = tmp_path.glob("indexes/kind.*")
    file.write_bytes(file.read_bytes()[:size])
    assert [cached(b"x"), cached(b"x"), cached.builds] == [expected, expected, 2]


def test_only_the_last_few_are_kept(cached, tmp_path):
    for number in range(7):
        cached(b"%d" % number)
    assert len(list(tmp_path.glob("indexes/kind.*"))) == 4


def test_it_works_where_nothing_can_be_written(cached, tmp_path):
    (tmp_path / "indexes").write_text("in the way")
    assert cached(b"x") == (499500, ["a", "x"])
