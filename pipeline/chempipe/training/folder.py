"""What a training folder holds besides the model, and whose work it is."""

import hashlib
from pathlib import Path

import msgspec

from chempipe import bundles
from chempipe.errors import InputError, UsageError
from chempipe.evaluation.gold_files import annotation_files, find_files
from chempipe.network.model import FILES
from chempipe.training.checkpoint import Epoch
from chempipe.training.curves import draw_curves
from chempipe.training.recipe import Recipe, find_recipe, load_recipe

_CLAIM_START = b'{\n  "recipe": {\n    "seed"'  # tells our recipe.json from another's


class Folder:
    """Never writes over others' files, or goes on from a checkpoint of other settings or data."""

    def __init__(
        self, path: Path, recipe: Recipe, chain: tuple[Path, ...], data: Path, dictionary: Path
    ) -> None:
        """`chain` has the recipe files that wait for this model, and then `recipe`'s own."""
        self.path, self.checkpoint = path, path / "checkpoint.safetensors"
        self._claim, self._history = path / "recipe.json", path / "history.json"
        self._curves = path / "curves.png"
        if data.resolve().is_relative_to(path.resolve()):
            raise UsageError(f"{path}: it holds the data. Give --out a folder of its own.")
        self._work = _describe(recipe, chain, data, dictionary)
        claim = self._claim.read_bytes() if self._claim.is_file() else b""
        written = self._claim, self._history, self._curves, self.checkpoint
        for file in (*written, *(path / name for name in FILES)):
            if file.exists() and not claim.startswith(_CLAIM_START):
                raise UsageError(f"{file}: training would write over it. Choose another --out.")
        if (self.checkpoint.exists() or self.finished) and claim != self._work:
            raise UsageError(
                f"{path}: it holds a model or a checkpoint of another recipe, or of other data. "
                "Choose another folder, or delete this one."
            )

    @property
    def finished(self) -> bool:
        return (self.path / bundles.MODEL_CONFIG).is_file()

    def claim(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        self._claim.write_bytes(self._work)

    def record(self, history: list[Epoch]) -> None:
        self._history.write_bytes(_json(history))
        draw_curves(history, self._curves)

    def history(self) -> list[Epoch]:
        return msgspec.json.decode(self._history.read_bytes(), type=list[Epoch])


def _describe(recipe: Recipe, chain: tuple[Path, ...], data: Path, dictionary: Path) -> bytes:
    """Describe, as JSON, all that decides a model: its recipe and a checksum of each input.

    A starting model or teacher that is given as a recipe counts with all of its own inputs.
    """
    corpora = recipe.used_corpora().values()
    files = [file for corpus in corpora for file in find_files(data, corpus.files)]
    files += annotation_files(files)
    files += [file for corpus in corpora for file in find_files(data, corpus.without)]
    if not recipe.start_from:
        vectors = recipe.vectors
        files += [data / vectors.file] if vectors.file else find_files(data, vectors.text)
    models = [name for name in (recipe.start_from, *recipe.teachers) if name]
    files += [bundles.find_model(name) for name in models if not name.endswith(".toml")]
    checksums = [bundles.fingerprint(file) for file in (*files, dictionary)]
    for path in (find_recipe(name, chain[-1].parent) for name in models if name.endswith(".toml")):
        if path in chain:
            raise InputError(f"{path}: it needs its own model. Correct `start_from` or `teachers`.")
        needed = _describe(load_recipe(path), (*chain, path), data, dictionary)
        checksums.append(hashlib.sha256(needed).hexdigest()[:16])
    return _json({"recipe": recipe, "data": checksums})


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
