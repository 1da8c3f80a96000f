"""What a training folder holds besides the model, and whose work it is."""

from pathlib import Path

import msgspec

from chempipe import bundles
from chempipe.errors import UsageError
from chempipe.evaluation.gold_files import annotation_files, find_files
from chempipe.network.model import FILES
from chempipe.training.checkpoint import Epoch
from chempipe.training.curves import draw_curves
from chempipe.training.recipe import Recipe

_CLAIM_START = b'{\n  "recipe": {\n    "seed"'  # tells our recipe.json from another's


class Folder:
    """Never writes over others' files, or goes on from a checkpoint of other settings or data."""

    def __init__(self, path: Path, recipe: Recipe, data: Path, dictionary: Path) -> None:
        self.path, self.checkpoint = path, path / "checkpoint.safetensors"
        self._claim, self._history = path / "recipe.json", path / "history.json"
        self._curves = path / "curves.png"
        if data.resolve().is_relative_to(path.resolve()):
            raise UsageError(f"{path}: it holds the data. Give --out a folder of its own.")
        files = [f for c in recipe.used_corpora().values() for f in find_files(data, c.files)]
        files += annotation_files(files)
        if recipe.vectors.file and not recipe.start_from:
            files.append(data / recipe.vectors.file)
        models = filter(None, (recipe.start_from, *recipe.teachers))
        files += [bundles.find_model(name) for name in models if not name.endswith(".toml")]
        checksums = [bundles.fingerprint(file) for file in (*files, dictionary)]
        self._work = _json({"recipe": recipe, "data": checksums})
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


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
