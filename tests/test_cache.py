"""The cache folder is private, and no fault in the kernels' cache stops a run."""

import os
import runpy
import tempfile

import numba
import pytest

from chempipe.cache import cache_folder

SOURCE = "from chempipe.buffers import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def places(tmp_path, monkeypatch):
    """A home folder that cannot be made, and a temporary folder that all users share."""
    (tmp_path / "file").touch()
    (tmp_path / "tmp").mkdir()
    (tmp_path / "tmp").chmod(0o1777)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file/cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    cache_folder.cache_clear()
    yield tmp_path / "tmp" / f"chempipe-{os.geteuid()}"
    cache_folder.cache_clear()


def test_the_users_cache_folder_comes_first(places, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert cache_folder() == tmp_path / "cache/chempipe"
    assert cache_folder().stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("fault", ["writable", "link", "parent", "owner"])
def test_a_folder_that_others_could_change_is_not_used(places, tmp_path, monkeypatch, fault):
    if fault == "writable":
        places.mkdir()
        places.chmod(0o777)
    elif fault == "link":
        places.symlink_to(tmp_path)
    elif fault == "parent":
        places.parent.chmod(0o777)
    else:
        other = os.geteuid() + 1
        places.with_name(f"chempipe-{other}").mkdir(0o700)
        monkeypatch.setattr(os, "geteuid", lambda: other)
    assert cache_folder() is None


@pytest.fixture
def loads_from_cache(places, tmp_path):
    """Run a kernel of a package whose `__pycache__` cannot be written."""
    (tmp_path / "loops.py").write_text(SOURCE)
    (tmp_path / "__pycache__").touch()

    def run():
        double = runpy.run_path(str(tmp_path / "loops.py"), run_name="builtins")["double"]
        assert double(21) == 42
        return bool(double.stats.cache_hits)

    return run


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_an_empty_cache_file_is_replaced(places, loads_from_cache, suffix):
    assert [loads_from_cache(), loads_from_cache()] == [False, True]
    [file] = places.rglob(f"*.{suffix}")
    file.write_bytes(b"")
    assert [loads_from_cache(), loads_from_cache()] == [False, True]


def test_kernels_run_with_nowhere_to_keep_them(places, loads_from_cache):
    places.touch()
    assert [loads_from_cache(), loads_from_cache()] == [False, False]
