"""The manual's examples run as they stand, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from chempipe.training.recipe import load_recipe

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CARDS = sorted(ROOT.glob("models/*/*/README.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def run(*command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:console|python|sql)")], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    """`console` lines that start with `$` run, and must print the lines below them."""
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "console"):
        assert block.startswith("$ ")
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, *expected = example.splitlines()
            printed = run("bash", "-c", command)
            assert not expected or printed.split() == " ".join(expected).split()
    if script := "\n".join(blocks(page, "python")):
        run(sys.executable, "-c", script)
    for query in blocks(page, "sql"):
        assert duckdb.sql(query).fetchall()
    for recipe in blocks(page, "toml"):
        Path("recipe.toml").write_text(recipe)
        assert load_recipe(Path("recipe.toml")).stages


@pytest.mark.parametrize("page", PAGES + CARDS, ids=lambda p: str(p.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]
