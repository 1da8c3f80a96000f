"""A training folder is reused only while everything that decided its model is unchanged."""

import pytest

from chempipe.errors import UsageError
from chempipe.training.folder import Folder
from chempipe.training.recipe import load_recipe

BASE = 'corpora.a.files = ["%s"]\nstages.main = {epochs = 1, corpora = {a = 1}}\n'
FILES = {
    "student.toml": BASE % "own.txt"
    + 'corpora.a.without = ["test.txt"]\nvectors.text = ["text.txt"]\nteachers = ["teacher.toml"]',
    "teacher.toml": BASE % "taught.txt" + 'start_from = "start.toml"',
    "start.toml": 'extends = "base.toml"',
    "base.toml": BASE % "first.txt",
    **dict.fromkeys(["own.txt", "test.txt", "text.txt", "taught.txt", "first.txt", "names"], ""),
}


@pytest.mark.parametrize("changed", FILES)
def test_a_change_to_any_input_makes_the_model_stale(tmp_path, changed):
    def folder():
        recipe = tmp_path / "student.toml"
        return Folder(
            tmp_path / "out", load_recipe(recipe), (recipe,), tmp_path, tmp_path / "names"
        )

    for name, content in FILES.items():
        (tmp_path / name).write_text(content)
    folder().claim()
    (tmp_path / "out/model.json").write_text("{}")
    assert folder().finished
    (tmp_path / changed).write_text(FILES[changed] + "\nlearned_words = 7")
    with pytest.raises(UsageError, match="another recipe, or of other data"):
        folder()
